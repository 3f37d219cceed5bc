package forgetest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

func (s *Server) admit(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.requests = append(s.requests, fmt.Sprint(r.Method, " ", r.RequestURI, " ", r.Header.Get("Authorization")))
		fault := s.fault
		w.Header().Set("Date", time.Now().Add(s.ahead).UTC().Format(http.TimeFormat))
		s.mu.Unlock()
		switch {
		case fault != nil && fault(w, r):
		case r.Header.Get("Authorization") != "" && !hasToken(r):
			http.Error(w, `{"message": "Bad credentials"}`, http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func hasToken(r *http.Request) bool {
	_, password, _ := r.BasicAuth()
	return password == Token || r.Header.Get("Authorization") == "Bearer "+Token
}

func (s *Server) visible(r *http.Request, wanted func(name string) bool) (projects []Project) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.Projects {
		if wanted(p.Name) && (!p.Private || hasToken(r)) {
			projects = append(projects, *p)
		}
	}
	return projects
}

func (s *Server) list(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	projects := s.visible(r, func(name string) bool {
		rest, ok := strings.CutPrefix(name, r.PathValue("group")+"/")
		return ok && (!strings.Contains(rest, "/") || query.Get("include_subgroups") == "true")
	})
	if len(projects) == 0 {
		http.NotFound(w, r)
		return
	}
	page, _ := strconv.Atoi(query.Get("page"))
	page = max(page, 1)
	if page*pageSize < len(projects) {
		query.Set("page", strconv.Itoa(page+1))
		w.Header().Set("Link", fmt.Sprintf(`<%s%s?page=1>; rel="first", <%[1]s%[2]s?%s>; rel="next"`, s.URL, r.URL.EscapedPath(), query.Encode()))
	}
	bodies := []any{}
	for _, p := range projects[min((page-1)*pageSize, len(projects)):min(page*pageSize, len(projects))] {
		bodies = append(bodies, p.body(r))
	}
	_ = json.NewEncoder(w).Encode(bodies)
}

func (s *Server) one(w http.ResponseWriter, r *http.Request) {
	if found := s.visible(r, func(name string) bool { return name == r.PathValue("name") }); len(found) > 0 {
		_ = json.NewEncoder(w).Encode(found[0].body(r))
		return
	}
	http.NotFound(w, r)
}

func (p Project) body(r *http.Request) map[string]any {
	if strings.HasPrefix(r.URL.Path, "/api/v3/") {
		return map[string]any{"full_name": p.Name, "clone_url": p.URL, "archived": p.Archived, "fork": p.Fork, "private": p.Private}
	}
	body := map[string]any{"path_with_namespace": p.Name, "http_url_to_repo": p.URL, "archived": p.Archived}
	if p.Fork {
		body["forked_from_project"] = map[string]any{"id": 1, "path_with_namespace": "upstream/project"}
	}
	return body
}

func (s *Server) serveGit(w http.ResponseWriter, r *http.Request) {
	if len(s.visible(r, func(name string) bool { return strings.HasPrefix(r.URL.Path, "/"+name+".git/") })) == 0 {
		w.Header().Set("WWW-Authenticate", `Basic realm="forge"`)
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	// Before git 2.34, the web server has to pass this header on.
	backend := *s.git
	backend.Env = append(slices.Clone(backend.Env), "GIT_PROTOCOL="+r.Header.Get("Git-Protocol"))
	backend.ServeHTTP(w, r)
}
