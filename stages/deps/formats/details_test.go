package formats

import (
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/deps/load"
)

func TestDetailsAreReadOnlyWhenAsked(t *testing.T) {
	const python = "name = 'a'\nversion = '1'\n"
	const crate = "[[package]]\nname = 'a'\nversion = '1'\nsource = 'git+b'\n"
	for _, c := range []struct{ path, text, license string }{
		{"package-lock.json", `{"packages":{"node_modules/a":{"version":"1","license":"MIT","integrity":"sha256-q80="}}}`, "MIT"},
		{"package-lock.json", `{"dependencies":{"a":{"version":"1","integrity":"sha256-q80="}}}`, ""},
		{"pnpm-lock.yaml", "lockfileVersion: '9.0'\npackages:\n  a@1:\n    resolution: {integrity: sha256-q80=}\n", ""},
		{"yarn.lock", "a@1:\n  version \"1\"\n  integrity sha256-q80=\n", ""},
		{"bun.lock", `{"workspaces":{},"packages":{"a":["a@1","",{},"sha256-q80="]}}`, ""},
		{"Cargo.lock", crate + "checksum = 'abcd'", ""},
		{"Cargo.lock", crate + "[metadata]\n'checksum a 1 (git+b)' = 'abcd'", ""},
		{"poetry.lock", "[[package]]\n" + python + "files = [{hash = 'sha256:abcd'}]", ""},
		{"poetry.lock", "[[package]]\n" + python + "[metadata.files]\na = [{hash = 'sha256:abcd'}]", ""},
		{"pdm.lock", "[[package]]\n" + python + "files = [{hash = 'sha256:abcd'}]", ""},
		{"uv.lock", "version = 1\n[[package]]\n" + python + "sdist = {hash = 'sha256:abcd'}", ""},
		{"pylock.toml", "lock-version = '1.0'\n[[packages]]\n" + python + "wheels = [{hashes = {sha256 = 'abcd'}}]", ""},
		{"Pipfile.lock", `{"default":{"a":{"version":"==1","hashes":["sha256:abcd"]}}}`, ""},
	} {
		read := func(details bool) *dep.PackageDetails {
			return load.Loader{Formats: All(), Details: details}.FileAs(fstest.MapFS{}, c.path, c.text).Lock.Packages[0].Details
		}
		want := &dep.PackageDetails{License: c.license, Hashes: []report.Hash{{Algorithm: "sha256", Hex: "abcd"}}}
		if diff := cmp.Diff(want, read(true)); diff != "" || read(false) != nil {
			t.Errorf("%s: unasked it gives %v; asked (-want +got):\n%s", c.path, read(false), diff)
		}
	}
}

func TestFactsDoNotKeepALockfileInMemory(t *testing.T) {
	const padding = 16 << 20
	live := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := live()
	files := loadTexts(map[string]string{
		"package-lock.json": `{"packages":{"":{"dependencies":{"a":"1"}},"node_modules/a":{"version":"1"}}}` + strings.Repeat(" ", padding),
	})
	if grown := live() - before; grown > padding/2 || len(files[0].Lock.Packages) != 1 {
		t.Errorf("%d bytes stay alive for %+v", grown, files[0].Lock)
	}
}

func TestLongKubernetesJSONIsReadInAnyKeyOrder(t *testing.T) {
	long := `"` + strings.Repeat("x", 2*dep.HeadSize) + `"`
	const spec, kind = `"spec":{"containers":[{"image":"a:1"}]}`, `"kind":"Pod","apiVersion":"v1"`
	for _, text := range []string{
		`{"metadata":{"annotations":{"a":` + long + `}},` + spec + `,` + kind + `}`,
		`[{"data":{"a":` + long + `},"kind":"ConfigMap","apiVersion":"v1"},{` + spec + `,` + kind + `}]`,
		`{"_comment":` + long + `,` + spec + `,` + kind + `}`,
		`// ` + long + "\n{" + spec + `,` + kind + `}`,
	} {
		for _, how := range savings() {
			if refs := loadTexts(how.all(map[string]string{"a.json": text}))[0].References; len(refs) != 1 {
				t.Errorf("%.20s, %s: got %v", text, how.name, refs)
			}
		}
	}
}

func TestOtherJSONIsRuledOutByItsStart(t *testing.T) {
	files := fstest.MapFS{"en.json": {Data: []byte("{" + strings.Repeat(`"title": "a",`, dep.HeadSize) + "}")}}
	if !(load.Loader{Formats: All()}).Skips(files, "en.json") {
		t.Error("a file of translations would be read whole")
	}
}
