package cli

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/blastradius/blastradius/internal/git/gittest"
	"github.com/blastradius/blastradius/internal/source"
)

func TestImportsFromAForgeAreKeptAsNames(t *testing.T) {
	forge, u := organisation(t)
	shop := forge.Add("acme/shop", map[string]string{
		"package.json": `{"dependencies": {"kit": "^1.0.0", "hush": "1"}}`,
		"cart.ts":      "import { parse } from 'kit'\nimport { whisper } from 'hush'\nparse('a secret', privateName)\n",
	})
	u.run(0, "index", shop.URL)
	kit := gittest.New(t)
	kit.Commit(map[string]string{"package.json": `{"name": "kit", "version": "1.0.0"}`, "index.ts": "export const parse = 1"})
	kit.Write(map[string]string{"index.ts": "export const other = 1"})
	u.says(u.run(1, "impact", kit.Dir, "--as", "1.1.0"), "export parse is removed", "acme/shop cart.ts:1")

	index := open(t, "sqlite", u.state("index.db"))
	stored := func() string {
		var packed []byte
		u.must(index.QueryRow("SELECT importers FROM imports").Scan(&packed))
		importers, err := source.UnpackImporters(packed)
		u.must(err)
		text, err := json.Marshal(importers)
		u.must(err)
		return string(text)
	}
	u.says(stored(), "whisper", "!secret", "!privateName")
	u.configure(`{"exclude": {"artifacts": ["hush"]}}`)
	u.run(0, "repos")
	u.says(stored(), "parse", "!hush", "!whisper")

	// That is how the migration leaves a repository from an earlier release.
	target{db: index}.exec(t, "DELETE FROM imports")
	u.says(u.run(2, "impact", kit.Dir, "--as", "1.1.0"), "what acme/shop imports of kit is not known: it was indexed before imports were kept")
}

// npmRegistry serves two versions of "kit", whose scripts would leave a file, and counts the requests.
func npmRegistry(u *user, trap string) (url string, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	declarations := map[string]string{"1.0.0": "export declare const kept: 1, gone: 1", "2.0.0": "export declare const kept: 1"}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		versions := map[string]any{}
		for version, declared := range declarations {
			manifest := map[string]any{
				"name": "kit", "version": version, "types": "dist/index.d.ts",
				"scripts": map[string]string{"prepack": "touch " + trap, "prepare": "touch " + trap, "install": "touch " + trap},
				"dist":    map[string]string{"tarball": "http://" + r.Host + "/kit-" + version + ".tgz"},
			}
			versions[version] = manifest
			if r.URL.Path == "/kit-"+version+".tgz" {
				encoded, _ := json.Marshal(manifest)
				_, _ = w.Write(tarball(map[string]string{"package/package.json": string(encoded), "package/dist/index.d.ts": declared}))
				return
			}
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"name": "kit", "versions": versions, "dist-tags": map[string]string{"latest": "2.0.0"}})
	}))
	u.Cleanup(server.Close)
	return server.URL, requests
}

// tarball writes to memory, which cannot fail.
func tarball(files map[string]string) []byte {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipper)
	for name, content := range files {
		_ = archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(content)), Mode: 0o644})
		_, _ = archive.Write([]byte(content))
	}
	_ = errors.Join(archive.Close(), zipper.Close())
	return packed.Bytes()
}

func TestABumpIsDownloadedThroughTheUsersNPM(t *testing.T) {
	if _, err := exec.LookPath("npm"); err != nil {
		t.Skip("npm is not installed")
	}
	t.Parallel()
	u := newUser(t)
	trap := filepath.Join(u.home, "ran")
	url, requests := npmRegistry(u, trap)
	other, otherRequests := npmRegistry(u, trap)
	u.write(".npmrc", "registry="+url)
	shop := gittest.New(t)
	shop.Commit(map[string]string{
		"package.json": `{"dependencies": {"kit": "1.0.0", "@own/lib": "1.0.0"}}`, ".npmrc": "@own:registry=" + other,
		"cart.ts": "import { kept } from 'kit'\nimport { gone } from 'kit'\nimport '@own/lib'\n",
	})
	shop.Write(map[string]string{"package.json": `{"dependencies": {"kit": "^2.0.0", "@own/lib": "2.0.0"}}`})

	u.says(u.run(0, "impact", shop.Dir), "the API of kit ^2.0.0 was not compared")
	if requests.Load() > 0 {
		t.Error("it downloaded unasked")
	}
	u.says(u.run(1, "impact", shop.Dir, "--download"), "export gone is removed", "cart.ts:2", "!cart.ts:1", "!not at hand", "only public packages are downloaded")
	if _, err := os.Stat(trap); err == nil || otherRequests.Load() > 0 {
		t.Errorf("a script ran (%v), or the repository chose a registry (%d requests)", err, otherRequests.Load())
	}
}

func TestANewMajorVersionIsDownloadedThroughTheUsersGo(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.vars = []string{"GOPROXY=file://" + filepath.ToSlash(filepath.Join(u.home, "proxy")), "GOSUMDB=off", "GOFLAGS=-modcacherw"}
	for release, code := range map[string]string{"x.test/kit@v1.0.0": "func Gone() {}\nfunc Kept() {}", "x.test/kit/v2@v2.0.0": "func Kept() {}"} {
		name, version, _ := strings.Cut(release, "@")
		var packed bytes.Buffer
		archive := zip.NewWriter(&packed)
		file, err := archive.Create(release + "/kit.go")
		u.must(err)
		_, err = file.Write([]byte("package kit\n" + code))
		u.must(errors.Join(err, archive.Close()))
		stem := "proxy/" + name + "/@v/" + version
		u.write(stem+".zip", packed.String())
		u.write(stem+".mod", "module "+name+"\n")
		u.write(stem+".info", `{"Version": "`+version+`"}`)
	}
	files := func(name, version string) map[string]string {
		return map[string]string{
			"go.mod":  "module shop\ngo 1.22\nrequire " + name + " " + version + "\n",
			"main.go": "package main\nimport \"" + name + "\"\nfunc main() {\n\tkit.Kept()\n\tkit.Gone()\n}\n",
		}
	}
	shop := gittest.New(t)
	shop.Commit(files("x.test/kit", "v1.0.0"))
	shop.Write(files("x.test/kit/v2", "v2.0.0"))
	u.says(u.run(0, "impact", shop.Dir), "the API of x.test/kit/v2 v2.0.0 was not compared")
	u.says(u.run(1, "impact", shop.Dir, "--download"), "export Gone is removed", "main.go:5", "!main.go:4", "!not at hand")
	// Both versions are in the module cache now.
	u.says(u.run(1, "impact", shop.Dir), "main.go:5")
}

func TestALockfileAloneMovesAPinToWhatIsInstalled(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	lock := func(version string) string { return "[[package]]\nname = \"py-kit\"\nversion = \"" + version + "\"\n" }
	const site = ".venv/lib/python3.12/site-packages/"
	shop := gittest.New(t)
	shop.Commit(map[string]string{
		"pyproject.toml": "[tool.poetry.dependencies]\npy-kit = \"*\"\n", "poetry.lock": lock("1.0"), ".gitignore": ".venv",
		"run.py":                             "from kit import kept\nfrom kit import gone\n",
		site + "py_kit-2.0.dist-info/RECORD": "kit/__init__.py,,\n", site + "kit/__init__.py": "kept = 1\n",
	})
	shop.Write(map[string]string{"poetry.lock": lock("2.0")})
	u.says(u.run(1, "impact", shop.Dir), "export gone is removed", "run.py:2", "!run.py:1", "py-kit 1.0 was not available")
}
