package pipeline

import (
	"context"
	"fmt"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/report"
)

// loadBases reads each repository as it was where its change left ref.
func (e Env) loadBases(ctx context.Context, subjects []subject, ref string) ([]subject, error) {
	name := func(s subject) string { return s.Repository }
	return eachRepository(ctx, e, subjects, name, func(head subject) (subject, error) {
		checkout, ok := git.At(head.tree.Dir)
		if !ok {
			return subject{}, fmt.Errorf("--base needs a git repository, and %s is none", head.tree.Dir)
		}
		commit, err := checkout.Base(ctx, ref)
		if err != nil {
			return subject{}, err
		}
		e.Log.Debug("base", "repository", head.Repository, "commit", commit)
		files, err := e.filesAt(ctx, checkout, commit)
		return newSubject(dep.Repository{Name: head.Repository, Files: files}, head.tree), err
	})
}

func (e Env) filesAt(ctx context.Context, checkout git.Checkout, commit string) ([]dep.File, error) {
	snapshot, err := checkout.Snapshot(ctx, commit)
	if err != nil {
		return nil, err
	}
	loader := e.loader()
	files := loader.Files(snapshot, loader.Select(snapshot.Paths()), nil, nil).Read
	return files, snapshot.Close()
}

// subtract keeps the findings that a change adds. One that moved to another file or
// version is not added, but a second copy is, and so is one that became more certain.
func subtract(head, base []report.Finding) []report.Finding {
	sameKey := func(h, b report.Finding) bool { return h.Key == b.Key }
	existing := map[kin][]report.Finding{}
	for _, finding := range base {
		existing[kinOf(finding)] = append(existing[kinOf(finding)], finding)
	}
	for _, isSame := range []func(h, b report.Finding) bool{sameKey, sameFlaw} {
		head = slices.DeleteFunc(slices.Clone(head), func(h report.Finding) bool {
			earlier := existing[kinOf(h)]
			i := slices.IndexFunc(earlier, func(b report.Finding) bool { return b.Certainty >= h.Certainty && isSame(h, b) })
			if i >= 0 {
				existing[kinOf(h)] = slices.Delete(earlier, i, i+1)
			}
			return i >= 0
		})
	}
	return head
}

// kin is what a finding keeps when its pin moves.
type kin struct {
	repository string
	rule       report.RuleID
	artifact   dep.Artifact
}

func kinOf(finding report.Finding) kin {
	return kin{finding.At.Repository, finding.Rule, artifactOf(finding)}
}

// sameFlaw reports whether every record that matches now matched before.
func sameFlaw(head, base report.Finding) bool {
	now, _ := head.Detail.(report.Vulnerability)
	before, _ := base.Detail.(report.Vulnerability)
	return !slices.ContainsFunc(now.Records, func(id string) bool { return !slices.Contains(before.Records, id) })
}

func artifactOf(finding report.Finding) dep.Artifact {
	artifact := finding.Artifact()
	return dep.Artifact{Type: dep.Type(artifact.Type), Name: artifact.Name}.Canonical()
}
