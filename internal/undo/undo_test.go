package undo

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/report"
)

// TestMain is also the process that a test kills.
func TestMain(m *testing.M) {
	if dir := os.Getenv("RESTORE_FROM"); dir != "" {
		_, err := Store{Dir: dir}.Restore(context.Background(), os.Getenv("RESTORE_ID"))
		fmt.Println(err)
		return
	}
	m.Run()
}

// desk is a folder of work, and a store.
type desk struct {
	*testing.T
	Store
	work string
	now  time.Time
}

func newDesk(t *testing.T) *desk {
	return &desk{t, Store{Dir: filepath.Join(t.TempDir(), "undo"), Cap: 1e9}, t.TempDir(), time.Now()}
}

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) path(name string) string { return filepath.Join(d.work, name) }

func (d *desk) write(name, content string) {
	d.must(os.MkdirAll(filepath.Dir(d.path(name)), 0o777))
	d.must(os.WriteFile(d.path(name), []byte(content), 0o666))
}

// state describes each thing below a folder by its mode and content.
func (d *desk) state(folder string) map[string]string {
	state := map[string]string{}
	d.must(filepath.Walk(folder, func(path string, info fs.FileInfo, err error) error {
		if name, ok := strings.CutPrefix(path, folder+separator); ok && err == nil {
			content, isLink := os.Readlink(path)
			if raw, _ := os.ReadFile(path); isLink != nil {
				content = string(raw)
			}
			state[name] = info.Mode().String() + " " + content
		}
		return err
	}))
	return state
}

// saveAll saves the work, for a command that leaves "replaced" in each file.
func (d *desk) saveAll(gitFolders ...string) report.Save {
	wanted := Contents{GitFolders: gitFolders}
	for name := range d.state(d.work) {
		wanted.Files = append(wanted.Files, File{Path: d.path(name), After: git.BlobID("replaced", "")})
	}
	d.now = d.now.Add(time.Hour)
	return d.Save(d.Context(), report.Save{At: d.now}, wanted)
}

func (d *desk) restore(save report.Save) report.Saves {
	done, err := d.Restore(d.Context(), save.ID)
	d.must(err)
	return done
}

func (d *desk) wantState(want map[string]string) {
	d.Helper()
	if got := d.state(d.work); !maps.Equal(got, want) {
		d.Errorf("got  %.600q\nwant %.600q", got, want)
	}
}

func TestModesLinksAndOddNamesComeBack(t *testing.T) {
	d := newDesk(t)
	d.write("locked/tool", "\x00\xff\r\n")
	d.write("new\nline \"quoted\"", "")
	_ = os.WriteFile(d.path("latin\xe9"), nil, 0o600) // Some file systems take only UTF-8.
	d.must(os.Symlink("../nowhere", d.path("link")))
	d.must(os.Mkdir(d.path("empty"), 0o751))
	d.must(os.Chmod(d.path("locked/tool"), 0o750))
	d.must(os.Chmod(d.path("locked"), 0o550))
	before, save := d.state(d.work), d.saveAll()
	d.wantState(before)
	d.must(os.Chmod(d.path("locked"), 0o700))
	d.must(os.RemoveAll(d.work))
	d.restore(save)
	d.wantState(before)
	d.must(os.Chmod(d.path("locked"), 0o700))
	for name, about := range d.state(d.Dir) {
		if about[4:10] != "------" {
			t.Errorf("others can reach %s: %.10s", name, about)
		}
	}
}

func TestNewerWorkIsNeverOverwritten(t *testing.T) {
	d, outside := newDesk(t), t.TempDir()
	for _, name := range []string{"edited", "leftover", "linked/file", ".git/HEAD", ".git/old"} {
		d.write(name, "old")
	}
	before, save := d.state(d.work), d.saveAll(d.path(".git"))
	d.must(os.RemoveAll(d.work))
	d.write("edited", "newer")
	d.write("leftover", "replaced")
	d.write(".git/HEAD", "newer")
	d.must(os.Symlink(outside, d.path("linked")))
	want := d.state(d.work)
	for name, about := range before {
		if first, rest, _ := strings.Cut(name, "/"); name != "leftover" {
			name = filepath.Join(first+".undo-"+save.ID, rest)
		}
		want[name] = about
	}
	for range 2 {
		d.restore(save)
		d.wantState(want)
	}
	if len(d.state(outside)) > 0 {
		t.Error("it wrote through a link")
	}
}

func TestDamagedContentReplacesNothing(t *testing.T) {
	d := newDesk(t)
	d.write("a", "old")
	save := d.saveAll()
	for hash := range d.objectsOf(save.ID) {
		d.must(os.WriteFile(d.object(hash), []byte("odd"), 0o600))
	}
	d.write("a", "replaced")
	want := d.state(d.work)
	if done := d.restore(save); len(done.Gaps) != 1 || !strings.Contains(done.Gaps[0].Reason, "damaged") {
		t.Errorf("got %+v", done)
	}
	d.wantState(want)
}

func TestTheStoreIsBounded(t *testing.T) {
	d := newDesk(t)
	d.Cap = 25
	want := func(saves, objects int) {
		t.Helper()
		listed, err := d.List(d.now)
		d.must(err)
		if len(listed) != saves || len(d.state(filepath.Join(d.Dir, "objects"))) != objects {
			t.Errorf("want %d saves of %d objects, got %q", saves, objects, d.state(d.Dir))
		}
	}
	d.write("a", "ten bytes.")
	d.saveAll()
	d.write("b", "ten bytes.")
	d.saveAll()
	want(2, 1)
	d.write("a", "another 10")
	d.write("b", "a third 10")
	d.saveAll()
	want(1, 2)
	d.write("c", "more than the cap has room for")
	if save := d.saveAll(); save.Files != 2 || save.Missing != "1 item left out (over the size cap)" {
		t.Errorf("got %+v", save)
	}
	d.now = d.now.Add(Life + time.Second)
	want(0, 0)
}

func TestAKilledRestoreCanBeRepeated(t *testing.T) {
	d := newDesk(t)
	for i := range 300 {
		d.write(fmt.Sprintf("%s/%02d/%d", []string{".git", "src"}[i%2], i/10, i), strings.Repeat(fmt.Sprint(i), 5000))
	}
	before, save := d.state(d.work), d.saveAll(d.path(".git"))
	d.must(os.RemoveAll(d.work))
	for _, progress := range []string{".git.undo-" + save.ID + "/05", "src/10"} {
		restore := exec.Command(os.Args[0])
		restore.Env = append(os.Environ(), "RESTORE_FROM="+d.Dir, "RESTORE_ID="+save.ID)
		d.must(restore.Start())
		ended, end := context.WithCancel(t.Context())
		go func() { _ = restore.Wait(); end() }()
		for _, err := os.Stat(d.path(progress)); err != nil && ended.Err() == nil; {
			_, err = os.Stat(d.path(progress))
		}
		_ = restore.Process.Kill() // It may have finished.
		<-ended.Done()
		for name, about := range d.state(d.work) {
			if want, ok := before[name]; ok && about != want {
				t.Errorf("%s is half there", name)
			}
		}
	}
	d.restore(save)
	d.wantState(before)
}
