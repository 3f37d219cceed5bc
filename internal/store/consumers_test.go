package store

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tree"
)

func TestStoredCountsAgreeWithTheRows(t *testing.T) {
	s, err := Open(t.Context(), filepath.Join(t.TempDir(), "index.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	random, redis := rand.New(rand.NewPCG(3, 4)), dep.Artifact{Type: ecosystem.DockerImage, Name: "redis"}
	for range 150 {
		name := fmt.Sprint(random.IntN(5))
		file := dep.File{Path: fmt.Sprint(random.IntN(2))}
		for range random.IntN(3) {
			file.Add(tree.Token{Line: 1}, tree.Token{}, dep.Reference{Artifact: redis, Spec: fmt.Sprint(random.IntN(3))})
		}
		if err := s.Update(t.Context(), Change{Repository: Repository{Identity: name, Name: name}, Read: []dep.File{file}, Link: linkAsWritten}); err != nil {
			t.Fatal(err)
		}
		repos, _ := s.Repositories(t.Context())
		own := repos[random.IntN(len(repos))]
		if random.IntN(8) == 0 && s.Forget(t.Context(), own.ID) != nil {
			t.Fatal("cannot forget")
		}
		if got, want := storedCounts(t, s, redis, own), countedRows(t, s, redis, own); got != want {
			t.Fatalf("stored %s, counted %s", got, want)
		}
	}
}

func storedCounts(t *testing.T, s *Store, artifact dep.Artifact, own Repository) string {
	spreads, spreadErr := s.Spreads(t.Context(), []dep.Artifact{artifact}, own.ID)
	counts, err := s.Versions(t.Context(), artifact, own.ID)
	versions := map[string]int{}
	for _, count := range counts {
		versions[count.Text] = count.Repositories
	}
	return fmt.Sprint(spreads[artifact], versions, spreadErr, err)
}

func countedRows(t *testing.T, s *Store, artifact dep.Artifact, own Repository) string {
	uses, err := s.Uses(t.Context(), []dep.Artifact{artifact})
	var specs []string
	repositories, versions, seen := map[string]bool{}, map[string]int{}, map[[2]string]bool{}
	for _, use := range uses {
		if pair := [2]string{use.Repository, use.Spec}; use.Repository != own.Label && !seen[pair] {
			seen[pair], repositories[use.Repository], specs = true, true, append(specs, use.Spec)
			versions[use.Spec]++
		}
	}
	spread := Spread{Repositories: len(repositories)}
	if len(specs) > 0 {
		spread.First, spread.Last = slices.Min(specs), slices.Max(specs)
	}
	return fmt.Sprint(spread, versions, nil, err)
}

func TestFirstUsesGoByPinningAndNameWhateverWasIndexedFirst(t *testing.T) {
	s, err := Open(t.Context(), filepath.Join(t.TempDir(), "index.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	redis := dep.Artifact{Type: ecosystem.DockerImage, Name: "redis"}
	for name, specs := range map[string][]string{"a": {"7.0.1"}, "b": {"7.0.1", "7"}, "c": {"7"}, "d": {"7", "latest"}, "e": {"7.0.1"}} {
		var file dep.File
		for _, spec := range specs {
			file.Add(tree.Token{Line: 1}, tree.Token{}, dep.Reference{Artifact: redis, Spec: spec})
		}
		if err := s.Update(t.Context(), Change{Repository: Repository{Identity: name, Name: name}, Read: []dep.File{file}, Link: linkAsWritten}); err != nil {
			t.Fatal(err)
		}
	}
	uses, err := s.FirstUses(t.Context(), redis, 0, nil, 4)
	var got []string
	for _, use := range uses {
		got = append(got, use.Repository+"="+use.Spec)
	}
	if want := []string{"d=latest", "b=7", "c=7", "a=7.0.1"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v (%v), want %v", got, err, want)
	}
}
