// Package forgetest serves, on loopback, the parts of GitHub's and GitLab's APIs that list repositories, and real `git http-backend`.
package forgetest

import (
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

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

// Server is a forge. Its projects change through its methods alone.
type Server struct {
	*httptest.Server
	Projects []*Project

	t    *testing.T
	root string
	git  *cgi.Handler

	mu       sync.Mutex
	requests []string
	ahead    time.Duration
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
	s.mu.Lock()
	defer s.mu.Unlock()
	s.Projects = append(s.Projects, project)
	return project
}

// Change edits what the API says of a project.
func (s *Server) Change(project *Project, edit func(*Project)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	edit(project)
}

// Archive is an edit for Change.
func Archive(p *Project) { p.Archived = true }

// MarkFork is an edit for Change.
func MarkFork(p *Project) { p.Fork = true }

// Hide is an edit for Change, after which only the token sees the project.
func Hide(p *Project) { p.Private = true }

// Delete takes a project off the forge.
func (s *Server) Delete(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.Projects = slices.DeleteFunc(s.Projects, func(p *Project) bool { return p.Name == name })
}

// Advance moves the forge's clock forward.
func (s *Server) Advance(by time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ahead += by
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

// Clone makes a checkout of a public project, over HTTP.
func (s *Server) Clone(project *Project, options ...string) gittest.Repository {
	s.t.Helper()
	clone := gittest.New(s.t)
	if err := os.RemoveAll(filepath.Join(clone.Dir, ".git")); err != nil {
		s.t.Fatal(err)
	}
	clone.Run(slices.Concat([]string{"clone"}, options, []string{project.URL, "."})...)
	return clone
}
