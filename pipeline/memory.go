package pipeline

import (
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/pipeline/index"
	"github.com/blastradius/blastradius/stages/deps/evaluate"
	"github.com/blastradius/blastradius/stages/deps/fetch"
)

// Memory is what one check of the index leaves for the next. The zero value is ready to use.
type Memory struct {
	// since is the last whole evaluation. One a day picks up what no revision shows, such as a name that became private.
	since      time.Time
	advisories map[dep.Artifact][]advisory.Advisory
	kept       map[int64]remembered
	// images is what was known of them.
	images evaluate.Images
}

// remembered is a repository's outcome, and its row at that time.
type remembered struct {
	outcome
	row store.Repository
}

// recall gives a lookup of the outcomes that still hold: the repository has not changed, and no new or changed advisory names what it has.
func (m *Memory) recall(ctx context.Context, indexed index.Index, evaluator *evaluate.Evaluator, known fetch.Result) (func(store.Repository) (outcome, bool), error) {
	if m == nil {
		return func(store.Repository) (outcome, bool) { return outcome{}, false }, nil
	}
	if indexed.Now.Sub(m.since) > 24*time.Hour {
		*m = Memory{since: indexed.Now, advisories: known.ByArtifact}
	}
	changed := changedAdvisories(m.advisories, known.ByArtifact)
	// The index does not say which repositories have an image's package, so any news about images is for all that name one.
	images := evaluator.Images
	images.Now = time.Time{}
	hasImageNews := !reflect.DeepEqual(m.images, images) || slices.ContainsFunc(dep.TypesOf(changed), ecosystem.Type.IsOfImages)
	m.images = images
	reached, err := exposed(ctx, indexed.Store, changed, evaluator, func(*report.Flaw) bool { return true })
	isChanged := func(f report.Finding) bool { return slices.Contains(changed, dep.ArtifactOf(f)) }
	return func(repo store.Repository) (outcome, bool) {
		was := m.kept[repo.ID]
		_, isReached := slices.BinarySearch(reached, repo.ID)
		isSame := was.row.Label == repo.Label && was.row.Revision == repo.Revision
		isOutdatedByImages := hasImageNews && was.pins[ecosystem.DockerImage] > 0
		return was.outcome, isSame && !isReached && !isOutdatedByImages && !slices.ContainsFunc(was.findings, isChanged)
	}, err
}

func (m *Memory) keep(candidates []candidate, outcomes []outcome, known fetch.Result) {
	if m == nil {
		return
	}
	m.kept, m.advisories = make(map[int64]remembered, len(candidates)), known.ByArtifact
	for i, repo := range candidates {
		m.kept[repo.indexed.ID] = remembered{outcomes[i], repo.indexed}
	}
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
