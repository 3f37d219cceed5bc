package pipeline

import (
	"context"
	"slices"
	"time"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/config"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/pipeline/index"
	"github.com/blastradius/blastradius/stages/deps/evaluate"
	"github.com/blastradius/blastradius/stages/deps/fetch"
)

// Advisories is where the records come from: the store, and OSV unless that is nil.
type Advisories struct {
	Index    index.Index
	Source   fetch.Source
	Settings config.OSV
	// GoPrivate holds the patterns of GOPRIVATE.
	GoPrivate string
	// UserFolder holds the user's own .npmrc; empty for none.
	UserFolder string
}

// Wanted names the packages whose advisories are needed. With only Names set, they are the index's.
type Wanted struct {
	Names []dep.Reference
	// private are the packages and scopes that the repositories at hand keep private.
	private []dep.Artifact
	// isLocked reports whether a lockfile of theirs takes a package from a registry; nil to ask the index.
	isLocked func(dep.Artifact) bool
	images   wantedImages
}

// Offline uses the store alone.
func (a Advisories) Offline() Advisories {
	a.Source = nil
	return a
}

// Fetch gives an evaluator that knows the advisories of the wanted names. It keeps private names back from OSV.
func (a Advisories) Fetch(ctx context.Context, wanted Wanted, refresh bool) (*evaluate.Evaluator, fetch.Result, error) {
	private, err := a.privacyOf(ctx, wanted)
	if err != nil {
		return nil, fetch.Result{}, err
	}
	images, err := a.knownImages(ctx, wanted.images)
	if err != nil {
		return nil, fetch.Result{}, err
	}
	known, err := fetch.Advisories(ctx, a.Index.Store, fetch.Request{
		Source: a.Source, Refresh: refresh, Now: a.Index.Now,
		MaxAge:  time.Duration(a.Settings.MaxAgeMinutes) * time.Minute,
		Privacy: private.of,
		UseBulk: a.usesBulk(),
	}, slices.Values(append(slices.Clip(wanted.Names), images.Packages()...)))
	a.Index.Log.Debug("fetched", "records", known.Records, "as_of", known.AsOf)
	evaluator := evaluate.New(known.ByArtifact, private.userScopes.HasScope)
	images.WithoutData = known.WithoutBulk
	evaluator.Images = images
	if err == nil {
		evaluator.Exploits, err = a.Index.Store.Exploits(ctx, cvesOf(known.ByArtifact))
	}
	return evaluator, known, err
}

// usesBulk is false for a user who names an API of their own and no bulk download, and so wants no other host asked.
func (a Advisories) usesBulk() bool { return a.Settings.APIURL == "" || a.Settings.BulkURL != "" }

// cvesOf lists the CVE ids among the names of some advisories.
func cvesOf(known map[dep.Artifact][]advisory.Advisory) []string {
	var cves []string
	for _, advisories := range known {
		for i := range advisories {
			cves = append(cves, advisories[i].CVEs()...)
		}
	}
	return cves
}
