package cli

import (
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"database/sql"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/blastradius/blastradius/internal/git/gittest"
)

// target is a team's index, with the test's own way into it.
type target struct {
	address string
	db      *sql.DB
}

// eachTarget runs a test on a file, and on a database of its own in the server that BLASTRADIUS_TEST_POSTGRES names.
func eachTarget(t *testing.T, test func(*testing.T, target)) {
	t.Parallel()
	t.Run("file", func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "team.db")
		test(t, target{path, open(t, "sqlite", path+"?_pragma=busy_timeout(60000)")})
	})
	t.Run("postgres", func(t *testing.T) { test(t, newDatabase(t)) })
}

func newDatabase(t *testing.T) target {
	server, err := url.Parse(os.Getenv("BLASTRADIUS_TEST_POSTGRES"))
	if err != nil || server.Host == "" {
		t.Skip("BLASTRADIUS_TEST_POSTGRES names no PostgreSQL server")
	}
	admin, name := target{db: open(t, "pgx", server.String())}, "test_"+strings.ToLower(rand.Text())
	admin.exec(t, "CREATE DATABASE "+name)
	t.Cleanup(func() { admin.exec(t, "DROP DATABASE "+name+" WITH (FORCE)") })
	server.Path = "/" + name
	return target{server.String(), open(t, "pgx", server.String())}
}

