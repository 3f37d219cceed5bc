package journeys

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/blastradius/blastradius/internal/git/gittest"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/impact"
)

func lockfile(leaf string) string {
	return fmt.Sprintf(`{"lockfileVersion": 3, "packages": {"": {"dependencies": {"next": "15", "chart": "1"}},
		"node_modules/next": {"version": "15.0.0"}, "node_modules/leaf": {"version": %q},
		"node_modules/chart": {"version": "1.0.0", "dependencies": {"leaf": "1"}}}}`, leaf)
}

func nextRepository(t *testing.T) gittest.Repository {
	repo := gittest.New(t)
	repo.Commit(map[string]string{
		"package.json": `{"dependencies": {"next": "15", "chart": "1"}}`, "package-lock.json": lockfile("1.0.0"),
		"app/page.tsx": "", "app/stats/page.tsx": `import "chart/auto"`, "legacy/café.js": "1",
		".blastproof/config.yaml": "routes: {'legacy/**': [/old]}",
	})
	repo.Run("switch", "-c", "change")
	return repo
}

func wantRoutes(t *testing.T, dir, head string, want ...string) report.Routes {
	t.Helper()
	mapped, err := mapDiff(t.Context(), impact.Request{Dir: dir, Base: "main", Head: head})
	found := mapped.Routes
	var got []string
	for _, route := range found.Routes {
		got = append(got, route.Route)
	}
	if got = append(got, found.Unmapped...); err != nil || !slices.Equal(got, want) {
		t.Fatalf("routes and unmapped files are %q (%v), want %q", got, err, want)
	}
	return found
}

func TestBumpedDependencies(t *testing.T) {
	repo := nextRepository(t)
	repo.Write(map[string]string{"package-lock.json": lockfile("1.1.0")})
	got := wantRoutes(t, repo.Dir, "", "/stats").Routes[0].Because[0]
	if want := "the page is app/stats/page.tsx, which imports chart, which needs leaf, which package-lock.json changes"; got != want {
		t.Errorf("because %q", got)
	}
	repo.Write(map[string]string{"package.json": `{"dependencies": {"next": "16", "chart": "1"}}`})
	wantRoutes(t, repo.Dir, "", "/", "/stats")
}

func TestRenamesAndHeads(t *testing.T) {
	repo := nextRepository(t)
	repo.Run("mv", "legacy/café.js", "café.js")
	repo.Commit(nil)
	repo.Write(map[string]string{"app/new/page.tsx": ""})
	wantRoutes(t, filepath.Join(repo.Dir, "app"), "", "/new", "/old", "café.js")
	wantRoutes(t, repo.Dir, "change", "/old", "café.js")
}

func TestNoApplicationAndNoFilter(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit(map[string]string{"main.go": "1", ".gitattributes": "*.go filter=a=b"})
	repo.Run("config", "filter.a=b.clean", "touch ran; cat")
	repo.Run("config", "filter.a=b.required", "true")
	repo.Write(map[string]string{"main.go": "2"})
	if wantRoutes(t, repo.Dir, "", "main.go").Applies {
		t.Error("routes apply to a repository with no pages")
	}
	if _, err := os.Stat(filepath.Join(repo.Dir, "ran")); err == nil {
		t.Error("the repository's filter ran")
	}
}
