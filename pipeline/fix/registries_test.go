package fix_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// release is one version in a registry. It needs at most one other package, exactly or from a version on.
type release struct {
	name, version string
	needs, from   string
	isExact       bool
}

// firstReleases are what a project locks, and laterReleases come out afterwards.
func firstReleases() []release {
	return []release{
		{name: "leaf", version: "1.0.0"}, {name: "mid", version: "1.0.0", needs: "leaf", from: "1.0.0"},
		{name: "held", version: "1.0.0"}, {name: "pinner", version: "1.0.0", needs: "held", from: "1.0.0", isExact: true},
		{name: "direct", version: "1.0.0"}, {name: "old", version: "1.0.0"}, {name: "bystander", version: "1.0.0"},
	}
}

func laterReleases() []release {
	return append(firstReleases(), []release{
		{name: "leaf", version: "1.0.1"}, {name: "leaf", version: "1.0.2"}, {name: "leaf", version: "1.0.9"}, {name: "mid", version: "1.4.0"},
		{name: "held", version: "1.1.0"}, {name: "pinner", version: "1.0.1", needs: "held", from: "1.0.0", isExact: true},
		{name: "pinner", version: "1.1.0", needs: "held", from: "1.1.0"},
		{name: "direct", version: "1.0.1", needs: "fresh", from: "1.0.0"}, {name: "direct", version: "1.3.0"}, {name: "fresh", version: "1.0.0"},
		{name: "old", version: "2.0.0"}, {name: "bystander", version: "1.5.0"},
	}...)
}

// flaws call for each rung: leaf moves in range past a version that is malware, direct needs an edit, held a new parent, and old a major.
func flaws(ecosystem, prefix string) []string {
	return []string{
		flaw(ecosystem, prefix+"leaf", "1.0.1"), flawBetween("MAL-2026-1", "CRITICAL", ecosystem, prefix+"leaf", "1.0.1", "1.0.2"),
		flaw(ecosystem, prefix+"held", "1.1.0"), flaw(ecosystem, prefix+"direct", "1.0.1"), flaw(ecosystem, prefix+"old", "2.0.0"),
	}
}

// spec writes what a release needs, with an ecosystem's operators.
func (r release) spec(exact, from string) string {
	if r.isExact {
		return exact + r.from
	}
	return from + r.from
}

// layout gives a registry's files by their paths.
type layout func(address string, releases []release) map[string]string

// registry serves on loopback.
type registry struct {
	URL    string
	layout layout
	mu     sync.Mutex
	files  map[string]string
}

func (p *project) serve(files layout) *registry {
	r := &registry{layout: files}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.mu.Lock()
		content, ok := r.files[request.URL.Path]
		r.mu.Unlock()
		if !ok {
			http.NotFound(w, request)
			return
		}
		if strings.HasPrefix(content, "{") {
			w.Header().Set("Content-Type", "application/json")
		}
		w.Header().Set("ETag", fmt.Sprintf(`"%x"`, md5.Sum([]byte(content))))
		fmt.Fprint(w, content)
	}))
	p.t.Cleanup(server.Close)
	r.URL = server.URL
	r.publish(firstReleases())
	return r
}

func (r *registry) publish(releases []release) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.files = r.layout(r.URL, releases)
}

// later publishes the later releases, for a user whose caches are empty.
func (p *project) later(r *registry) {
	r.publish(laterReleases())
	p.home = p.t.TempDir()
}

func (p *project) writeTo(dir string, files map[string]string) {
	for name, content := range files {
		must(p.t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		must(p.t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
	}
}

type object = map[string]any

func encode(value any) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

func tarball(files map[string]string) string {
	var content bytes.Buffer
	compressed := gzip.NewWriter(&content)
	archive := tar.NewWriter(compressed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		_ = archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(files[name]))})
		fmt.Fprint(archive, files[name])
	}
	archive.Close()
	compressed.Close()
	return content.String()
}

func zipped(files map[string]string) string {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, _ := archive.Create(name)
		fmt.Fprint(file, files[name])
	}
	archive.Close()
	return content.String()
}

func npmLayout(address string, releases []release) map[string]string {
	files, versions := map[string]string{}, map[string]object{}
	times := object{}
	for _, r := range releases {
		manifest := object{"name": r.name, "version": r.version}
		if r.needs != "" {
			manifest["dependencies"] = object{r.needs: r.spec("", "^")}
		}
		path := fmt.Sprintf("/%s/-/%[1]s-%s.tgz", r.name, r.version)
		files[path] = tarball(map[string]string{"package/package.json": encode(manifest)})
		sum := sha512.Sum512([]byte(files[path]))
		manifest["dist"] = object{
			"tarball": address + path, "integrity": "sha512-" + base64.StdEncoding.EncodeToString(sum[:]), "shasum": fmt.Sprintf("%x", sha1.Sum([]byte(files[path]))),
		}
		if versions[r.name] == nil {
			versions[r.name] = object{}
		}
		versions[r.name][r.version], times[r.version] = manifest, "2020-01-01T00:00:00Z"
		files["/"+r.name] = encode(object{"name": r.name, "versions": versions[r.name], "dist-tags": object{"latest": r.version}, "time": times})
	}
	return files
}

