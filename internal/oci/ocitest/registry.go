package ocitest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// Registry is the read-only part of a registry, as a handler. It gives two tags to a page.
type Registry struct {
	mu    sync.Mutex
	blobs Blobs
	// tags maps NAME:TAG to a digest.
	tags  map[string]string
	asked []string
}

// NewRegistry holds no image.
func NewRegistry() *Registry { return &Registry{blobs: Blobs{}, tags: map[string]string{}} }

// Push points NAME:TAG to an image.
func (r *Registry) Push(reference string, blobs Blobs, image Descriptor) {
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.Copy(r.blobs, blobs)
	r.tags[reference] = Digest(image)
}

// Asked gives the method and path of each request since the last call, sorted.
func (r *Registry) Asked() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	asked := r.asked
	r.asked = nil
	slices.Sort(asked)
	return asked
}

func (r *Registry) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.asked = append(r.asked, request.Method+" "+request.URL.Path)
	resource := strings.TrimPrefix(request.URL.Path, "/v2/")
	name, wanted := path.Dir(path.Dir(resource)), path.Base(resource)
	if strings.HasSuffix(resource, "/tags/list") {
		r.listTags(w, name, request.URL.Query().Get("last"))
		return
	}
	digest := cmp.Or(r.tags[name+":"+wanted], wanted)
	if r.blobs[digest] == nil {
		http.NotFound(w, request)
		return
	}
	w.Header().Set("Docker-Content-Digest", digest)
	_, _ = w.Write(r.blobs[digest]) // The client may have gone.
}

func (r *Registry) listTags(w http.ResponseWriter, name, last string) {
	var tags []string
	for _, reference := range slices.Sorted(maps.Keys(r.tags)) {
		if tag, ok := strings.CutPrefix(reference, name+":"); ok && tag > last {
			tags = append(tags, tag)
		}
	}
	if len(tags) > 2 {
		tags = tags[:2]
		w.Header().Set("Link", fmt.Sprintf(`</v2/%s/tags/list?last=%s>; rel="next"`, name, tags[1]))
	}
	_ = json.NewEncoder(w).Encode(map[string]any{"tags": tags}) // The client may have gone.
}

// StartDistribution runs docker-registry on loopback, with its files in a folder.
func StartDistribution(dir string) (host string, stop func(), err error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	host = free.Addr().String()
	settings := fmt.Sprintf("version: 0.1\nstorage: {filesystem: {rootdirectory: %q}}\nhttp: {addr: %q}\n", filepath.Join(dir, "data"), host)
	file := filepath.Join(dir, "registry.yml")
	server := exec.Command("docker-registry", "serve", file)
	server.Env = []string{} // It takes every REGISTRY_ variable for a setting.
	if err := errors.Join(free.Close(), os.WriteFile(file, []byte(settings), 0o600), server.Start()); err != nil {
		return "", nil, err
	}
	stop = func() { _ = errors.Join(server.Process.Kill(), server.Wait()) } // Wait reports the kill.
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if conn, err := net.Dial("tcp", host); err == nil {
			return host, stop, conn.Close()
		}
	}
	stop()
	return "", nil, errors.New("docker-registry did not start")
}

// Copy runs skopeo, which takes a source and a target such as oci-archive:FILE and docker://HOST/NAME:TAG.
func Copy(home, source, target string, flags ...string) error {
	copier := exec.Command("skopeo", slices.Concat([]string{"--insecure-policy", "copy", "--dest-tls-verify=false"}, flags, []string{source, target})...)
	copier.Env = []string{"HOME=" + home, "XDG_RUNTIME_DIR=" + home}
	if out, err := copier.CombinedOutput(); err != nil {
		return fmt.Errorf("skopeo: %w\n%s", err, out)
	}
	return nil
}
