package cli

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/blastradius/blastradius/internal/remote/forge/forgetest"
)

// organisation hosts acme/a, acme/b and acme/c on two pages, and gives a user whose token is good for it.
func organisation(t *testing.T) (*forgetest.Server, *user) {
	t.Parallel()
	forge := forgetest.New(t)
	for _, name := range []string{"a", "b", "c"} {
		forge.Add("acme/"+name, redis("1"))
	}
	return forge, newUser(t, "GITHUB_API_URL="+forge.URL+"/api/v3", "GITHUB_TOKEN="+forgetest.Token, "GITLAB_TOKEN="+forgetest.Token)
}

const (
	allAdded     = "acme/a=added acme/b=added acme/c=added"
	allUnchanged = "acme/a=unchanged acme/b=unchanged acme/c=unchanged"
	allOnOne     = "acme/a=1 acme/b=1 acme/c=1"
)

func missingToday() string { return "missing since " + time.Now().UTC().Format(time.DateOnly) }

func TestAnOrganisationIsFollowedAsItChanges(t *testing.T) {
	forge, u := organisation(t)
	forge.Change(forge.Projects[0], forgetest.Hide)
	forge.Change(forge.Add("acme/old", redis("0")), forgetest.Archive)
	forge.Change(forge.Add("acme/fork", redis("0")), forgetest.MarkFork)
	forge.Add("acme/empty", nil)
	forge.Add("other/x", redis("0"))
	u.did(0, "acme/a=would be added acme/b=would be added", "index", "--github", "acme", "--dry-run", "--limit", "2")
	u.says(forge.Requests(), "!.git/")
	u.did(0, allAdded+" acme/empty=skipped: it has no commits", "index", "--github", "acme")
	u.hasRedis(allOnOne)

	forge.Delete("acme/empty")
	forge.Projects[1].Commit(redis("2"))
	forge.Requests()
	u.did(0, "acme/a=unchanged acme/b=updated acme/c=unchanged", "index", "--github", "acme")
	if requests := forge.Requests(); strings.Count(requests, "GET /acme/a.git") != 1 || strings.Count(requests, "GET /acme/b.git") != 3 {
		t.Errorf("want one look at a head that has not moved, and a clone and one download of the other:\n%s", requests)
	}

	forge.Change(forge.Projects[0], forgetest.Archive)
	forge.Delete("acme/c")
	forge.Add("acme/d", redis("3"))
	u.did(0, "acme/a="+missingToday()+" acme/b=unchanged acme/c="+missingToday()+" acme/d=added", "index", "--github", "acme")
	u.run(0, "forget", "acme/c")
	u.run(0, "index", "--github", "acme", "--archived", "--forks")
	u.hasRedis("acme/a=1 acme/b=2 acme/d=3 acme/fork=0 acme/old=0")
	if left, _ := filepath.Glob(filepath.Join(u.home, "blastradius-clone-*")); len(left) > 0 {
		t.Errorf("clones were left: %v", left)
	}
}

func TestAGitLabGroupTakesInItsSubgroups(t *testing.T) {
	forge, u := organisation(t)
	forge.Change(forge.Add("acme/team/deep/d", redis("2")), forgetest.Hide)
	forge.Change(forge.Add("acme/team/fork", redis("0")), forgetest.MarkFork)
	u.did(0, "acme/team/deep/d=added", "index", "--gitlab", forge.URL+"/acme/team")
	u.vars = append(u.vars, "GITLAB_HOST="+forge.URL)
	u.did(0, allAdded+" acme/team/deep/d=unchanged", "index", "--gitlab", "acme")
	forge.Delete("acme/team/deep/d")
	u.did(0, allUnchanged+" acme/team/deep/d="+missingToday(), "index", "--gitlab", "acme")
	u.says(u.run(2, "index", "--gitlab", "misspelt"), "it was not found", "GITLAB_TOKEN")
}

