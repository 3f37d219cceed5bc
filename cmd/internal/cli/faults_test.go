//go:build unix

package cli

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/blastradius/blastradius/fixtures"
)

// withSamples has indexed the sample repositories and imported the sample advisories, and gives the repositories' folder.
func withSamples(t *testing.T) (*user, string) {
	t.Parallel()
	u := newUser(t)
	advisories, err := fixtures.Advisories()
	u.must(err)
	u.must(os.CopyFS(filepath.Join(u.home, "advisories"), advisories))
	u.must(fixtures.Build(filepath.Join(u.home, "code")))
	u.run(0, "index", "code")
	u.run(0, "advisories", "import", "advisories")
	return u, filepath.Join(u.home, "code")
}

func TestADamagedIndexIsNamedKeptAndRebuilt(t *testing.T) {
	u, code := withSamples(t)
	want := u.run(0, "consumers", "redis", "--format", "compact")
	whole, err := os.ReadFile(u.state("index.db"))
	u.must(err)
	// The schema stays whole, so that the file opens, and only a query meets the damage.
	damaged := bytes.Clone(whole)
	for page := 4096; page < len(damaged); page += 4096 {
		if !bytes.Contains(whole[page:page+4096], []byte("CREATE ")) {
			copy(damaged[page:], "rubbish")
		}
	}
	u.must(os.WriteFile(u.state("index.db"), damaged, 0o600))
	for _, args := range [][]string{{"consumers", "redis"}, {"check", "--offline"}, {"check", "--offline", code}, {"index", code}, {"alerts"}} {
		u.says(u.run(2, args...), "is damaged", "index --rebuild")
	}
	u.run(2, "index", "--rebuild", "--dry-run", code)
	u.says(u.run(0, "index", "--rebuild", code), "the old index is kept")
	aside, _ := filepath.Glob(u.state("index.db.*"))
	if kept, err := os.ReadFile(aside[0]); len(aside) != 1 || err != nil || !bytes.Equal(kept, damaged) {
		t.Errorf("the damaged file was not kept as it was: %v, %v", aside, err)
	}
	u.says(u.run(0, "consumers", "redis", "--format", "compact"), want)
}

func TestAFullDiskLosesNothing(t *testing.T) {
	u, _ := withSamples(t)
	want := u.run(0, "consumers", "redis", "--format", "compact")
	dir, _ := manyCheckouts(u)
	// A limit on the size of files fails a write as a full disk does, and needs no privilege.
	cmd := u.command()
	cmd.Path, cmd.Args = "/bin/sh", []string{"sh", "-c", `ulimit -f 80; exec blastradius index "$0"`, dir}
	out, _ := cmd.CombinedOutput()
	u.says(string(out), "free some disk space")
	u.says(u.run(0, "consumers", "redis", "--format", "compact"), strings.SplitN(want, "\n", 2)[0])
	u.run(0, "index", dir)
}

func TestAReadOnlyHomeStillAnswers(t *testing.T) {
	u, code := withSamples(t)
	released := filepath.Join(u.home, "released")
	u.unpack("index-1.db.gz", filepath.Join(released, "index.db"))
	program, err := exec.LookPath("blastradius")
	u.must(err)
	content, err := os.ReadFile(program)
	u.must(err)
	u.must(os.WriteFile(filepath.Join(u.home, "blastradius"), content, 0o755))
	u.must(exec.Command("chmod", "-R", "a+rX,a-w", filepath.Dir(u.home)).Run())
	t.Cleanup(func() { u.must(exec.Command("chmod", "-R", "u+w", filepath.Dir(u.home)).Run()) })
	run := func(args ...string) string {
		cmd := u.command(args...)
		if cmd.Path = filepath.Join(u.home, "blastradius"); os.Geteuid() == 0 {
			const nobody = 65534
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		}
		out, _ := cmd.CombinedOutput()
		return string(out)
	}
	u.says(run("check", "--offline", code), "GHSA-35jh-r3h4-6jhm", "!blastradius: ")
	u.says(run("check", "--offline"), "GHSA-35jh-r3h4-6jhm", "!blastradius: ")
	u.says(run("consumers", "redis"), "acme/")
	u.says(run("index", "--force", code), "a folder that you can write")

	u.vars = append(u.vars, "BLASTRADIUS_HOME="+released, "TMPDIR="+os.TempDir())
	u.says(run("consumers", "minimist", "--all"), "0.0.8")
	u.says(run("check", "--offline"), "GHSA-35jh-r3h4-6jhm", "!blastradius: ")
	u.says(run("forget", "acme/web"), "a folder that you can write")
}

func TestAKillDuringAnImportLeavesTheStoreAsItWas(t *testing.T) {
	u, code := withSamples(t)
	_, findings, _ := strings.Cut(u.run(1, "check", "--offline", "--format", "compact", code), "\n")
	const count = 5000
	for _, record := range flaws("GHSA-many-", count) {
		id := strings.Split(record, `"`)[3]
		u.must(os.WriteFile(filepath.Join(u.home, "advisories", "npm", id+".json"), []byte(record), 0o600))
	}
	cmd := u.command("advisories", "import", "advisories")
	u.must(cmd.Start())
	waitFor(func() bool {
		log, err := os.Stat(u.state("index.db-wal"))
		return err == nil && log.Size() > 0
	})
	u.must(cmd.Process.Kill())
	_ = cmd.Wait() // It reports the kill.
	var stored int
	u.must(u.index().QueryRow("SELECT count(*) FROM advisories WHERE id LIKE 'GHSA-many-%'").Scan(&stored))
	if stored != 0 && stored != count {
		t.Errorf("%d of %d records are stored", stored, count)
	}
	u.says(u.run(1, "check", "--offline", "--format", "compact", code), findings)
}

func TestAKillDuringInstallLeavesWholeSettings(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	settings, original := filepath.Join(u.home, ".claude", "settings.json"), `{"model": "`+strings.Repeat("x", 4<<20)+`"}`
	u.must(os.MkdirAll(filepath.Dir(settings), 0o700))
	u.must(os.WriteFile(settings, []byte(original), 0o600))
	cmd := u.command("install")
	u.must(cmd.Start())
	waitFor(func() bool {
		entries, _ := os.ReadDir(filepath.Dir(settings))
		return len(entries) > 1 || readFile(t, settings) != original
	})
	u.must(cmd.Process.Kill())
	_ = cmd.Wait() // It reports the kill.
	if !json.Valid([]byte(readFile(t, settings))) {
		t.Error("the settings are cut off")
	}
	u.run(0, "install")
	if u.run(0, "uninstall"); readFile(t, settings) != original {
		t.Error("uninstall did not give back the original")
	}
}
