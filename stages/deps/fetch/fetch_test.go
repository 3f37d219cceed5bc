package fetch_test

import (
	"context"
	"net/http"
	"slices"
	"testing"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/remote/osv/osvtest"
	"github.com/blastradius/blastradius/stages/deps/fetch"
)

const batch = "/v1/querybatch"

func TestAnswersAreCached(t *testing.T) {
	w := newWorld(t, record("A", 1, "a", "b"), record("B", 1, "b"), record("OTHER", 1, "z"))
	refs := npm("a", "b", "clean", "a")
	if result := w.expect(w.online(2), refs, "a:A b:A b:B"); result.Records != 2 || !result.AsOf.Equal(day(2)) {
		t.Errorf("%d records as of %v", result.Records, result.AsOf)
	}
	w.expectRequests(batch, "/v1/vulns/A", "/v1/vulns/B")

	w.expect(w.online(3), refs, "a:A b:A b:B")
	w.expect(offline(9), refs, "a:A b:A b:B")
	w.expectRequests()

	w.server.Put(record("B", 3, "b", "clean"))
	w.expect(w.online(4), refs, "a:A b:A b:B clean:B")
	w.expectRequests(batch, "/v1/vulns/B")

	refresh := w.online(4)
	refresh.Refresh = true
	w.expect(refresh, refs, "a:A b:A b:B clean:B")
	w.expectRequests(batch)
}

func TestAnswerFromTheFutureIsNotFresh(t *testing.T) {
	w := newWorld(t)
	w.expect(w.online(20), npm("a"), "")
	w.server.Put(record("A", 2, "a"))
	w.expect(w.online(3), npm("a"), "a:A")
}

func TestUnlistedRecordsGo(t *testing.T) {
	w := newWorld(t, record("KEPT", 1, "a"), record("WITHDRAWN", 1, "a"), record("MOVED", 1, "a"), record("REMOVED", 1, "a"))
	w.expect(w.online(1), npm("a"), "a:KEPT a:MOVED a:REMOVED a:WITHDRAWN")
	w.server.Put(osvtest.Withdrawn(record("WITHDRAWN", 2, "a")), record("MOVED", 2, "b"))
	w.server.Remove("REMOVED")
	w.expect(w.online(3), npm("a"), "a:KEPT")
}

func TestNameNeverLookedUpIsAGap(t *testing.T) {
	w := newWorld(t, record("A", 1, "a", "b"))
	w.expect(w.online(1), npm("a"), "a:A")
	w.expect(offline(1), npm("e", "a", "b", "c", "d", "f"), "a:A b:A", "!covers 5 packages (b, c, d and 2 more)")
	w.expect(offline(9), npm("a"), "a:A", "npm is up to 8 days old")
}

func TestFailureIsAGapBesideWhatIsKnown(t *testing.T) {
	w := newWorld(t, record("A", 1, "a"), record("B", 1, "b"))
	w.expect(w.online(1), npm("a"), "a:A")
	refs := append(npm("a", "b"), dep.Reference{Artifact: dep.Artifact{Type: dep.GoModule, Name: "c"}})
	w.server.Fail(http.StatusForbidden)
	w.expect(w.online(3), refs, "a:A", "!no answer for 3 packages (a, b, c)")

	w.server.Fail(osvtest.None, http.StatusForbidden)
	w.expect(w.online(3), npm("a", "b"), "a:A", "!no answer for 1 package (b)")
	w.expect(offline(3), npm("a", "b"), "a:A", "!covers 1 package (b)")
	w.expect(w.online(3), npm("a", "b"), "a:A b:B")
}

func TestNoNetworkIsAGap(t *testing.T) {
	w := newWorld(t)
	w.server.Close()
	w.expect(w.online(1), npm("a"), "", "!no answer for 1 package (a)")
}

type withoutRecords struct{ fetch.Source }

func (withoutRecords) Record(context.Context, string) (advisory.Record, error) {
	return advisory.Record{}, advisory.ErrNotFound
}

func TestListedRecordThatIsMissingIsAGap(t *testing.T) {
	w := newWorld(t, record("A", 1, "a"))
	w.expect(w.online(1), npm("a"), "a:A")
	w.server.Put(record("A", 2, "a"))
	request := w.online(3)
	request.Source = withoutRecords{w.client}
	w.expect(request, npm("a"), "a:A", "!it lists A, but has no such record")
}

func TestPrivateNamesAreNeverSent(t *testing.T) {
	w := newWorld(t, record("A", 1, "secret"))
	refs := slices.Concat(npm("git", "url", "registry", "secret", "public"), []dep.Reference{
		{Artifact: dep.Artifact{Type: dep.GitHubAction, Name: "forge.example/o/r"}, Origin: dep.Git},
		{Artifact: dep.Artifact{Type: dep.DockerImage, Name: "redis"}},
	})
	refs[0].Origin, refs[1].Origin, refs[2].Origin = dep.Git, dep.URL, dep.PrivateRegistry
	request := w.online(1)
	request.Private = func(ref dep.Reference) bool { return ref.Name == "secret" }
	w.expect(request, refs, "", "not asked about 5 packages")
	w.expectAsked("npm:public")

	w.mustSync(1, 1)
	request.Refresh = true
	w.expect(request, refs[:5], "secret:A")
	w.expectAsked("npm:public")
}

func TestSpellings(t *testing.T) {
	w := newWorld(t, osvtest.Record("CASE", day(1), "GitHub Actions", "2", "Own/Repo"),
		osvtest.Record("PATH", day(1), "GitHub Actions", "2", "own/repo/sub"), osvtest.Record("PY", day(1), "PyPI", "2", "Zope.Interface"))
	action := dep.Reference{Artifact: dep.Artifact{Type: dep.GitHubAction, Name: "Own/Repo"}, Origin: dep.Git, Subpath: "Sub"}
	python := dep.Reference{Artifact: dep.Artifact{Type: dep.PythonPackage, Name: "zope_Interface"}}
	w.expect(w.online(1), []dep.Reference{action, python}, "own/repo:CASE own/repo:PATH zope-interface:PY")
	w.expectAsked("GitHub Actions:Own/Repo", "GitHub Actions:Own/Repo/Sub", "GitHub Actions:own/repo", "GitHub Actions:own/repo/sub", "PyPI:zope-interface")

	action.Subpath = "other"
	w.expect(offline(1), []dep.Reference{action}, "own/repo:CASE own/repo:PATH", "!covers 1 package")
	action.Name = "own/repo" // An answer for other spellings does not drop what these found.
	w.expect(w.online(3), []dep.Reference{action}, "own/repo:CASE own/repo:PATH")
}

func TestForgottenNameIsFetchedAgain(t *testing.T) {
	w := newWorld(t, record("A", 1, "a", "b"))
	w.expect(w.online(1), npm("a", "b"), "a:A b:A")
	if err := w.db.ForgetLookups(t.Context(), func(a dep.Artifact) bool { return a.Name == "a" }); err != nil {
		t.Fatal(err)
	}
	w.expect(offline(1), npm("a", "b"), "b:A", "!covers 1 package (a)")
	w.expect(w.online(1), npm("a", "b"), "a:A b:A")
}
