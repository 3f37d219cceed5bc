package registry

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/blastradius/blastradius/internal/config"
)

// server is a loopback host that notes the Authorization header of each request.
type server struct {
	host string
	mu   sync.Mutex
	seen []string
}

func serve(t *testing.T, handle http.HandlerFunc) *server {
	s := new(server)
	running := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.seen = append(s.seen, r.Header.Get("Authorization"))
		s.mu.Unlock()
		handle(w, r)
	}))
	t.Cleanup(running.Close)
	s.host = running.Listener.Addr().String()
	return s
}

func (s *server) authorizations() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.seen)
}

// withDocker gives an environment in which Docker's settings are this text.
func withDocker(t *testing.T, settings string) func(string) string {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "config.json"), []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	return func(name string) string { return map[string]string{"DOCKER_CONFIG": dir}[name] }
}

const basic = "Basic dXNlcjpzZWNyZXQ=" // user:secret

func loggedIn(t *testing.T, host string) func(string) string {
	return withDocker(t, fmt.Sprintf(`{"auths": {%q: {"auth": %q}}, "credsStore": "not-installed"}`, host, strings.TrimPrefix(basic, "Basic ")))
}

func fetch(t *testing.T, c *Client, host string) string {
	body, err := c.Source(host+"/app").Blob(t.Context(), "sha256:0")
	if err != nil {
		return err.Error()
	}
	defer body.Close()
	content, _ := io.ReadAll(body)
	return string(content)
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func giveToken(w http.ResponseWriter, r *http.Request) {
	if r.FormValue("scope") != "repository:app:pull" || r.Header.Get("Authorization") != basic && r.PostFormValue("refresh_token") != "refresh" {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	fmt.Fprint(w, `{"access_token": "good"}`)
}

// guarded wants a token from another host, or from its own when that is empty.
func guarded(tokenHost string, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/token":
			giveToken(w, r)
		case r.Header.Get("Authorization") == "Bearer good":
			next(w, r)
		default:
			w.Header().Set("Www-Authenticate", `Bearer realm="http://`+cmp.Or(tokenHost, r.Host)+`/token",service=s,scope="repository:other:push,pull"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
	}
}

func content(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "content") }

func TestTokenServers(t *testing.T) {
	own := serve(t, guarded("", content))
	listed := config.Images{Registries: []string{own.host}}
	expect(t, fetch(t, New(listed, loggedIn(t, own.host)), own.host), "content")
	expect(t, fetch(t, New(listed, withDocker(t, `{"auths": {"`+own.host+`": {"identitytoken": "refresh"}}}`)), own.host), "content")
	expect(t, fetch(t, New(listed, loggedIn(t, own.host+"0")), own.host), "refused access")

	tokens := serve(t, giveToken)
	registry := serve(t, guarded(tokens.host, content))
	settings, user := config.Images{Registries: []string{registry.host}}, loggedIn(t, registry.host)
	expect(t, fetch(t, New(settings, user), registry.host), "is a private address")
	settings.Registries = append(settings.Registries, tokens.host)
	expect(t, fetch(t, New(settings, user), registry.host), "images.token_servers")
	if seen := tokens.authorizations(); !slices.Equal(seen, []string{""}) {
		t.Errorf("a server that the registry chose was sent %q", seen)
	}
	settings = config.Images{Registries: []string{registry.host}, TokenServers: map[string]string{registry.host: tokens.host}}
	expect(t, fetch(t, New(settings, user), registry.host), "content")
}

func TestCredentialHelper(t *testing.T) {
	dir := t.TempDir()
	script := "#!/bin/sh\nread -r host\nprintf '{\"Username\": \"user\", \"Secret\": \"%s\"}' \"$host\"\n"
	if err := os.WriteFile(filepath.Join(dir, "docker-credential-test"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	user := withDocker(t, `{"credHelpers": {"a.example": "test"}}`)
	expect(t, dockerCredentials(t.Context(), user, "a.example").Secret, "a.example")
	if login := dockerCredentials(t.Context(), user, "b.a.example"); login != (credentials{}) {
		t.Errorf("a subdomain got %v", login)
	}
}

func TestRedirects(t *testing.T) {
	storage := serve(t, content)
	registry := serve(t, guarded("", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "http://"+storage.host+"/blob?signature=hidden", http.StatusTemporaryRedirect)
	}))
	settings, user := config.Images{Registries: []string{registry.host}}, loggedIn(t, registry.host)
	refusal := fetch(t, New(settings, user), registry.host)
	if !strings.Contains(refusal, "is a private address") || strings.Contains(refusal, "hidden") {
		t.Errorf("got %q", refusal)
	}
	settings.Registries = append(settings.Registries, storage.host)
	expect(t, fetch(t, New(settings, user), registry.host), "content")
	if seen := storage.authorizations(); !slices.Equal(seen, []string{""}) {
		t.Errorf("the target of a redirect was sent %q", seen)
	}
}

func TestRateLimits(t *testing.T) {
	var count atomic.Int32
	limited := func(wait string, times int32) *server {
		count.Store(0)
		return serve(t, func(w http.ResponseWriter, r *http.Request) {
			if count.Add(1) > times {
				content(w, r)
				return
			}
			w.Header().Set("Retry-After", wait)
			w.WriteHeader(http.StatusTooManyRequests)
		})
	}
	brief := limited("0", 2)
	expect(t, fetch(t, New(config.Images{Registries: []string{brief.host}}, withDocker(t, "")), brief.host), "content")
	long := limited("21600", 1)
	client := New(config.Images{Registries: []string{long.host}}, withDocker(t, ""))
	expect(t, fetch(t, client, long.host), "rate limit")
	expect(t, fetch(t, client, long.host), "rate limit")
	if count.Load() != 1 {
		t.Errorf("it was asked %d times", count.Load())
	}
}

func TestUnlistedHostsAreNotDialled(t *testing.T) {
	unlisted := serve(t, content)
	expect(t, fetch(t, New(config.Images{Public: true}, loggedIn(t, unlisted.host)), unlisted.host), "unless you add it to images.registries")
	// This is the check that a name meets once it has been resolved.
	response, err := hosts{}.client().Get("http://" + unlisted.host)
	if err == nil {
		defer response.Body.Close()
	}
	expect(t, fmt.Sprint(err), "is a private address")
	if seen := unlisted.authorizations(); len(seen) > 0 {
		t.Errorf("it got %d requests", len(seen))
	}
}

// TestRules asks the rules alone, and connects to nothing.
func TestRules(t *testing.T) {
	h := hosts{config.Images{Public: true, Registries: []string{"registry.example", "10.0.0.1:5000", "localhost:5000"}}}
	for host, want := range map[string]bool{"docker.io": true, "registry.example:443": true, "a.registry.example": false, "ghcr.io:8443": false} {
		if got := h.allowRegistry(host) == nil; got != want {
			t.Errorf("registry %s: allowed is %v", host, got)
		}
	}
	for address, want := range map[string]bool{
		"https://cdn.example": true, "http://cdn.example": false, "http://registry.example": false, "http://localhost:5000": true, "http://localhost:5001": false,
		"https://10.0.0.1:5000": true, "http://10.0.0.1:5000": false, "https://10.0.0.1": false, "https://169.254.0.1": false, "https://100.64.0.1": false,
		"https://[::ffff:127.0.0.1]": false, "https://[fd00::1]": false, "https://[64:ff9b::a00:1]": false, "https://0.0.0.0": false, "file:///etc/hosts": false,
	} {
		target, _ := url.Parse(address)
		if got := h.allowURL(target) == nil; got != want {
			t.Errorf("%s: allowed is %v", address, got)
		}
	}
	if (hosts{}).allowRegistry("docker.io") == nil || !h.mayHaveCredentials("docker.io", "auth.docker.io") || h.mayHaveCredentials("ghcr.io", "auth.docker.io") {
		t.Error("the public registries are not kept apart")
	}
}
