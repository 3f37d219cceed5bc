package fetch_test

import (
	"context"
	"net/http"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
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
	refs := append(npm("a", "b"), dep.Reference{Artifact: dep.Artifact{Type: ecosystem.GoModule, Name: "c"}})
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

func TestListedRecordAboutNothingIsNeverCachedAsClean(t *testing.T) {
	w := newWorld(t, record("A", 1, "a"))
	w.expect(w.online(1), npm("a"), "a:A")
	w.server.Put(record("A", 2, "a", "b"))
	request := w.online(3)
	request.Source = withHollowRecords{w.client}
	w.expect(request, npm("a", "b"), "a:A", "!no answer for 2 packages")
	w.expect(offline(3), npm("a", "b"), "a:A", "!covers 1 package (b)")
}

type withHollowRecords struct{ fetch.Source }

func (withHollowRecords) Record(_ context.Context, id string) (advisory.Record, error) {
	return advisory.Record{Stamp: advisory.Stamp{ID: id, Modified: day(2)}}, nil
}

func privacy(kind fetch.Privacy, names ...string) func(dep.Reference) fetch.Privacy {
	return func(ref dep.Reference) fetch.Privacy {
		if slices.Contains(names, ref.Name) {
			return kind
		}
		return fetch.Public
	}
}

func TestNamesKeptBackAreListedByScope(t *testing.T) {
	w := newWorld(t)
	request := w.online(1)
	names := []string{"@a/one", "@a/two", "@b/one", "@c/one", "@d/one", "@d/two"}
	request.Privacy, request.UseBulk = privacy(fetch.Private, names...), true
	w.expect(request, npm(names...), "", "@a/* (2 packages), @b/one, @c/one, @d/* (2 packages), being private or from outside the public registry: "+
		"run `blastradius advisories sync npm`")
	w.expectRequests()
}

func TestANameClaimedElsewhereNeedsBulkData(t *testing.T) {
	w := newWorld(t, record("A", 1, "a"))
	request := w.online(1)
	request.Privacy = privacy(fetch.ClaimedElsewhere, "a")
	w.expect(request, npm("a"), "", "!not asked about a, which another folder")

	request.UseBulk = true
	w.server.Fail(http.StatusForbidden)
	w.expect(request, npm("a"), "", "!not asked about a", "could not be downloaded")
	w.expect(request, npm("a"), "a:A")
	w.expect(request, npm("a"), "a:A")
	w.expectRequests("/bulk/npm/all.zip", "/bulk/npm/all.zip")
}

func TestAPackageOfANamedIndexIsMatchedWithoutBeingSent(t *testing.T) {
	w := newWorld(t, osvtest.Record("A", day(1), "PyPI", "2", "torch"))
	request := w.online(1)
	request.UseBulk = true
	w.expect(request, []dep.Reference{{Artifact: dep.Artifact{Type: ecosystem.PythonPackage, Name: "torch"}, Origin: dep.PrivateRegistry}}, "torch:A")
	w.expectAsked()
}

func TestGoRecordsUnderAnImportPathReachTheModule(t *testing.T) {
	w := newWorld(t)
	filed := func(id, name string) string { return osvtest.Record(id, day(1), "Go", "2.0.0", "x.example/"+name) }
	w.mustImport(fstest.MapFS{"Go/all.zip": {Data: osvtest.Archive(
		filed("PACKAGE", "m/pkg/cpio"), filed("MAJOR", "m/v2/pkg"), filed("SIBLING", "m-other"), filed("GO-1", "m/nested"), filed("NESTED", "m/nested/pkg"),
	)}}, fetch.Loaded{Ecosystem: "Go", Records: 5, AsOf: day(1)})
	w.expect(offline(1), []dep.Reference{{Artifact: dep.Artifact{Type: ecosystem.GoModule, Name: "x.example/m"}}}, "x.example/m:PACKAGE")
}

func TestPrivateNamesAreNeverSent(t *testing.T) {
	w := newWorld(t, record("A", 1, "secret"))
	refs := slices.Concat(npm("git", "url", "registry", "secret", "public"), []dep.Reference{
		{Artifact: dep.Artifact{Type: ecosystem.GitHubAction, Name: "forge.example/o/r"}, Origin: dep.Git},
		{Artifact: dep.Artifact{Type: ecosystem.DockerImage, Name: "redis"}},
	})
	refs[0].Origin, refs[1].Origin, refs[2].Origin = dep.Git, dep.URL, dep.PrivateRegistry
	request := w.online(1)
	request.Privacy = privacy(fetch.Private, "secret")
	w.expect(request, refs, "", "not asked about git, registry, secret, url, being", "advisories sync 'GitHub Actions'")
	w.expectAsked("npm:public")

	w.mustSync(1, 1)
	request.Refresh = true
	w.expect(request, refs[:5], "secret:A")
	w.expectAsked("npm:public")
}

func TestARecordIsFoundByAnAliasThatHasNoRecordOfItsOwn(t *testing.T) {
	w := newWorld(t, `{"aliases": ["CVE-1"],`+record("A", 1, "a")[1:])
	if err := fetch.Record(t.Context(), w.db, w.client, "CVE-1"); err != nil {
		t.Fatal(err)
	}
	w.expect(offline(1), npm("a"), "a:A", "!covers 1 package")
}

func TestSpellings(t *testing.T) {
	w := newWorld(t, osvtest.Record("CASE", day(1), "GitHub Actions", "2", "Own/Repo"),
		osvtest.Record("PATH", day(1), "GitHub Actions", "2", "own/repo/sub"), osvtest.Record("PY", day(1), "PyPI", "2", "Zope.Interface"))
	action := dep.Reference{Artifact: dep.Artifact{Type: ecosystem.GitHubAction, Name: "Own/Repo"}, Origin: dep.Git, Subpath: "Sub"}
	python := dep.Reference{Artifact: dep.Artifact{Type: ecosystem.PythonPackage, Name: "zope_Interface"}}
	w.expect(w.online(1), []dep.Reference{action, python}, "own/repo:CASE own/repo:PATH zope-interface:PY", "looked up by name")
	w.expectAsked("GitHub Actions:Own/Repo", "GitHub Actions:Own/Repo/Sub", "GitHub Actions:own/repo", "GitHub Actions:own/repo/sub", "PyPI:zope-interface")

	action.Subpath = "other"
	w.expect(offline(1), []dep.Reference{action}, "own/repo:CASE own/repo:PATH", "!covers 1 package", "looked up by name")
	action.Name = "own/repo" // An answer for other spellings does not drop what these found.
	w.expect(w.online(3), []dep.Reference{action}, "own/repo:CASE own/repo:PATH", "looked up by name")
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
