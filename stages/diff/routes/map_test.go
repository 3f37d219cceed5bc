package routes

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/blastradius/blastradius/internal/glob"
	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/source"
)

// TestProjects reads lines of "changed file: routes" from the head of each archive.
func TestProjects(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range archives {
		t.Run(source.Stem(name), func(t *testing.T) {
			content, _ := os.ReadFile(name)
			archive := txtar.Parse(content)
			files, err := txtar.FS(archive)
			if err != nil {
				t.Fatal(err)
			}
			paths := lists.Map(archive.Files, func(file txtar.File) string { return file.Name })
			for line := range strings.Lines(string(archive.Comment)) {
				changed, want, _ := strings.Cut(strings.TrimSpace(line), ": ")
				if got := outcome(mapOne(files, paths, Diff{Changed: []string{changed}})); got != want {
					t.Errorf("%s: got %s, want %s", changed, got, want)
				}
			}
		})
	}
}

func mapOne(files fs.FS, paths []string, diff Diff) Result {
	return NewProject(files, slices.Concat(paths, diff.Changed)).Map(diff)
}

func outcome(result Result) string {
	words := slices.Concat(lists.Map(result.Unmapped, func(string) string { return "unmapped" }), lists.Map(result.Ignored, func(string) string { return "ignored" }))
	for _, route := range result.Routes.Routes {
		words = append(words, route.Route)
	}
	return strings.Join(words, " ")
}

func project(sources map[string]string) (fstest.MapFS, []string) {
	files := fstest.MapFS{}
	var paths []string
	for name, content := range sources {
		files[name], paths = &fstest.MapFile{Data: []byte(content)}, append(paths, name)
	}
	return files, paths
}

func TestSettingsAndObservations(t *testing.T) {
	files, paths := project(map[string]string{
		"next.config.js": "", "app/page.tsx": "", "app/product/[handle]/page.tsx": `import "../../../lib/a"`, "lib/a.ts": "",
		"app/api/stock/[id]/route.ts": `import "../../../../lib/db"`, "lib/db.ts": "", "site/widget.js": `import "./part.js"`, "site/part.js": "",
		"cms/render.js": `import "../shared/dates.js"`, "shared/dates.js": "",
	})
	diff := Diff{
		Folder:   ".blastradius",
		Config:   journey.Config{Ignore: []glob.Picomatch{"**/*.md"}, Routes: []journey.Mapping{{Files: "cms/**", Routes: []string{"/blog"}}}},
		Observed: journey.Observed{"/product/42": {"/api/stock/42"}, "/help.html": {"/widget.js"}},
	}
	for changed, want := range map[string]string{
		"cms/post.json": "/blog", "cms/README.md": "ignored", ".blastradius/tests/a.yaml": "ignored",
		"lib/db.ts": "/product/[handle]", "site/part.js": "/help", "other.ts": "unmapped", "shared/dates.js": "/blog",
	} {
		diff.Changed = []string{changed}
		if got := outcome(mapOne(files, paths, diff)); got != want {
			t.Errorf("%s: got %s, want %s", changed, got, want)
		}
	}
}

func TestReasonsAndGaps(t *testing.T) {
	files, paths := project(map[string]string{
		"next.config.js": "", "app/page.tsx": `import "../a"; import "@/generated/client"`, "a.ts": `import "./b"`, "b.ts": "",
		"app/api/x/route.ts": `import "../../../b"`,
	})
	result := mapOne(files, paths, Diff{Changed: []string{"b.ts"}})
	if got, want := result.Routes.Routes[0].Because, "the page is app/page.tsx, which imports a.ts, which imports b.ts"; !slices.Equal(got, []string{want}) {
		t.Errorf("because %q, want %q", got, want)
	}
	if len(result.Gaps) != 2 || !strings.Contains(result.Gaps[0].Reason, "@/generated/client") || !strings.Contains(result.Gaps[1].Reason, "/api/x") {
		t.Errorf("gaps: %+v", result.Gaps)
	}
}

func FuzzSource(f *testing.F) {
	f.Add("import a from './a'; import(`./${x}.js`); fetch('/api/${id}/'); route('a', 'b.tsx', [index('c.tsx')]); alias: {a: './b'}")
	f.Add(`const a = [{path: "a", component: b, children: a}]; export default <Route path={a} {...b}><Route /></Route>`)
	f.Fuzz(func(t *testing.T, content string) {
		files, paths := project(map[string]string{
			"react-router.config.ts": content, "app/routes.ts": content, "app/routes/a.tsx": content + "\n// default", "app/routes/b.mdx": content,
		})
		files["spa/package.json"] = &fstest.MapFile{Data: []byte(`{"dependencies": {"vue-router": "4"}}`)}
		files["spa/src/main.tsx"] = &fstest.MapFile{Data: []byte(content)}
		paths = append(paths, "spa/package.json", "spa/src/main.tsx")
		if got := mapOne(files, paths, Diff{Changed: []string{"app/routes/a.tsx"}}); len(got.Routes.Routes)+len(got.Unmapped) == 0 {
			t.Error("a changed file is neither mapped nor unmapped")
		}
	})
}

func TestPlainParameters(t *testing.T) {
	for written, want := range map[string]string{
		`/a/:id(\d+)`: "/a/:id", "/:rest(.*)*": "/*", "/:parts+": "/*", "/(public|mine)?": "/:any?", "/files*": "/files/*", "/a/:b?": "/a/:b?",
	} {
		if got := plainParameters(written); got != want {
			t.Errorf("%s: got %s, want %s", written, got, want)
		}
	}
}

func TestAppCode(t *testing.T) {
	for file, want := range map[string]bool{
		"src/cart.ts": true, "src/scripts/menu.js": true, "shop/views.py": true, "templates/cart.html": true, "src/site.css": true,
		"README.md": false, "src/cart.test.ts": false, "eslint.config.js": false, "scripts/release.js": false, ".github/check.js": false,
		"tests/conftest.py": false, "data/prices.json": false,
	} {
		if got := IsAppCode(file); got != want {
			t.Errorf("%s: got %t", file, got)
		}
	}
}
