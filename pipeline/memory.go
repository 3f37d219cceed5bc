package pipeline

import (
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/stages/deps/evaluate"
	"github.com/blastradius/blastradius/stages/deps/fetch"
)

// Memory is what one check of the index leaves for the next. The zero value is ready to use.
type Memory struct {
	// since is the last whole evaluation. One a day picks up what no revision shows, such as a name that became private.
	since      time.Time
	advisories map[dep.Artifact][]advisory.Advisory
	kept       map[int64]outcome
}

// outcomes evaluates the repositories that changed, and those that carry what a new or changed advisory names.
func (m *Memory) outcomes(ctx context.Context, e Env, repos []store.Repository, evaluator *evaluate.Evaluator, known fetch.Result,
	evaluateEach func([]store.Repository) ([]outcome, error),
) ([]outcome, error) {
	if m == nil {
		return evaluateEach(repos)
	}
	if e.Now.Sub(m.since) > 24*time.Hour {
		*m = Memory{since: e.Now, advisories: known.ByArtifact}
	}
	changed := changedAdvisories(m.advisories, known.ByArtifact)
	exposed, err := e.exposed(ctx, changed, evaluator, func(report.Vulnerability) bool { return true })
	if err != nil {
		return nil, err
	}
	due := slices.DeleteFunc(slices.Clone(repos), func(repo store.Repository) bool {
		_, isExposed := slices.BinarySearch(exposed, repo.ID)
		was := m.kept[repo.ID]
		return !isExposed && was.Label == repo.Label && was.Revision == repo.Revision &&
			!slices.ContainsFunc(was.findings, func(f report.Finding) bool { return slices.Contains(changed, artifactOf(f)) })
	})
	e.Log.Debug("evaluating", "changed_packages", len(changed), "repositories", len(due))
	fresh, err := evaluateEach(due)
	if err != nil {
		return nil, err
	}
	return m.keep(repos, fresh, known), nil
}

func (m *Memory) keep(repos []store.Repository, fresh []outcome, known fetch.Result) []outcome {
	kept, all := map[int64]outcome{}, make([]outcome, len(repos))
	for _, o := range fresh {
		kept[o.ID] = o
	}
	for i, repo := range repos {
		if _, isFresh := kept[repo.ID]; !isFresh {
			kept[repo.ID] = m.kept[repo.ID]
		}
		all[i] = kept[repo.ID]
	}
	m.kept, m.advisories = kept, known.ByArtifact
	return all
}

func changedAdvisories(before, after map[dep.Artifact][]advisory.Advisory) []dep.Artifact {
	var changed []dep.Artifact
	for artifact := range before {
		if after[artifact] == nil {
			changed = append(changed, artifact)
		}
	}
	for artifact, advisories := range after {
		if !reflect.DeepEqual(before[artifact], advisories) {
			changed = append(changed, artifact)
		}
	}
	return changed
}
