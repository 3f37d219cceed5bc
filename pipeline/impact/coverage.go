package impact

import (
	"context"
	"errors"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/pipeline/index"
	"github.com/blastradius/blastradius/stages/diff/contract"
)

// indexGaps lists why the index may miss consumers, and sets the scope's date.
func (d *diff) indexGaps(ctx context.Context, scope *report.Scope) ([]report.Gap, error) {
	inGit := d.interfacesTouchedInGit()
	covered, err := d.Coverage(ctx, dep.TypesOf(slices.Concat(d.reached, inGit))...)
	if errors.Is(err, index.ErrEmpty) {
		return []report.Gap{d.unknownConsumers(err.Error())}, nil
	}
	if err != nil {
		return nil, err
	}
	scope.IndexedAt = covered.AsOf
	gaps := covered.Gaps()
	for i := range gaps {
		// A file that the author of the change cannot fix is listed, and does not block the change.
		gaps[i].Decisive = gaps[i].Decisive && gaps[i].At.File == "" && len(d.reached)+len(inGit) > 0
	}
	isAlone, err := d.isAloneInIndex(ctx)
	if isAlone && len(d.reached) > 0 {
		gaps = append(gaps, d.unknownConsumers("no other repository is indexed: run `blastradius index` on those that may use it"))
	}
	if !git.IsHosted(d.identity.Key) && len(inGit) > 0 {
		gaps = append(gaps, d.unknownConsumers("the repository has no remote, so the name that others use for it is not known: add one"))
	}
	return gaps, err
}

// unknownConsumers is decisive if an interface changed, because the change would otherwise look harmless.
func (d *diff) unknownConsumers(cause string) report.Gap {
	return report.Gap{Kind: report.GapStale, Reason: "consumers are not known: " + cause, Decisive: len(d.findings) > d.ownBreaks}
}

func (d *diff) isAloneInIndex(ctx context.Context) (bool, error) {
	own, err := d.Store.RepositoriesAt(ctx, d.identity.Key, "")
	if err != nil {
		return false, err
	}
	count, err := d.Store.Count(ctx)
	return count == len(own), err
}

// interfacesTouchedInGit lists the changed interfaces that others would refer to by the repository's name, even if no consumer is known.
// Only the types count, so any name will do.
func (d *diff) interfacesTouchedInGit() []dep.Artifact {
	var touched []dep.Artifact
	for _, published := range contract.Publications("host.invalid/owner/name", "owner/name", d.before.facts) {
		defines := contract.Unit{Publication: published}.Defines
		if published.File == "" && !contract.KindOf(published.Type).AnyFileIsPart && slices.ContainsFunc(d.changed, defines) {
			touched = append(touched, published.Artifact)
		}
	}
	return touched
}

// upstreamOf gives the repository that a fork's changes are meant for, or the zero value.
// A fork that is indexed while its upstream is not is a repository of its own, whose changes reach its own users alone.
func upstreamOf(ctx context.Context, db *store.Store, checkout git.Checkout) (git.Identity, error) {
	upstream, isFork := checkout.Upstream()
	if !isFork {
		return git.Identity{}, nil
	}
	indexedUpstream, upstreamErr := db.RepositoriesAt(ctx, upstream.Key, "")
	indexedFork, err := db.RepositoriesAt(ctx, checkout.Identity().Key, "")
	if len(indexedFork) > 0 && len(indexedUpstream) == 0 {
		upstream = git.Identity{}
	}
	return upstream, errors.Join(upstreamErr, err)
}