func TestARemoteGivesWhatItsCheckoutGives(t *testing.T) {
	forge, u := organisation(t)
	files := map[string]string{
		"compose.yaml": "services:\n  db:\n    image: postgres:${TAG}\n", ".env": "TAG=16\n", "node_modules/x/package.json": `{"dependencies": {"x": "1"}}`,
		"base/Dockerfile": "FROM node:20\n", ".gitattributes": "* filter=trap\n", "film.bin": "never downloaded",
	}
	for _, filtering := range []string{"true", "false"} {
		project := forge.Add("acme/filter-"+filtering, files)
		project.Run("config", "uploadpack.allowFilter", filtering)
		u.must(os.Symlink("base/Dockerfile", filepath.Join(project.Dir, "Dockerfile")))
		project.Commit(nil)
		if filtering == "true" {
			// Without its object the server cannot send it, so taking more than the manifests fails.
			id := project.Run("rev-parse", "HEAD:film.bin")
			u.must(os.Remove(filepath.Join(project.Dir, ".git", "objects", id[:2], id[2:])))
		}
		reader := newUser(t)
		reader.did(0, project.Name+"=added", "index", project.URL)
		got, want := reader.rows(0, "references", "file", "spec", "list", "--indexed"), u.rows(0, "references", "file", "spec", "list", project.Dir)
		if got != want || !strings.Contains(got, "Dockerfile=20 base/Dockerfile=20 compose.yaml=") {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func onPage(page string, answer func(http.ResponseWriter)) func(http.ResponseWriter, *http.Request) bool {
	return func(w http.ResponseWriter, r *http.Request) bool {
		if !strings.HasSuffix(r.URL.Path, "/repos") || r.URL.Query().Get("page") != page {
			return false
		}
		answer(w)
		return true
	}
}

func answering(status int, body string, header http.Header) func(http.ResponseWriter) {
	return func(w http.ResponseWriter) {
		maps.Copy(w.Header(), header)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func TestAFailedOrPartialListingRemovesNothing(t *testing.T) {
	forge, u := organisation(t)
	forge.Change(forge.Projects[2], forgetest.Hide)
	u.did(0, allAdded, "index", "--github", "acme")
	inAnHour := strconv.FormatInt(time.Now().Add(time.Hour).Unix(), 10)
	for _, test := range []struct {
		page   string
		answer func(http.ResponseWriter)
		status int
		says   string
	}{
		{"", answering(200, "[]", nil), 2, "a page of the listing was empty"},
		{"2", answering(200, "[]", nil), 0, "a page of the listing was empty"},
		{"2", answering(401, `{"message": "Bad credentials"}`, nil), 2, "a token that has not expired"},
		{"2", answering(404, "", nil), 2, "it was not found"},
		{"2", answering(403, "", http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {inAnHour}}), 2, "try again in 1h0m"},
		{"2", answering(200, `[{"full_name": "acme/c", "clo`, nil), 2, "is cut off"},
		{"", answering(200, "null", nil), 2, "it is null"},
		{"2", answering(200, "{}", nil), 2, "not from the forge's API"},
		{"2", answering(200, "<html>Sign in</html>", nil), 2, "not from the forge's API"},
		{"", answering(403, "", http.Header{"X-Github-Sso": {"required; url=https://forge.example/sso"}}), 2, "requires single sign-on"},
		{"", answering(200, fmt.Sprintf(`[{"full_name": "acme/a", "clone_url": %q}]`, forge.Projects[0].URL), nil), 0, "the forge still has it"},
		{"", answering(200, `[{"full_name": "acme/a", "clone_url": "ext::sh -c true"}]`, nil), 2, "no HTTP address"},
	} {
		forge.Fault(onPage(test.page, test.answer))
		u.says(u.run(test.status, "index", "--github", "acme"), test.says)
		u.hasRedis(allOnOne)
	}
	forge.Fault(nil)
	for token, says := range map[string]string{"expired": "401 Unauthorized", "": "only public repositories"} {
		u.vars = append(u.vars, "GITHUB_TOKEN="+token)
		u.says(u.run(min(len(token), 2), "index", "--github", "acme"), says)
		u.hasRedis(allOnOne)
	}
}

func TestARateLimitIsWaitedOut(t *testing.T) {
	forge, u := organisation(t)
	var limitedAt, fetches atomic.Int64
	forge.Fault(func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Query().Get("page") == "2" {
			limitedAt.CompareAndSwap(0, time.Now().UnixMilli())
			if time.Now().UnixMilli()-limitedAt.Load() < 2000 {
				if fetches.Add(1) > 1 {
					t.Error("it asked again before Retry-After had passed")
				}
				answering(403, "", http.Header{"Retry-After": {"2"}})(w)
				return true
			}
		}
		if strings.HasPrefix(r.URL.Path, "/acme/b.git") && fetches.CompareAndSwap(1, 2) {
			w.WriteHeader(http.StatusTooManyRequests)
			return true
		}
		return false
	})
	u.did(0, allAdded, "index", "--github", "acme")
}

func TestARepositoryThatFailsKeepsItsRowsAndARunResumes(t *testing.T) {
	forge, u := organisation(t)
	u.did(0, allAdded, "index", "--github", "acme")
	for _, project := range forge.Projects {
		project.Commit(redis("2"))
	}
	var visits atomic.Int64
	forge.Fault(func(w http.ResponseWriter, r *http.Request) bool {
		// The first visit asks for the head and the second clones, so this refuses the download of the manifests.
		refused := r.URL.Path == "/acme/b.git/info/refs" && visits.Add(1) > 2
		if refused {
			w.WriteHeader(http.StatusForbidden)
		}
		return refused
	})
	u.did(2, "acme/a=updated acme/b=failed acme/c=updated", "index", "--github", "acme")
	u.hasRedis("acme/a=2 acme/b=1 acme/c=2")
	forge.Fault(nil)
	u.did(0, "acme/a=unchanged acme/b=updated acme/c=unchanged", "index", "--github", "acme")
}

func TestTheTokenGoesToItsOwnHostAlone(t *testing.T) {
	forge, u := organisation(t)
	elsewhere := forgetest.New(t)
	forge.Change(forge.Projects[0], func(p *forgetest.Project) { p.URL = elsewhere.Add("acme/a", redis("1")).URL })
	elsewhere.Add("acme/b", redis("1"))
	u.did(0, allAdded, "index", "--github", "acme")
	for _, fault := range []func(http.ResponseWriter, *http.Request) bool{
		onPage("", answering(200, "[]", http.Header{"Link": {"<" + elsewhere.URL + `/api/v3/orgs/acme/repos>; rel="next"`}})),
		onPage("", answering(307, "", http.Header{"Location": {elsewhere.URL + "/api/v3/orgs/acme/repos"}})),
		func(w http.ResponseWriter, r *http.Request) bool {
			if strings.HasPrefix(r.URL.Path, "/acme/b.git") {
				http.Redirect(w, r, elsewhere.URL+r.RequestURI, http.StatusFound)
			}
			return strings.HasPrefix(r.URL.Path, "/acme/b.git")
		},
	} {
		forge.Fault(fault)
		u.says(u.run(2, "index", "--github", "acme"), "!"+forgetest.Token)
	}
	u.says(elsewhere.Requests(), "GET /acme/a.git", "!Basic", "!Bearer")

	forge.Fault(nil)
	forge.Change(forge.Projects[1], forgetest.Hide)
	other := newUser(t)
	withPassword := strings.Replace(forge.URL, "//", "//me:"+forgetest.Token+"@", 1)
	other.says(other.run(2, "index", withPassword+"/acme/b.git", withPassword+"/acme/absent.git"), "acme/absent", "!"+forgetest.Token)
	stored, err := os.ReadFile(other.state("index.db"))
	other.must(err)
	other.says(string(stored), "acme/b", "!"+forgetest.Token)
}

func TestWhatIsExcludedIsNotFetchedAndACheckoutIsKept(t *testing.T) {
	forge, u := organisation(t)
	u.configure(`{"exclude": {"repositories": ["acme/a"]}}`)
	checkout := forge.Projects[1]
	checkout.Run("remote", "add", "origin", checkout.URL)
	checkout.Write(redis("edited"))
	u.did(0, "acme/b=added acme/b=skipped: your checkout is indexed acme/c=added", "index", checkout.Dir, "--github", "acme")
	u.says(forge.Requests(), "/acme/c.git", "!/acme/a.git")
	u.hasRedis("acme/b=edited acme/c=1")
	u.says(u.run(0, "resolve"), "1 repository has no checkout")

	u.configure(`{"exclude": {"artifacts": ["redis"]}}`)
	u.hasRedis("")
	u.configure(`{}`)
	u.run(0, "index", "--github", "acme")
	u.hasRedis("acme/a=1 acme/c=1")
}
