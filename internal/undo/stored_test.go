package undo

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/blastradius/blastradius/internal/git/gittest"
)

func TestAStoreOfTheFirstReleaseRestores(t *testing.T) {
	d, repo := newDesk(t), gittest.New(t)
	archive, err := txtar.ParseFile("testdata/store-1.txtar")
	d.must(err)
	d.work = d.Dir
	for _, file := range archive.Files {
		content := []byte(strings.ReplaceAll(string(file.Data), "WORK", repo.Dir))
		if strings.HasPrefix(file.Name, "objects/") {
			content, err = base64.StdEncoding.DecodeString(string(file.Data))
			d.must(err)
		}
		d.write(file.Name, string(content))
	}
	saves, err := d.List(time.Date(2027, 1, 2, 0, 0, 0, 0, time.UTC))
	d.must(err)
	if len(saves) != 1 || saves[0].Command != "rm -r drafts; git branch -D lonely" {
		t.Fatalf("got %+v", saves)
	}
	if done := d.restore(saves[0]); len(done.Gaps) > 0 || repo.Run("show", "lonely:a") != "committed" {
		t.Errorf("got %+v", done)
	}
	d.work = repo.Dir
	d.must(os.RemoveAll(filepath.Join(repo.Dir, ".git")))
	d.wantState(map[string]string{"drafts": "drwxr-x--- ", "drafts/link": "Lrwxrwxrwx run.sh", "drafts/run.sh": "-rwxr-x--x the only copy\n"})
}
