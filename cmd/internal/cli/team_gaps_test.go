package cli

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/blastradius/blastradius/fixtures"
	"github.com/blastradius/blastradius/internal/remote/forge/forgetest"
)

const day = 24 * time.Hour

// withClock is a new user of the same forge, whose clock is off by some time.
func (u *user) withClock(off time.Duration) *user {
	other := newUser(u.T, u.vars...)
	other.setClock(off)
	return other
}

func (u *user) setClock(off time.Duration) {
	u.vars = append(u.vars[:len(u.vars):len(u.vars)], "LATER="+(time.Since(fixtures.Now())+off).String())
}

// nightly runs the documented job, and wants an exit status from its `index`.
func (u *user) nightly(status int, team string) {
	u.Helper()
	_ = u.command("team", "pull", team).Run() // The first night has nothing to pull.
	u.run(status, "index", "--github", "acme")
	u.run(0, "team", "push", team)
}

// teamHas wants the tags of redis in a team's index, and gives the answer as text.
func teamHas(t *testing.T, team, want string) string {
	t.Helper()
	reader := newUser(t)
	reader.run(0, "team", "pull", team)
	reader.hasRedis(want)
	return reader.run(0, "consumers", "redis")
}

func refusing(prefix string) func(http.ResponseWriter, *http.Request) bool {
	return func(w http.ResponseWriter, r *http.Request) bool {
		if strings.HasPrefix(r.URL.Path, prefix) {
			w.WriteHeader(http.StatusForbidden)
		}
		return strings.HasPrefix(r.URL.Path, prefix)
	}
}

func TestAMissingRepositoryIsKeptForThirtyDays(t *testing.T) {
	eachTarget(t, func(t *testing.T, team target) {
		forge, u := organisation(t)
		u.withClock(0).nightly(0, team.address)
		forge.Delete("acme/c")
		u.withClock(0).nightly(0, team.address)
		u.says(teamHas(t, team.address, allOnOne), "acme/c: is "+missingToday())

		u.withClock(400*day).nightly(0, team.address)
		teamHas(t, team.address, allOnOne)
		forge.Advance(29 * day)
		u.withClock(29*day).nightly(0, team.address)
		u.says(teamHas(t, team.address, allOnOne), "acme/c: is "+missingToday())
		forge.Advance(2 * day)
		u.withClock(31*day).nightly(0, team.address)
		u.says(teamHas(t, team.address, "acme/a=1 acme/b=1"), "!missing")
	})
}

func TestOnePersonsNarrowViewRemovesNothingThatOthersSee(t *testing.T) {
	forge, u := organisation(t)
	team, narrow := filepath.Join(u.home, "team.db"), u.withClock(0)
	hidden := func(w http.ResponseWriter, r *http.Request) bool {
		if strings.HasSuffix(r.URL.Path, "/repos/acme/c") {
			http.NotFound(w, r)
			return true
		}
		return onPage("", answering(200, fmt.Sprintf(`[{"clone_url": %q}, {"clone_url": %q}]`, forge.Projects[0].URL, forge.Projects[1].URL), nil))(w, r)
	}
	u.withClock(0).nightly(0, team)
	forge.Fault(hidden)
	narrow.nightly(0, team)

	forge.Fault(nil)
	forge.Advance(31 * day)
	u.withClock(31*day).nightly(0, team)
	forge.Fault(hidden)
	narrow.setClock(31 * day)
	narrow.says(narrow.run(0, "index", "--github", "acme"), "removed: missing since")
	narrow.run(0, "team", "push", team)
	u.says(teamHas(t, team, allOnOne), "!missing")
}

func TestARenamedRepositoryIsNoSecondConsumer(t *testing.T) {
	forge, u := organisation(t)
	u.did(0, allAdded, "index", "--github", "acme")
	forge.Delete("acme/c")
	forge.Add("acme/d", redis("1"))
	forge.Fault(func(w http.ResponseWriter, r *http.Request) bool {
		isOldName := strings.HasSuffix(r.URL.Path, "/repos/acme/c")
		if isOldName {
			http.Redirect(w, r, "/api/v3/repos/acme/d", http.StatusMovedPermanently)
		}
		return isOldName
	})
	u.did(0, "acme/a=unchanged acme/b=unchanged acme/c=removed: renamed to acme/d acme/d=added", "index", "--github", "acme")
}

func TestARepositoryThatWasNeverFetchedIsAGapForTheWholeTeam(t *testing.T) {
	eachTarget(t, func(t *testing.T, team target) {
		forge, u := organisation(t)
		module := checkout(t, "acme/network", map[string]string{"main.tf": "variable \"cidr\" {}\n"})
		module.Write(map[string]string{"main.tf": "\n"})
		forge.Fault(refusing("/acme/b.git"))
		u.nightly(2, team.address)
		reader := newUser(t)
		reader.run(0, "team", "pull", team.address)
		for _, asker := range []*user{u, reader} {
			for _, question := range [][]string{{"consumers", "redis"}, {"check", "--offline"}, {"impact", module.Dir}} {
				asker.says(asker.run(2, question...), "acme/b: has been listed since", "never been fetched")
			}
			asker.says(asker.run(0, "repos"), "never been fetched")
		}
		reader.says(reader.run(0, "check", module.Dir, "--offline", "--index", team.address), "never been fetched")

		excluding := newUser(t)
		excluding.run(0, "team", "pull", team.address)
		excluding.configure(`{"exclude": {"repositories": ["acme/b"]}}`)
		excluding.hasRedis("acme/a=1 acme/c=1")

		forge.Fault(refusing("/acme/c.git"))
		u.withClock(0).nightly(2, team.address)
		reader.run(0, "team", "pull", team.address)
		reader.says(reader.run(0, "consumers", "redis"), "acme/c: could not be fetched since", "!never been")
		forge.Fault(nil)
		u.withClock(0).nightly(0, team.address)
		reader.run(0, "team", "pull", team.address)
		reader.says(reader.run(0, "consumers", "redis"), "!fetched")
	})
}