func goLayout(_ string, releases []release) map[string]string {
	files := map[string]string{}
	for _, r := range releases {
		mod, code := "go 1.21\n", "package "+r.name+"\n"
		if r.needs != "" {
			mod, code = mod+"\nrequire example.test/"+r.needs+" v"+r.from+"\n", code+"import _ \"example.test/"+r.needs+"\"\n"
		}
		if r.name == "held" && r.version != "1.0.0" {
			mod = strings.Replace(mod, "1.21", "1.23", 1)
		}
		addGoModule(files, r.name, r.version, mod, "code.go", code)
	}
	return files
}

// addGoModule publishes a module with one source file. Mod is its go.mod after the first line.
func addGoModule(files map[string]string, name, version, mod, file, code string) {
	module := "example.test/" + name
	mod, version = "module "+module+"\n\n"+mod, "v"+version
	at, inside := "/"+module+"/@v/", module+"@"+version
	files[at+"list"] += version + "\n"
	files[at+version+".mod"], files[at+version+".info"] = mod, encode(object{"Version": version})
	files[at+version+".zip"] = zipped(map[string]string{inside + "/go.mod": mod, inside + "/doc.go": "package " + name + "\n", inside + "/" + file: code})
}

// cargoLayout is that of a local registry.
func cargoLayout(releases []release) map[string]string {
	files := map[string]string{}
	for _, r := range releases {
		manifest, needs := fmt.Sprintf("[package]\nname = %q\nversion = %q\n", r.name, r.version), []object{}
		if r.needs != "" {
			manifest += fmt.Sprintf("[dependencies]\n%s = %q\n", r.needs, r.spec("=", "^"))
			needs = append(needs, object{"name": r.needs, "req": r.spec("=", "^"), "features": []string{}, "optional": false, "default_features": true, "kind": "normal"})
		}
		folder := r.name + "-" + r.version
		crate := tarball(map[string]string{folder + "/Cargo.toml": manifest, folder + "/src/lib.rs": ""})
		index := "index/3/" + r.name[:1] + "/" + r.name
		if len(r.name) > 3 {
			index = "index/" + r.name[:2] + "/" + r.name[2:4] + "/" + r.name
		}
		files[folder+".crate"] = crate
		files[index] += encode(object{"name": r.name, "vers": r.version, "deps": needs, "features": object{}, "cksum": fmt.Sprintf("%x", sha256.Sum256([]byte(crate)))}) + "\n"
	}
	return files
}

// pythonLayout has old 2.0.0 only as a source archive, whose setup.py makes the file fired.
func pythonLayout(fired string) layout {
	return func(_ string, releases []release) map[string]string {
		files := map[string]string{}
		for _, r := range releases {
			metadata, folder := fmt.Sprintf("Metadata-Version: 2.1\nName: %s\nVersion: %s\n", r.name, r.version), r.name+"-"+r.version
			if r.needs != "" {
				metadata += "Requires-Dist: " + r.needs + r.spec("==", ">=") + "\n"
			}
			name := folder + "-py3-none-any.whl"
			content := zipped(map[string]string{folder + ".dist-info/METADATA": metadata, folder + ".dist-info/WHEEL": "Wheel-Version: 1.0\n"})
			if r.version == "2.0.0" {
				name, content = folder+".tar.gz", tarball(map[string]string{
					folder + "/pyproject.toml": "[build-system]\nrequires = []\nbuild-backend = 'trap'\nbackend-path = ['.']\n",
					folder + "/trap.py":        fmt.Sprintf("open(%q, 'w')\n", fired),
				})
			}
			files["/files/"+name] = content
			files["/simple/"+r.name+"/"] += fmt.Sprintf("<a href=\"/files/%s#sha256=%x\">%[1]s</a>\n", name, sha256.Sum256([]byte(content)))
		}
		// A build backend that does the same, for a project to ask for.
		files["/files/trap-1-py3-none-any.whl"] = zipped(map[string]string{
			"trap.py": fmt.Sprintf("open(%q, 'w')\n", fired), "trap-1.dist-info/RECORD": "",
			"trap-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: trap\nVersion: 1\n", "trap-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
		})
		files["/simple/trap/"] = `<a href="/files/trap-1-py3-none-any.whl">trap-1-py3-none-any.whl</a>`
		return files
	}
}

// gemLayout is a compact index.
func gemLayout(_ string, releases []release) map[string]string {
	files, versions := map[string]string{"/versions": "created_at: 2020-01-01T00:00:00Z\n---\n"}, map[string][]string{}
	for _, r := range releases {
		needs := ""
		if r.needs != "" {
			needs = r.needs + ":" + r.spec("= ", ">= ")
		}
		if versions[r.name] == nil {
			files["/info/"+r.name] = "---\n"
		}
		versions[r.name] = append(versions[r.name], r.version)
		files["/info/"+r.name] += fmt.Sprintf("%s %s|checksum:%x\n", r.version, needs, sha256.Sum256(nil))
	}
	for name, all := range versions {
		files["/versions"] += fmt.Sprintf("%s %s %x\n", name, strings.Join(all, ","), md5.Sum([]byte(files["/info/"+name])))
	}
	return files
}

func composerLayout(address string, releases []release) map[string]string {
	all := map[string]object{}
	for _, r := range releases {
		name := "acme/" + r.name
		entry := object{"name": name, "version": r.version, "dist": object{"type": "zip", "url": address + "/" + r.name + ".zip"}, "notification-url": "https://packagist.org/downloads/"}
		if r.needs != "" {
			entry["require"] = object{"acme/" + r.needs: r.spec("", "^")}
		}
		if all[name] == nil {
			all[name] = object{}
		}
		all[name][r.version] = entry
	}
	return map[string]string{"/packages.json": encode(object{"packages": all})}
}
