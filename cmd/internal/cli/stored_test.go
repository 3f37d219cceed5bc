package cli

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The files in testdata/stored were written by released versions, from the samples. Add to them, and never replace one.

func (u *user) unpack(sample, path string) {
	u.Helper()
	unzipper, err := gzip.NewReader(strings.NewReader(readFile(u.T, filepath.Join("testdata", "stored", sample))))
	u.must(err)
	content, err := io.ReadAll(unzipper)
	u.must(err)
	u.must(os.MkdirAll(filepath.Dir(path), 0o700))
	u.must(os.WriteFile(path, content, 0o600))
}

func (u *user) holdsTheSamples() {
	u.Helper()
	const want = "acme/api=13 acme/dashboard=14 acme/deploy=11 acme/infra=10 acme/web=15 acme/worker=10"
	if got := u.rows(0, "repositories", "name", "references", "repos"); got != want {
		u.Errorf("got %s, want %s", got, want)
	}
	u.says(u.run(0, "consumers", "minimist", "--all"), "0.0.8", "package-lock.json:21 (dev) via mkdirp@0.5.1")
	u.run(0, "demo", "samples")
	u.says(u.run(1, "impact", "samples/code/deploy"), "merge", "acme/web .github/workflows/ci.yml:18", "@acme/storefront")
}

func TestTheFirstIndexOpens(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.unpack("index-1.db.gz", u.state("index.db"))
	u.holdsTheSamples()
	u.says(u.run(0, "alerts", "--offline", "--id", "CVE-2021-23337"), "high 7.2", "open since 2026-09-02", "upgrade to 4.17.21")
	u.says(u.run(1, "check", "--offline"), "acme/api and 5 others were read by an earlier version", "names them\n  the advisory data")
	u.run(0, "index", "samples/code")
	u.says(u.run(1, "check", "--offline"), "!earlier version")
}

func TestTheFirstTeamIndexOpens(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.unpack("team-1.db.gz", filepath.Join(u.home, "team.db"))
	u.run(0, "team", "pull", "team.db")
	u.holdsTheSamples()
}

// The forge samples hold acme/a, acme/b and acme/c from a listing, and word that acme/d has left it.
func TestTheFirstRowsFromAForgeOpen(t *testing.T) {
	forge, u := organisation(t)
	u.unpack("index-1-forge.db.gz", u.state("index.db"))
	team := filepath.Join(u.home, "team.db")
	u.unpack("team-1-forge.db.gz", team)
	u.hasRedis(allOnOne)
	u.says(teamHas(t, team, allOnOne), "!acme/d", "!missing")

	// The samples were read on some day, so the forge's clock is put safely after it.
	const later = 3650 * day
	forge.Advance(later)
	u.setClock(later)
	forge.Delete("acme/c")
	u.run(0, "index", "--github", "acme")
	u.did(0, "acme/a=pushed acme/b=pushed acme/c=marked missing", "team", "push", team)
	u.says(teamHas(t, team, allOnOne), "acme/c: is missing since")

	revived := filepath.Join(u.home, "revived.db")
	u.unpack("team-1-forge.db.gz", revived)
	target{db: open(t, "sqlite", revived)}.exec(t, "UPDATE blastradius_snapshots SET commit_id = 'old', read_at = 1 WHERE name = 'acme/d'")
	u.says(u.rows(0, "repositories", "name", "status", "team", "push", revived), "acme/d=removed")
}

// The first index holds no permissions, so it cannot say that a caller grants enough.
func TestCallsFromTheFirstIndexAreNoPass(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.unpack("index-1.db.gz", u.state("index.db"))
	u.run(0, "demo", "samples")
	const workflow = "samples/code/deploy/.github/workflows/release.yml"
	u.write(workflow, readFile(t, filepath.Join(u.home, workflow))+"\npermissions: {contents: read}\n")
	u.says(u.run(2, "impact", "samples/code/deploy"), "indexed by an older blastradius")
	u.run(0, "index", "samples/code")
	u.says(u.run(1, "impact", "samples/code/deploy"), "!older blastradius")
}
