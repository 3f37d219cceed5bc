package link_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/stages/deps/link"
)

// ownPackages counts the rows of packages.tsv that are workspaces.
func ownPackages() map[string]int {
	return map[string]int{
		"bun-fastapi-template": 2,
		"npm2-npm-cli":         14, "npm3-gemini-cli": 7, "uv-fastapi-template": 1,
	}
}

// onlyOurs counts the packages that osv-scanner 2.2.2 drops: in pnpm 6, those with peers or a prerelease in their key.
func onlyOurs() map[string]int { return map[string]int{"pnpm6-vue": 46} }

func TestRealLockfilesAgreeWithASecondReader(t *testing.T) {
	for _, dir := range sharedFolders(t, "lockfiles/*") {
		name := filepath.Base(dir)
		t.Run(name, func(t *testing.T) {
			inventory := link.Repository(read(t, loader(), os.DirFS(dir)))
			ours := map[string]bool{}
			for _, pin := range inventory.Pins {
				if pin.Lockfile != "" || len(pin.Users) > 0 {
					ours[pin.Type.OSV()+"\t"+pin.Name+"\t"+strings.TrimPrefix(pin.Resolved, "v")] = true
				}
			}
			var missing []string
			for _, row := range readLines(t, filepath.Join(dir, "packages.tsv")) {
				if !ours[row] && !strings.HasSuffix(row, "0.0.0-use.local") && !strings.HasPrefix(row, "Go\tstdlib\t") {
					missing = append(missing, row)
				}
				delete(ours, row)
			}
			if len(missing) != ownPackages()[name] || len(ours) != onlyOurs()[name] || len(inventory.Gaps) > 0 {
				t.Errorf("missing %q\nextra %v\ngaps %v", missing, ours, inventory.Gaps)
			}
		})
	}
}

func TestSharedCasesAreExact(t *testing.T) {
	for _, pattern := range []string{"cases/*npm-*", "cases/yarn-*"} {
		for _, dir := range sharedFolders(t, pattern) {
			var got []string
			for _, ref := range link.Repository(read(t, loader(), os.DirFS(dir))).References {
				got = append(got, strings.Join([]string{ref.File, string(ref.Type), ref.Name, ref.Spec, ref.Resolved}, "\t"))
			}
			want := readLines(t, filepath.Join(dir, "expected.tsv"))[1:]
			if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
				t.Errorf("%s (-want +got):\n%s", dir, diff)
			}
		}
	}
}

// npm works out its own flags, so they test our edges and our reachability together.
func TestReachabilityAgreesWithNPM(t *testing.T) {
	for _, dir := range sharedFolders(t, "lockfiles/npm3-chat-ui") {
		repo := read(t, loader(), os.DirFS(dir))
		flagged := link.Repository(repo).Pins
		repo.Files[0].Lock.Scoped = false
		for i, pin := range link.Repository(repo).Pins {
			if pin.Scope != flagged[i].Scope || len(pin.Paths(false)) == 0 {
				t.Errorf("%s@%s: scope %d, npm says %d; paths %v", pin.Name, pin.Resolved, pin.Scope, flagged[i].Scope, pin.Paths(false))
			}
		}
	}
}

func BenchmarkRead(b *testing.B) {
	for _, dir := range sharedFolders(b, "lockfiles/*") {
		b.Run(filepath.Base(dir), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				read(b, loader(), os.DirFS(dir))
			}
		})
	}
}

func BenchmarkLink(b *testing.B) {
	var repos []dep.Repository
	for _, dir := range sharedFolders(b, "lockfiles/*") {
		repos = append(repos, read(b, loader(), os.DirFS(dir)))
	}
	b.ReportAllocs()
	for b.Loop() {
		for _, repo := range repos {
			link.Repository(repo)
		}
	}
}
