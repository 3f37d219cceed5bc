package store

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
)

func linkAsWritten(files []dep.File) dep.Inventory {
	var inventory dep.Inventory
	for _, file := range files {
		inventory.References = append(inventory.References, file.References...)
	}
	return inventory
}

func TestManyProcessesCreateAndWriteOneFile(t *testing.T) {
	const writers = 16
	path := filepath.Join(t.TempDir(), "odd ?#% name", "index.db")
	redis := dep.Artifact{Type: ecosystem.DockerImage, Name: "redis"}
	var group sync.WaitGroup
	for i := range writers {
		group.Go(func() {
			s, err := Open(t.Context(), path)
			if err != nil {
				t.Error(err)
				return
			}
			defer s.Close()
			file := dep.File{Path: "Dockerfile", Facts: dep.Facts{References: []dep.Reference{{Artifact: redis}}}}
			if err := s.Update(t.Context(), Change{Repository: Repository{Identity: fmt.Sprint(i), Name: fmt.Sprint(i)}, Read: []dep.File{file}, Link: linkAsWritten}); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	s, err := Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if uses, err := s.Uses(t.Context(), []dep.Artifact{redis}); len(uses) != writers || err != nil {
		t.Errorf("got %d uses, %v", len(uses), err)
	}
}

func TestAFileThatCannotBeOpenedIsLeftAsItIs(t *testing.T) {
	newer, damaged := filepath.Join(t.TempDir(), "index.db"), filepath.Join(t.TempDir(), "index.db")
	s, err := Open(t.Context(), newer)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := s.db.Exec("PRAGMA user_version = 999"); err != nil || s.Close() != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(damaged, []byte(strings.Repeat("no database", 100)), 0o600); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{newer: "upgrade blastradius", damaged: "is damaged"} {
		before, _ := os.ReadFile(path)
		_, err := Open(t.Context(), path)
		if after, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), want) || string(before) != string(after) {
			t.Errorf("want %q and an untouched file, got %v", want, err)
		}
	}
}
