package cli

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
)

func runActionScript(t *testing.T, env []string, name string, args ...string) {
	t.Helper()
	cmd := exec.Command("bash", append([]string{"../../../.github/action/" + name}, args...)...)
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH")}, env...)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", name, err, out)
	}
}

func TestTheActionFetchesAReleaseOrNamesACacheKey(t *testing.T) {
	t.Parallel()
	var archive bytes.Buffer
	packed := gzip.NewWriter(&archive)
	files := tar.NewWriter(packed)
	if err := errors.Join(files.AddFS(fstest.MapFS{"blastradius": {Data: []byte("the program")}}), files.Close(), packed.Close()); err != nil {
		t.Fatal(err)
	}
	const name, releases = "blastradius_linux_amd64.tar.gz", "/acme/tool/releases/download/"
	server := httptest.NewServer(http.FileServerFS(fstest.MapFS{
		releases[1:] + "v1.0.0/" + name:       {Data: archive.Bytes()},
		releases[1:] + "v1.0.0/checksums.txt": {Data: fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(archive.Bytes()), name)},
		releases[1:] + "v1.0.1/" + name:       {Data: archive.Bytes()},
		releases[1:] + "v1.0.1/checksums.txt": {Data: fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(nil), name)},
	}))
	defer server.Close()
	keys := map[string]bool{}
	for ref, isFetched := range map[string]bool{"v1.0.0": true, "v1.0.1": false, "main": false} {
		temp, source := t.TempDir(), t.TempDir()
		if err := os.WriteFile(filepath.Join(source, "main.go"), []byte(ref), 0o600); err != nil {
			t.Fatal(err)
		}
		runActionScript(t, []string{
			"RUNNER_TEMP=" + temp, "RUNNER_OS=Linux", "RUNNER_ARCH=X64", "GITHUB_OUTPUT=" + temp + "/output", "GITHUB_ACTION_PATH=" + source,
			"GITHUB_SERVER_URL=" + server.URL, "ACTION_REPOSITORY=acme/tool", "ACTION_REF=" + ref,
		}, "fetch")
		// Only one of the two is there.
		program, _ := os.ReadFile(filepath.Join(temp, "blastradius", "bin", "blastradius"))
		key, _ := os.ReadFile(filepath.Join(temp, "output"))
		if (string(program) == "the program") != isFetched || keys[string(key)] || (len(key) == 0) != isFetched {
			t.Errorf("%s gave the program %q and the output %q", ref, program, key)
		}
		keys[string(key)] = true
	}
}

func TestTheActionKeepsOneCommentUpToDate(t *testing.T) {
	t.Parallel()
	type comment struct {
		ID   int               `json:"id"`
		Body string            `json:"body"`
		User map[string]string `json:"user"`
	}
	var mu sync.Mutex
	comments := []comment{}
	for i := range 100 {
		comments = append(comments, comment{i, "a review", map[string]string{"type": "User"}})
	}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /repos/acme/app/issues/7/comments", func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.FormValue("page"))
		_ = json.NewEncoder(w).Encode(comments[100*(page-1) : min(100*page, len(comments))])
	})
	routes.HandleFunc("POST /repos/acme/app/issues/7/comments", func(_ http.ResponseWriter, r *http.Request) {
		comments = append(comments, comment{ID: len(comments), User: map[string]string{"type": "Bot"}})
		_ = json.NewDecoder(r.Body).Decode(&comments[len(comments)-1])
	})
	routes.HandleFunc("PATCH /repos/acme/app/issues/comments/100", func(_ http.ResponseWriter, r *http.Request) {
		_ = json.NewDecoder(r.Body).Decode(&comments[100])
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if r.Header.Get("Authorization") != "Bearer dummy" {
			t.Error("a request has no token")
		}
		routes.ServeHTTP(w, r)
	}))
	defer server.Close()
	for _, run := range []struct {
		report string
		total  int
	}{{"PASS: nothing changed", 100}, {"| \"lodash\" $(moved) |", 101}, {"PASS: the bump is gone", 101}} {
		file := filepath.Join(t.TempDir(), "comment.md")
		if err := os.WriteFile(file, []byte(run.report), 0o600); err != nil {
			t.Fatal(err)
		}
		env := []string{"GITHUB_API_URL=" + server.URL, "GITHUB_REPOSITORY=acme/app", "PULL_REQUEST=7", "TOKEN=dummy", "TREE=.", "STATUS=0"}
		runActionScript(t, env, "comment", file)
		mu.Lock()
		if last := comments[len(comments)-1]; len(comments) != run.total || run.total > 100 && !strings.HasSuffix(last.Body, "-->\n"+run.report) {
			t.Errorf("after %q there are %d comments, and the last is %q", run.report, len(comments), last.Body)
		}
		mu.Unlock()
	}
}
