// Package osvtest is a loopback stand-in for OSV's API and bulk download.
package osvtest

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"

	"github.com/blastradius/blastradius/internal/remote/osv"
)

// Server is safe for concurrent use.
type Server struct {
	listener *httptest.Server
	mutex    sync.Mutex
	records  map[string]record
	pageSize int
	faults   []Fault
	requests []Request
	asked    []string
}

// Request is what a client sent.
type Request struct{ Method, Path, Body string }

// Fault is a way for one request to go wrong: an HTTP status, or one of these.
type Fault int

// The faults that are no status.
const (
	// None answers as usual.
	None Fault = iota
	// CutOff drops the connection halfway through the body.
	CutOff
	// Portal answers 200 with a web page, as a network's sign-in does.
	Portal
)

// New starts a server with records given as JSON. The caller closes it.
func New(records ...string) *Server {
	s := &Server{records: map[string]record{}, pageSize: 1000}
	s.Put(records...)
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/querybatch", s.queryBatch)
	routes.HandleFunc("GET /v1/vulns/{id}", s.vulnerability)
	routes.HandleFunc("GET /bulk/{ecosystem}/{file}", s.bulkFile)
	s.listener = httptest.NewServer(s.withFaults(routes))
	return s
}

// Close stops the server, after which connections are refused.
func (s *Server) Close() { s.listener.Close() }

// Options point a client at the server.
func (s *Server) Options() osv.Options {
	return osv.Options{API: s.listener.URL, Bulk: s.listener.URL + "/bulk"}
}

// Put adds records, or replaces those with their ids. It panics on a text that is no record.
func (s *Server) Put(records ...string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, text := range records {
		r := parse(text)
		s.records[r.ID] = r
	}
}

// Remove takes a record away without a trace, as OSV does with one that is left with no ecosystem.
func (s *Server) Remove(id string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	delete(s.records, id)
}

// SetPageSize sets how many hits a query gets at once. Each answer that needs paging starts with an empty page.
func (s *Server) SetPageSize(hits int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.pageSize = hits
}

// Fail gives the next requests these faults, one each, in place of any that are left.
func (s *Server) Fail(faults ...Fault) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.faults = faults
}

// Requests gives those that came since it was last called.
func (s *Server) Requests() []Request {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	requests := s.requests
	s.requests = nil
	return requests
}

// Asked gives the names that were queried since it was last called, as ecosystem:name, sorted and without repeats.
func (s *Server) Asked() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	asked := slices.Compact(slices.Sorted(slices.Values(s.asked)))
	s.asked = nil
	return asked
}

// withFaults holds the lock while the routes run.
func (s *Server) withFaults(routes http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // A short body fails in the route.
		r.Body = io.NopCloser(bytes.NewReader(body))
		reply, fault := httptest.NewRecorder(), None
		s.mutex.Lock()
		s.requests = append(s.requests, Request{r.Method, r.URL.Path, string(body)})
		if len(s.faults) > 0 {
			fault, s.faults = s.faults[0], s.faults[1:]
		}
		routes.ServeHTTP(reply, r)
		s.mutex.Unlock()
		fault.send(w, reply)
	}
}

func (f Fault) send(w http.ResponseWriter, reply *httptest.ResponseRecorder) {
	status, body := reply.Code, reply.Body.Bytes()
	maps.Copy(w.Header(), reply.Header())
	switch f {
	case None:
	case CutOff:
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		body = body[:len(body)/2]
	case Portal:
		status, body = http.StatusOK, []byte("<html>Sign in to use this network</html>")
	default:
		w.Header().Set("Retry-After", "0")
		status, body = int(f), nil
	}
	w.WriteHeader(status)
	_, _ = w.Write(body) // The client may have gone.
}
