package evaluate_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/stages/deps/evaluate"
	"github.com/blastradius/blastradius/stages/deps/fetch"
)

// TestRealLockfiles holds real records against the packages of real lockfiles, with osv-scanner's rows as the answer.
func TestRealLockfiles(t *testing.T) {
	const data = "../../../../shared/data"
	lockfiles := os.DirFS(data + "/lockfiles")
	lists, _ := fs.Glob(lockfiles, "*/packages.tsv")
	if len(lists) == 0 || testing.Short() {
		t.Skip("needs the shared data, and some seconds")
	}
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "index.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := fetch.Import(t.Context(), db, os.DirFS(data+"/osv")); err != nil {
		t.Fatal(err)
	}
	for _, list := range lists {
		t.Run(filepath.Dir(list), func(t *testing.T) {
			got := matchingRows(t, db, lockedIn(t, rows(t, lockfiles, list)))
			if diff := cmp.Diff(rows(t, lockfiles, filepath.Dir(list)+"/expected.tsv"), got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func rows(t *testing.T, files fs.FS, path string) []string {
	content, err := fs.ReadFile(files, path)
	if err != nil {
		t.Fatal(err)
	}
	return slices.Sorted(strings.FieldsFuncSeq(string(content), func(r rune) bool { return r == '\n' }))
}

// lockedIn leaves out what is no dependency: workspaces, and the package that osv-scanner makes of go.mod's `go` line.
func lockedIn(t *testing.T, rows []string) []dep.Reference {
	var refs []dep.Reference
	for _, row := range rows {
		fields := strings.Split(row, "\t")
		types, err := ecosystem.ParseCovered(fields[:1])
		if err != nil {
			t.Fatal(err)
		}
		if fields[1] != "stdlib" && fields[2] != "0.0.0-use.local" {
			refs = append(refs, dep.Reference{Artifact: dep.Artifact{Type: types[0], Name: fields[1]}, Resolved: fields[2]})
		}
	}
	return refs
}

func matchingRows(t *testing.T, db *store.Store, refs []dep.Reference) []string {
	known, err := fetch.Advisories(t.Context(), db, fetch.Request{}, slices.Values(refs))
	if err != nil {
		t.Fatal(err)
	}
	var rows []string
	for _, finding := range evaluate.New(known.ByArtifact, nil).Advisories(inventory(refs...), evaluate.AllPaths) {
		flaw := finding.Detail.(report.Vulnerability)
		for _, id := range flaw.Records {
			rows = append(rows, strings.Join([]string{ecosystem.Type(flaw.Artifact.Type).OSV(), flaw.Artifact.Name, flaw.Artifact.Version, id}, "\t"))
		}
		checkUpgrade(t, known, flaw)
	}
	slices.Sort(rows)
	return rows
}

// checkUpgrade takes the advice, and looks again.
func checkUpgrade(t *testing.T, known fetch.Result, flaw report.Vulnerability) {
	at := func(version string) []report.Finding {
		ref := dep.Reference{Artifact: dep.Artifact{Type: ecosystem.Type(flaw.Artifact.Type), Name: flaw.Artifact.Name}, Resolved: version}
		return evaluate.New(known.ByArtifact, nil).Advisories(inventory(ref), evaluate.AllPaths)
	}
	if flaw.Upgrade != "" && flaw.ClearsAll != (len(at(flaw.Upgrade)) == 0) {
		t.Errorf("%v: the upgrade to %s leaves %v", flaw.Artifact, flaw.Upgrade, at(flaw.Upgrade))
	}
	same := func(f report.Finding) bool { return slices.Contains(f.Detail.(report.Vulnerability).Names(), flaw.ID) }
	if flaw.FixedIn != "" && slices.ContainsFunc(at(flaw.FixedIn), same) {
		t.Errorf("%v: %s is not fixed in %s", flaw.Artifact, flaw.ID, flaw.FixedIn)
	}
}