func TestWhatARunDidNotReachIsAGapUntilItIsRead(t *testing.T) {
	forge, u := organisation(t)
	forge.Fault(onPage("2", answering(401, "", nil)))
	u.run(2, "index", "--github", "acme", "--limit", "1")
	u.says(u.run(0, "consumers", "redis"), "acme/b: was left out by --limit", "was listed only in part")
	forge.Fault(nil)
	for i := range 6 {
		forge.Add(fmt.Sprint("acme/more-", i), nil)
	}
	u.run(0, "index", "--github", "acme", "--limit", "1")
	u.says(u.run(0, "consumers", "redis"), "acme/b and 7 others were left out", "!only in part")
	u.run(0, "index", "--github", "acme")
	u.says(u.run(0, "consumers", "redis"), "!Not examined")
}

func TestAListingWithoutATokenIsAGapUntilOneHasIt(t *testing.T) {
	_, u := organisation(t)
	for _, step := range [][2]string{{"", "only public"}, {forgetest.Token, "!only public"}, {"", "!only public"}} {
		u.vars = append(u.vars, "GITHUB_TOKEN="+step[0])
		u.run(0, "index", "--github", "acme")
		u.says(u.run(0, "consumers", "redis"), step[1])
	}
}

func TestASubmoduleIsNamedWithoutACheckout(t *testing.T) {
	forge, u := organisation(t)
	project := forge.Projects[0]
	project.Run("update-index", "--add", "--cacheinfo", "160000,"+project.Run("rev-parse", "HEAD")+",libs/core")
	project.Run("commit", "--message=submodule")
	u.says(u.run(0, "index", project.URL), "libs/core", "submodule")

	pusher, reader, team := newUser(t), newUser(t), filepath.Join(u.home, "team.db")
	pusher.run(0, "index", forge.Clone(project).Dir)
	pusher.run(0, "team", "push", team)
	reader.run(0, "team", "pull", team)
	reader.says(reader.run(0, "repos"), "libs/core", "submodule")
}

func TestAnOldCheckoutIsAGapUntilItCatchesUp(t *testing.T) {
	forge, nightly := organisation(t)
	team, source := filepath.Join(nightly.home, "team.db"), forge.Projects[0]
	for _, order := range []string{"index pull", "pull index", "index forge"} {
		old := forge.Clone(source)
		source.Commit(redis(strings.ReplaceAll(order, " ", "-")))
		nightly.nightly(0, team)
		u := nightly.withClock(0)
		steps := map[string][]string{"index": {"index", old.Dir}, "pull": {"team", "pull", team}, "forge": {"index", "--github", "acme"}}
		for step := range strings.FieldsSeq(order) {
			u.run(0, steps[step]...)
		}
		u.says(u.run(2, "consumers", "redis"), "acme/a: your checkout lacks docker_image pins")
		u.says(u.run(0, "consumers", "lodash", "--type", "npm_package"), "!your checkout")
		old.Run("pull")
		u.run(0, "resolve")
		u.says(u.run(0, "consumers", "redis"), "!Not examined")

		source.Commit(map[string]string{"README.md": order})
		nightly.nightly(0, team)
		u.run(0, "team", "pull", team)
		u.says(u.run(0, "consumers", "redis"), "!Not examined")
	}
}

func TestAnEditedOrVanishedCheckoutIsAGap(t *testing.T) {
	forge, u := organisation(t)
	clone := forge.Clone(forge.Projects[0])
	after := func(step func(), want string) {
		t.Helper()
		step()
		u.run(0, "index", clone.Dir)
		u.says(u.run(0, "consumers", "redis"), want)
	}
	const edited = "acme/a: was read with uncommitted, unpushed"
	after(func() {
		clone.Write(map[string]string{"Dockerfile": "FROM redis:1\r\n", "new/Dockerfile": "FROM redis:2\n"})
	}, "!"+edited)
	after(func() { clone.Write(redis("2")) }, edited)
	after(func() { clone.Commit(nil) }, edited)
	after(func() { clone.Run("update-ref", "refs/remotes/origin/main", "HEAD") }, "!"+edited)
	after(func() { clone.Run("rm", "Dockerfile") }, edited)
	u.must(os.RemoveAll(clone.Dir))
	u.says(u.run(0, "check", "--offline"), clone.Dir+" is gone")
}

func TestExclusionsLeaveTheTeamOnlyWhenAskedTo(t *testing.T) {
	forge, u := organisation(t)
	team := filepath.Join(u.home, "team.db")
	u.withClock(0).nightly(0, team)
	forge.Projects[0].Commit(map[string]string{"README.md": "a"})
	forge.Change(forge.Projects[1], forgetest.Archive)
	u.configure(`{"exclude": {"artifacts": ["redis"]}}`)
	u.run(0, "index", "--github", "acme")
	u.says(u.run(0, "team", "push", team), "--apply-exclusions")
	u.says(teamHas(t, team, allOnOne), "!exclusions")
	u.run(0, "team", "push", team, "--apply-exclusions")
	u.says(teamHas(t, team, "acme/b=1"), "acme/a", "was read with exclusions other than yours")
	u.withClock(0).nightly(0, team)
	u.says(teamHas(t, team, allOnOne), "!exclusions")
}
