// Package forgetest serves, on loopback, the parts of GitHub's and GitLab's APIs that list repositories, and real `git http-backend`.
package forgetest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/blastradius/blastradius/internal/git/gittest"
)

// Token is the one that the server takes.
const Token = "forge-token-for-tests"

// pageSize is small, so that a few repositories make several pages.
const pageSize = 2

// Project is one hosted repository. What is committed to its work tree is served at once.
type Project struct {
	gittest.Repository
	Name                    string
	Archived, Fork, Private bool
	// URL is where the API says that it can be cloned from.
	URL string
}

// Server is a forge. Change it only between requests.
type Server struct {
	*httptest.Server
	Projects []*Project

	t    *testing.T
	root string
	git  http.Handler

	mu       sync.Mutex
	requests []string
	fault    func(http.ResponseWriter, *http.Request) bool
}

// New starts a forge with no projects.
func New(t *testing.T) *Server {
	t.Helper()
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{t: t, root: t.TempDir()}
	s.git = &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: append(gittest.Env(), "GIT_PROJECT_ROOT="+s.root, "GIT_HTTP_EXPORT_ALL=1")}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /api/v3/orgs/{group}/repos", s.list)
	routes.HandleFunc("GET /api/v4/groups/{group}/projects", s.list)
	routes.HandleFunc("GET /api/v3/repos/{name...}", s.one)
	routes.HandleFunc("GET /api/v4/projects/{name}", s.one)
	routes.HandleFunc("/api/", http.NotFound)
	routes.HandleFunc("/", s.serveGit)
	s.Server = httptest.NewServer(s.admit(routes))
	t.Cleanup(s.Close)
	return s
}

// Add hosts a repository with one commit of these files, or with none for nil.
func (s *Server) Add(name string, files map[string]string) *Project {
	s.t.Helper()
	project := &Project{Repository: gittest.New(s.t), Name: name, URL: s.URL + "/" + name + ".git"}
	project.Run("config", "uploadpack.allowFilter", "true")
	if files != nil {
		project.Commit(files)
	}
	link := filepath.Join(s.root, name+".git")
	if err := os.MkdirAll(filepath.Dir(link), 0o777); err != nil {
		s.t.Fatal(err)
	}
	if err := os.Symlink(filepath.Join(project.Dir, ".git"), link); err != nil {
		s.t.Fatal(err)
	}
	s.Projects = append(s.Projects, project)
	return project
}

// Delete takes a project off the forge.
func (s *Server) Delete(name string) {
	s.Projects = slices.DeleteFunc(s.Projects, func(p *Project) bool { return p.Name == name })
}

// Fault is asked first about each request, and reports whether it has answered it; nil for none.
func (s *Server) Fault(fault func(http.ResponseWriter, *http.Request) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fault = fault
}

// Requests gives, a line each, those since the last call: method, address and Authorization header.
func (s *Server) Requests() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	seen := strings.Join(s.requests, "\n")
	s.requests = nil
	return seen
}

func (s *Server) admit(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.requests = append(s.requests, fmt.Sprint(r.Method, " ", r.RequestURI, " ", r.Header.Get("Authorization")))
		fault := s.fault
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

func (s *Server) visible(r *http.Request, wanted func(name string) bool) []*Project {
	return slices.DeleteFunc(slices.Clone(s.Projects), func(p *Project) bool { return !wanted(p.Name) || p.Private && !hasToken(r) })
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

func (p *Project) body(r *http.Request) map[string]any {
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
	s.git.ServeHTTP(w, r)
}
