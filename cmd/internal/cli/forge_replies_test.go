package cli

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/blastradius/blastradius/internal/remote/forge/forgetest"
)

func TestARedirectWithinTheForgeIsFollowedWithTheToken(t *testing.T) {
	forge, u := organisation(t)
	forge.Change(forge.Projects[0], forgetest.Hide)
	forge.Fault(func(w http.ResponseWriter, r *http.Request) bool {
		rest, bare := strings.CutPrefix(r.RequestURI, "/acme/a/")
		if bare {
			http.Redirect(w, r, "/acme/a.git/"+rest, http.StatusMovedPermanently)
		}
		return bare
	})
	u.did(0, "acme/a=added", "index", forge.URL+"/acme/a")
	u.did(0, "acme/a=unchanged", "index", forge.URL+"/acme/a")
	u.hasRedis("acme/a=1")
}

func TestGitLabProjectsWithNoCodeToReadAreSkipped(t *testing.T) {
	forge, u := organisation(t)
	var projects []string
	for i, state := range []string{`"marked_for_deletion_on": null`, `"marked_for_deletion_on": "2026-01-02"`, `"repository_access_level": "disabled"`} {
		projects = append(projects, fmt.Sprintf(`{"path_with_namespace": %q, "http_url_to_repo": %q, %s}`, forge.Projects[i].Name, forge.Projects[i].URL, state))
	}
	forge.Fault(func(w http.ResponseWriter, r *http.Request) bool {
		isListing := strings.HasSuffix(r.URL.Path, "/projects")
		if isListing {
			fmt.Fprintf(w, "[%s]", strings.Join(projects, ","))
		}
		return isListing
	})
	u.did(0, "acme/a=added", "index", "--gitlab", forge.URL+"/acme", "--archived")
}

func TestARebuildThatCannotStartLeavesTheIndex(t *testing.T) {
	forge, u := organisation(t)
	u.did(0, allAdded, "index", "--github", "acme")
	for _, mistake := range [][]string{{"absent"}, {".", "--format", "nope"}, {"--github", "misspelt"}, {forge.URL + "/acme/absent.git"}} {
		u.run(2, append([]string{"index", "--rebuild"}, mistake...)...)
		u.hasRedis(allOnOne)
	}
}

func TestABloblessCloneIsNamedAsTheCause(t *testing.T) {
	forge, u := organisation(t)
	source := forge.Projects[0]
	source.Commit(redis("2"))
	for _, filter := range []string{"blob:none", "tree:0"} {
		clone := t.TempDir()
		source.Run("clone", "--filter="+filter, source.URL, clone)
		u.says(u.run(2, "impact", clone, "--base", "HEAD~"), "is a partial clone", "without --filter")
		u.says(u.run(2, "check", clone, "--offline", "--base", "HEAD~"), "is a partial clone", "without --filter")
	}
}
