package link_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/glob"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/deps/link"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func samples(t testing.TB) map[string]fstest.MapFS {
	t.Helper()
	paths, _ := filepath.Glob("testdata/*.txtar")
	all := map[string]fstest.MapFS{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files := fstest.MapFS{}
		for _, file := range archive.Files {
			files[file.Name] = &fstest.MapFile{Data: file.Data}
		}
		all[strings.TrimSuffix(filepath.Base(path), ".txtar")] = files
	}
	return all
}

func stored(t *testing.T, repo dep.Repository) string {
	t.Helper()
	data, err := json.Marshal(repo)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestLink(t *testing.T) {
	for name, files := range samples(t) {
		t.Run(name, func(t *testing.T) {
			repo := read(t, loader(), files)
			before := stored(t, repo)
			got, golden := describe(link.Repository(repo)), "testdata/"+name+".golden"
			if *update {
				if err := os.WriteFile(golden, []byte(got), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if diff := cmp.Diff(strings.Join(readLines(t, golden), "\n")+"\n", got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			if stored(t, repo) != before {
				t.Error("Link changed the repository")
			}
			if strings.Contains(before, "hunter2") {
				t.Error("a password is in the facts")
			}
		})
	}
}

func TestExclusionLeavesNoName(t *testing.T) {
	l := loader()
	l.Exclude.Artifacts = glob.Set{"web", "web?kit", "@acme/web", "@acme/web_ui", "lint", "held", "app", "fork", "swapped", "example.test/forked"}
	for name, files := range samples(t) {
		repo := read(t, l, files)
		inventory := link.Repository(repo)
		for i := range repo.Files {
			repo.Files[i].Path, repo.Files[i].Inputs = "", dep.Inputs{}
		}
		text := strings.ToLower(stored(t, repo))
		for _, excluded := range []string{"web", "lint", `"held"`, `"name":"app"`, "swapped", "test/forked", "git.example.test/fork"} {
			if strings.Contains(text, excluded) {
				t.Errorf("%s: the facts still hold %s", name, excluded)
			}
		}
		if slices.ContainsFunc(inventory.Pins, func(pin dep.Pin) bool { return pin.Name == "" }) {
			t.Errorf("%s: an excluded package has a pin", name)
		}
	}
}

func TestAnSBOMDoesNotMakeAPrivateNamePublic(t *testing.T) {
	origins := map[string]dep.Origin{}
	for _, pin := range link.Repository(read(t, loader(), samples(t)["ruby"])).Pins {
		if pin.Listed {
			origins[pin.Name] = pin.Origin
		}
	}
	if diff := cmp.Diff(map[string]dep.Origin{"secret": dep.PrivateRegistry, "racc": dep.Registry}, origins); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestPathsCrossExcludedPackages(t *testing.T) {
	l := loader()
	l.Exclude.Artifacts = glob.Set{"web", "app"}
	got := describe(link.Repository(read(t, l, samples(t)["cargo"])))
	if want := "leaf@2.0.0 users=1 [[leaf@2.0.0] [(excluded) leaf@2.0.0]]"; !strings.Contains(got, want) {
		t.Errorf("want %q in:\n%s", want, got)
	}
}

func gapsOf(t testing.TB, name, text string) []report.Gap {
	return link.Repository(read(t, loader(), fstest.MapFS{name: {Data: []byte(text)}})).Gaps
}

func expectCause(t *testing.T, name, text, cause string) {
	t.Helper()
	gaps := gapsOf(t, name, text)
	if !slices.ContainsFunc(gaps, func(gap report.Gap) bool { return gap.Decisive && strings.Contains(gap.Reason, cause) }) {
		t.Errorf("%s: want a decisive gap with %q for %q, got %v", name, cause, text, gaps)
	}
}

func lockfileSamples(t testing.TB) (all [][2]string) {
	for _, files := range samples(t) {
		for file, content := range files {
			name := path.Base(file)
			if strings.HasSuffix(name, ".lock") && name != "deno.lock" && name != "requirements.lock" || strings.Contains(name, "-lock.") || name == "npm-shrinkwrap.json" || name == "pylock.toml" {
				all = append(all, [2]string{name, string(content.Data)})
			}
		}
	}
	return all
}

func TestDamagedLockfilesNameTheCause(t *testing.T) {
	expectCause(t, "go.mod", "module x.test/m\n<<<<<<< HEAD\n", "line 2: merge-conflict")
	for _, sample := range lockfileSamples(t) {
		name, lines := sample[0], strings.SplitAfter(sample[1], "\n")
		head, tail := strings.Join(lines[:len(lines)/2], ""), strings.Join(lines[len(lines)/2:], "")
		expectCause(t, name, " \n", "empty")
		expectCause(t, name, head+"<<<<<<< HEAD\n=======\n>>>>>>> other\n"+tail, "merge-conflict")
		expectCause(t, name, "<html>Not found</html>\n", "")
	}
}

func TestCutLockfilesAreDecisive(t *testing.T) {
	all := samples(t)
	for _, c := range []struct{ sample, file, before string }{
		{"npm3", "package-lock.json", ` "node_modules/web"`},
		{"bun", "bun.lock", `  "leaf": [`},
		{"yarn1", "yarn.lock", "zip@1:"},
		{"yarn1", "yarn.lock", `  version "1.0.5"`},
		{"yarn1", "yarn.lock", `0.5"`},
		{"berry", "yarn.lock", `"zip@acme`},
		{"berry", "yarn.lock", `"app@workspace`},
		{"pnpm9", "pnpm-lock.yaml", "  web@1.2.0(held"},
		{"pnpm9", "pnpm-lock.yaml", "    dependencies:\n      '@acme"},
		{"pnpm5and6", "five/pnpm-lock.yaml", "dependencies:"},
		{"pnpm5and6", "six/pnpm-lock.yaml", "  /leaf"},
		{"cargo", "Cargo.lock", "[[package]]\nname = \"web\""},
		{"uv", "uv.lock", "[[package]]\nname = \"web-kit\""},
		{"python", "poetry/poetry.lock", "[metadata]"},
	} {
		text, _, found := strings.Cut(string(all[c.sample][c.file].Data), c.before)
		if !found {
			t.Fatalf("%s has no %q", c.file, c.before)
		}
		expectCause(t, c.file, text, "truncated")
	}
}

func TestNewerVersionsAreDecisive(t *testing.T) {
	for name, text := range map[string]string{
		"package-lock.json": `{"lockfileVersion": 4}`,
		"bun.lock":          `{"lockfileVersion": 4, "workspaces": {}}`,
		"pnpm-lock.yaml":    "lockfileVersion: '10.0'",
		"yarn.lock":         "__metadata:\n  version: 11",
		"Cargo.lock":        "version = 5",
		"uv.lock":           "version = 2",
		"poetry.lock":       "[metadata]\nlock-version = '3.0'",
		"pylock.toml":       "lock-version = '2.0'",
		"pdm.lock":          "[metadata]\nlock_version = '5.0'",
		"Pipfile.lock":      `{"_meta": {"pipfile-spec": 7}, "default": {}}`,
	} {
		expectCause(t, name, text, "is unknown")
	}
}

func TestLockfilesOfProjectsWithoutDependenciesAreClean(t *testing.T) {
	for name, text := range map[string]string{
		"package-lock.json": `{"name": "app", "lockfileVersion": 1}`,
		"yarn.lock":         "# yarn lockfile v1\n\n\n",
		"pnpm-lock.yaml":    "lockfileVersion: '9.0'\nimporters:\n  .: {}\n",
		"poetry.lock":       "package = []\n[metadata]\nlock-version = '2.0'",
	} {
		if gaps := gapsOf(t, name, text); len(gaps) > 0 {
			t.Errorf("%s: %v", name, gaps)
		}
	}
}

func FuzzLockfiles(f *testing.F) {
	for _, sample := range lockfileSamples(f) {
		f.Add(sample[0], sample[1])
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		// The loader turns a reader's panic into a gap.
		if got := describe(link.Repository(dep.Repository{Files: loader().Files(
			fstest.MapFS{name: {Data: []byte(text)}}, loader().Select([]string{name}), nil, nil).Read,
		})); strings.Contains(got, "please report this") {
			t.Fatal(got)
		}
	})
}

func TestPathsOfProductionComeFirst(t *testing.T) {
	const lock = `{"lockfileVersion": 3, "packages": {
		"": {"dependencies": {"server": "1.0.0"}, "devDependencies": {"linter": "1.0.0"}},
		"node_modules/linter": {"version": "1.0.0", "dev": true, "dependencies": {"spawn": "1.0.0"}},
		"node_modules/server": {"version": "1.0.0", "dependencies": {"shell": "1.0.0"}},
		"node_modules/shell": {"version": "1.0.0", "dependencies": {"spawn": "1.0.0"}},
		"node_modules/spawn": {"version": "1.0.0"}}}`
	pins := link.Repository(read(t, loader(), fstest.MapFS{"package-lock.json": {Data: []byte(lock)}})).Pins
	want := [][]string{{"server@1.0.0", "shell@1.0.0", "spawn@1.0.0"}, {"linter@1.0.0", "spawn@1.0.0"}}
	if diff := cmp.Diff(want, pins[3].Paths(false)); diff != "" {
		t.Error(diff)
	}
}

func TestLongPathsAreShortened(t *testing.T) {
	const count = 2000
	entries := []string{`"": {"dependencies": {"p0": "1.0.0"}}`}
	for i := range count {
		entries = append(entries, fmt.Sprintf(`"node_modules/p%d": {"version": "1.0.0", "dependencies": {"p%d": "1.0.0"}}`, i, (i+1)%count))
	}
	lock := `{"lockfileVersion": 3, "packages": {` + strings.Join(entries, ",\n") + "}}"
	pins := link.Repository(read(t, loader(), fstest.MapFS{"package-lock.json": {Data: []byte(lock)}})).Pins
	want := [][]string{{"p0@1.0.0", "p1@1.0.0", "p2@1.0.0", "p3@1.0.0", "(1992 more)", "p1996@1.0.0", "p1997@1.0.0", "p1998@1.0.0", "p1999@1.0.0"}}
	if diff := cmp.Diff(want, pins[count-1].Paths(false)); diff != "" {
		t.Error(diff)
	}
}

func TestCrowdedLockfilesAreRefused(t *testing.T) {
	many := strings.Repeat("1,", 2_000_001)
	for name, text := range map[string]string{
		"package-lock.json": "[" + many + "1]", "uv.lock": "a = [" + many + "]", "pnpm-lock.yaml": "a: [" + many + "]", "yarn.lock": many + "a:",
	} {
		gaps := gapsOf(t, name, text)
		if len(gaps) != 1 || !gaps[0].Decisive || !strings.Contains(gaps[0].Reason, "too many values") {
			t.Errorf("%s: got %v", name, gaps)
		}
	}
}