func open(t *testing.T, driver, source string) *sql.DB {
	db, err := sql.Open(driver, source)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

func (x target) exec(t *testing.T, statement string) {
	t.Helper()
	if _, err := x.db.Exec(statement); err != nil {
		t.Fatal(err)
	}
}

// everything is all the text that the target holds, unpacked.
func (x target) everything(u *user) string {
	rows, err := x.db.Query("SELECT identity || name || listing || exclusions, snapshot FROM blastradius_snapshots WHERE snapshot IS NOT NULL")
	u.must(err)
	defer rows.Close()
	var all strings.Builder
	for rows.Next() {
		var columns string
		var snapshot []byte
		u.must(rows.Scan(&columns, &snapshot))
		unzipper, err := gzip.NewReader(bytes.NewReader(snapshot))
		u.must(err)
		_, err = io.Copy(&all, io.MultiReader(strings.NewReader(columns), unzipper))
		u.must(err)
	}
	u.must(rows.Err())
	return all.String()
}

func checkout(t *testing.T, name string, files map[string]string) gittest.Repository {
	repo := gittest.New(t)
	repo.Run("remote", "add", "origin", "https://git.example/"+name+".git")
	repo.Commit(files)
	return repo
}

// cloneAt is someone else's checkout, which last fetched when the default branch was at a revision.
func cloneAt(t *testing.T, source gittest.Repository, revision string) gittest.Repository {
	clone := gittest.New(t)
	clone.Run("remote", "add", "origin", source.Run("remote", "get-url", "origin"))
	clone.Run("fetch", source.Dir, source.Run("rev-parse", revision)+":refs/remotes/origin/main")
	clone.Run("reset", "--hard", "origin/main")
	return clone
}

func TestOnlyTheDefaultBranchIsPushed(t *testing.T) {
	eachTarget(t, func(t *testing.T, team target) {
		files := redis("1")
		files["internal/Dockerfile"], files["package.json"] = "FROM hidden-path:1\n", `{"dependencies": {"@hidden/name": "1.0.0", "left-pad": "1.0.0"}}`
		files[".blastradius.yaml"] = "ignore: [{artifact: '@hidden/name', reason: ours}, {artifact: left-pad, reason: harmless}]\n"
		files["Chart.yaml"] = "apiVersion: v2\nname: web\ndependencies:\n  - {name: hidden-chart, version: 2.x, repository: 'https://charts.example'}\n"
		files["Chart.lock"] = "dependencies:\n  - {name: hidden-chart, version: 1.0.0, repository: 'https://charts.example'}\n"
		web := cloneAt(t, checkout(t, "acme/web", files), "HEAD")
		web.Commit(redis("unpushed"))
		web.Write(map[string]string{"untracked/Dockerfile": "FROM redis:uncommitted\n"})
		secret, loose := checkout(t, "acme/hidden-repository", redis("1")), gittest.New(t)
		loose.Commit(redis("loose"))

		pusher, puller := newUser(t), newUser(t)
		puller.says(puller.run(2, "team", "pull", team.address), "nothing has been pushed")
		pusher.run(0, "index", web.Dir, secret.Dir, loose.Dir)
		pusher.configure(`{"exclude": {"repositories": ["acme/hidden-*"], "paths": ["internal"], "artifacts": ["@hidden/*", "hidden-chart"]}}`)
		pusher.says(pusher.run(0, "team", "push", team.address), "pushed", "only a local path names it")
		pusher.says(team.everything(pusher), "left-pad", "harmless", "!hidden", "!unpushed", "!uncommitted", "!loose", "!"+filepath.Dir(web.Dir))

		puller.configure(`{"exclude": {"artifacts": ["left-pad"]}}`)
		puller.did(0, "acme/web=added", "team", "pull", team.address)
		puller.did(0, "acme/web=unchanged", "team", "pull", team.address)
		puller.did(0, "acme/web=unchanged", "team", "push", team.address)
		puller.says(puller.run(0, "list", "--indexed"), "redis", "!left-pad", "Index as of")
		puller.configure(`{}`)
		puller.did(0, "acme/web=updated", "team", "pull", team.address)
		puller.says(puller.run(0, "list", "--indexed"), "left-pad")

		pusher.did(0, "acme/web=skipped: your checkout is indexed", "team", "pull", team.address)
		puller.run(0, "index", web.Dir)
		puller.hasRedis("acme/web=unpushed acme/web=uncommitted")
		puller.must(os.RemoveAll(web.Dir))
		puller.did(0, "acme/web=updated", "team", "pull", team.address)
		puller.hasRedis("acme/web=1")
	})
}

func TestSixteenPushersLoseNothingAndTheNewestWins(t *testing.T) {
	eachTarget(t, func(t *testing.T, team target) {
		const pushers = 16
		common := checkout(t, "acme/common", redis("0"))
		var users []*user
		want := fmt.Sprint("acme/common=", pushers-1)
		for i := range pushers {
			// Commits of one second, which their dates cannot order, come from the test's own speed.
			common.Commit(redis(fmt.Sprint(i)))
			own, u := checkout(t, fmt.Sprintf("acme/own-%02d", i), redis("7")), newUser(t)
			u.run(0, "index", cloneAt(t, common, "HEAD").Dir, own.Dir)
			users, want = append(users, u), want+fmt.Sprintf(" acme/own-%02d=7", i)
		}
		var group sync.WaitGroup
		for _, u := range users {
			group.Go(func() { u.run(0, "team", "push", team.address) })
		}
		group.Wait()
		users[0].did(0, "acme/common=skipped: the team's is newer acme/own-00=unchanged", "team", "push", team.address)
		reader := newUser(t)
		reader.run(0, "team", "pull", team.address)
		reader.hasRedis(want)
	})
}

func TestTheForgeDecidesWhatTheTeamHas(t *testing.T) {
	eachTarget(t, func(t *testing.T, team target) {
		forge, nightly := organisation(t)
		stale := forge.Projects[2]
		stale.Run("remote", "add", "origin", stale.URL)
		laptop, reader := newUser(t), newUser(t)
		laptop.run(0, "index", stale.Dir)
		night := func(want string) {
			t.Helper()
			nightly = newUser(t, nightly.vars...)
			_ = nightly.command("team", "pull", team.address).Run() // The first night has nothing to pull.
			nightly.run(0, "index", "--github", "acme")
			nightly.did(0, want, "team", "push", team.address)
		}
		forge.Projects[0].Commit(redis("2"))
		night("acme/a=pushed acme/b=pushed acme/c=pushed")
		reader.did(0, allAdded, "team", "pull", team.address)

		forge.Projects[0].Run("reset", "--hard", "HEAD~")
		forge.Delete("acme/c")
		night("acme/a=pushed acme/b=unchanged acme/c=marked missing")
		nightly.run(0, "forget", "acme/c")
		nightly.did(0, "acme/a=unchanged acme/b=unchanged acme/c=removed", "team", "push", team.address)
		laptop.did(0, "acme/c=skipped: the team's is newer", "team", "push", team.address)
		reader.did(0, "acme/a=updated acme/b=unchanged acme/c=removed", "team", "pull", team.address)
		reader.hasRedis("acme/a=1 acme/b=1")

		team.exec(t, "DELETE FROM blastradius_snapshots WHERE name = 'acme/b'")
		reader.did(0, "acme/a=unchanged acme/b=removed", "team", "pull", team.address)
	})
}

func TestAPullRequestSeesItsConsumers(t *testing.T) {
	eachTarget(t, func(t *testing.T, team target) {
		module := checkout(t, "acme/network", map[string]string{"main.tf": "variable \"cidr\" {}\n", "Dockerfile": "FROM redis:6.0.1\n"})
		app := checkout(t, "acme/app", map[string]string{
			"main.tf":    "module \"n\" {\n  source = \"git::https://git.example/acme/network.git?ref=main\"\n  cidr = \"x\"\n}\n",
			"Dockerfile": "FROM redis:7.0.1\n",
		})
		nightly, job := newUser(t), newUser(t)
		nightly.run(0, "index", module.Dir, app.Dir)
		module.Write(map[string]string{"main.tf": "\n"})
		job.says(job.run(2, "impact", module.Dir, "--index", team.address), "INCOMPLETE", "could not be pulled")
		nightly.run(0, "team", "push", team.address)
		job.says(job.run(1, "impact", module.Dir, "--index", team.address), "acme/app", "main.tf:3", "Index as of")
		job.says(job.run(0, "check", module.Dir, "--offline", "--index", team.address), "redis has 6.0.1 here, and acme/app uses 7.0.1")
		job.says(job.run(0, "check", module.Dir, "--offline", "--index", team.address, "--base", "HEAD"), "!redis has")
		job.says(newUser(t).run(0, "check", "--offline", "--index", team.address), "in 2 repositories")
	})
}

func TestADamagedOrNewerSnapshotChangesNothing(t *testing.T) {
	eachTarget(t, func(t *testing.T, team target) {
		u, reader := newUser(t), newUser(t)
		u.run(0, "index", checkout(t, "acme/a", redis("1")).Dir, checkout(t, "acme/b", redis("1")).Dir)
		u.run(0, "team", "push", team.address)
		reader.run(0, "team", "pull", team.address)
		team.exec(t, "UPDATE blastradius_snapshots SET commit_id = 'other', snapshot = substr(snapshot, 1, 30) WHERE name = 'acme/a'")
		reader.did(2, "acme/a=failed acme/b=unchanged", "team", "pull", team.address)
		team.exec(t, "UPDATE blastradius_snapshots SET format = 999")
		reader.says(reader.run(2, "team", "pull", team.address), "upgrade blastradius")
		u.says(u.run(2, "team", "push", team.address), "upgrade blastradius")
		reader.hasRedis("acme/a=1 acme/b=1")
		u.says(u.run(2, "team", "push", u.state("index.db")), "another program's database")
	})
}

func TestAReadOnlyRolePullsAndNoPasswordIsPrinted(t *testing.T) {
	t.Parallel()
	team, u, reader := newDatabase(t), newUser(t), newUser(t)
	u.run(0, "index", checkout(t, "acme/a", redis("1")).Dir)
	u.run(0, "team", "push", team.address)
	role := "reader_" + strings.ToLower(rand.Text())
	team.exec(t, fmt.Sprintf("CREATE ROLE %s LOGIN PASSWORD 'hunter2'; GRANT SELECT ON blastradius_snapshots TO %[1]s", role))
	t.Cleanup(func() { team.exec(t, fmt.Sprintf("DROP OWNED BY %s; DROP ROLE %[1]s", role)) })
	as := func(password string) string {
		return "postgres://" + role + ":" + password + team.address[strings.LastIndex(team.address, "@"):]
	}
	reader.says(reader.run(0, "team", "pull", as("hunter2")), "acme/a", "!hunter2")
	reader.run(0, "index", checkout(t, "acme/b", redis("1")).Dir)
	reader.says(reader.run(2, "team", "push", as("hunter2")), "a push INSERT and UPDATE too", "!hunter2")
	for _, address := range []string{
		as("hunter2-wrong"), as("hunter2/x"), as("1234/hunter2"), as("x@hunter2"), as("hunter2%"), as("x") + "?password=hunter2&sslmode=bad",
		"mysql://me:hunter2@127.0.0.1/x", "host=127.0.0.1 password=hunter2",
	} {
		reader.says(reader.run(2, "team", "pull", address), "!hunter2")
		reader.says(reader.run(2, "check", "--offline", "--index", address), "!hunter2")
	}
	stored, err := os.ReadFile(reader.state("index.db"))
	reader.must(err)
	reader.says(string(stored), "!hunter2")
}
