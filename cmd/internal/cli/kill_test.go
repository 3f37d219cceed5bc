package cli

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const many = 150

func waitFor(done func() bool) {
	for deadline := time.Now().Add(time.Minute); !done() && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
}

// killAtFirstRow kills a command as soon as a query counts something, and wants it to have been short of all.
func (u *user) killAtFirstRow(db *sql.DB, count string, all int, args ...string) {
	u.Helper()
	cmd := u.command(args...)
	u.must(cmd.Start())
	rows := 0
	waitFor(func() bool { return db.QueryRow(count).Scan(&rows) == nil && rows > 0 })
	u.must(cmd.Process.Kill())
	_ = cmd.Wait() // It reports the kill.
	if u.must(db.QueryRow(count).Scan(&rows)); rows == all {
		u.Logf("%v finished before the kill", args)
	} else if rows == 0 {
		u.Fatalf("%v stored nothing", args)
	}
}

func (u *user) index() *sql.DB {
	u.run(0, "stats")
	return open(u.T, "sqlite", u.state("index.db")+"?_pragma=busy_timeout(60000)")
}

// manyCheckouts copies one repository under many names, and gives what hasRedis should then find.
func manyCheckouts(u *user) (dir, want string) {
	first, dir := checkout(u.T, "acme/NAME", redis("1")), u.TempDir()
	u.must(os.RemoveAll(filepath.Join(first.Dir, ".git", "hooks")))
	config, err := os.ReadFile(filepath.Join(first.Dir, ".git", "config"))
	u.must(err)
	for i := range many {
		name := fmt.Sprintf("r%03d", i)
		u.must(os.CopyFS(filepath.Join(dir, name), os.DirFS(first.Dir)))
		u.must(os.WriteFile(filepath.Join(dir, name, ".git", "config"), []byte(strings.Replace(string(config), "NAME", name, 1)), 0o600))
		want += " acme/" + name + "=1"
	}
	return dir, want[1:]
}

func TestAKillDuringIndexPushOrPullLosesNothing(t *testing.T) {
	eachTarget(t, func(t *testing.T, team target) {
		u, reader := newUser(t), newUser(t)
		dir, want := manyCheckouts(u)
		u.killAtFirstRow(u.index(), "SELECT count(*) FROM repositories", many, "index", dir)
		u.run(0, "index", dir)
		u.hasRedis(want)

		u.killAtFirstRow(team.db, "SELECT count(*) FROM blastradius_snapshots", many, "team", "push", team.address)
		partial := newUser(t)
		partial.run(0, "team", "pull", team.address)
		u.run(0, "team", "push", team.address)

		reader.killAtFirstRow(reader.index(), "SELECT count(*) FROM repositories", many, "team", "pull", team.address)
		for _, puller := range []*user{reader, partial} {
			puller.run(0, "team", "pull", team.address)
			puller.hasRedis(want)
		}
	})
}
