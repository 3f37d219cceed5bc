package journeys

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// site serves HTML by path, and keeps what it was asked. It sends a write back to the page that made it, and /away?to=URL on.
type site struct {
	mu    sync.Mutex
	html  map[string]string
	asked []string
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.asked = append(s.asked, strings.TrimSpace(r.Method+" "+r.URL.Path+" "+r.Header.Get("Authorization")))
	page, ok := s.html[r.URL.Path]
	if r.Method == http.MethodPost || r.URL.Path == "/away" {
		http.Redirect(w, r, cmp.Or(r.FormValue("to"), r.Referer()), http.StatusSeeOther)
		return
	} else if !ok {
		w.WriteHeader(http.StatusNotFound)
	}
	fmt.Fprint(w, "<!DOCTYPE html><meta charset=utf-8>"+page)
}

func (s *site) set(path, page string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.html[path] = page
}

func (s *site) requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.asked)
}

func (s *site) writes() int { return strings.Count(strings.Join(s.requests(), "\n"), http.MethodPost) }

func serve(t *testing.T, app http.Handler) string {
	server := httptest.NewServer(app)
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	return server.URL
}
