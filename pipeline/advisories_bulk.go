package pipeline

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/deps/feeds"
	"github.com/blastradius/blastradius/stages/deps/fetch"
)

// Getter reads the file at an address.
type Getter func(ctx context.Context, address string, read func(io.Reader) error) error

// Sync brings the store up to date with OSV's bulk data for these types.
func (a Advisories) Sync(ctx context.Context, types []ecosystem.Type) (report.Advisories, error) {
	loaded, absent, err := fetch.Sync(ctx, a.Index.Store, a.Source, types, a.Index.Now)
	result := report.Advisories{Coverage: coverageOf(loaded)}
	if len(absent) > 0 {
		result.Gaps = []report.Gap{{Kind: report.GapAdvisories, Reason: "the server has no bulk data for " + strings.Join(absent, ", ")}}
	}
	return result, err
}

// UsualTypes are those of a sync that names none. A distribution's data is large, so it counts only once it is stored or an image needs it.
func (a Advisories) UsualTypes(ctx context.Context) ([]ecosystem.Type, error) {
	inUse, err := a.distributionsInUse(ctx)
	return slices.DeleteFunc(ecosystem.Covered(), func(t ecosystem.Type) bool {
		bulk, bulkErr := a.Index.Store.Bulk(ctx, t)
		return t.IsOfImages() && bulkErr == nil && bulk.AsOf.IsZero() && !slices.Contains(inUse, t)
	}), err
}

// distributionsInUse lists the types of the packages of the images that the index knows.
func (a Advisories) distributionsInUse(ctx context.Context) ([]ecosystem.Type, error) {
	images, err := a.Index.Store.Images(ctx)
	var types []ecosystem.Type
	for _, image := range images {
		if kind, _, ok := image.Contents.Release(); ok {
			types = append(types, kind)
		}
	}
	return lists.Distinct(types), err
}

// SyncFeeds adds the feeds to the result of a sync. One that cannot be had is a gap, and never a failure.
func (a Advisories) SyncFeeds(ctx context.Context, get Getter, result *report.Advisories) {
	for _, feed := range feeds.All() {
		address := feed.URL
		// A user who names a server of their own wants no other host asked.
		if mirror := cmp.Or(a.Settings.FeedsURL, a.Settings.BulkURL, a.Settings.APIURL); mirror != "" {
			address = strings.TrimRight(mirror, "/") + "/" + feed.Path
		}
		var loaded report.Coverage
		err := get(ctx, address, func(body io.Reader) (err error) {
			loaded, err = feed.Load(ctx, a.Index.Store, body, a.Index.Now)
			return err
		})
		if err != nil {
			result.Gaps = append(result.Gaps, report.Gap{Kind: report.GapAdvisories, Reason: feed.Name + " could not be fetched: " + err.Error()})
			continue
		}
		result.Coverage = append(result.Coverage, loaded)
	}
}

// Import fills the store from a folder that is laid out like OSV's bulk download, or holds feeds.
// A name in only keeps it to the feed in that one file.
func (a Advisories) Import(ctx context.Context, folder fs.FS, only string) (report.Advisories, error) {
	loadedFeeds, feedsErr := feeds.Import(ctx, a.Index.Store, folder, only)
	hasFeeds := len(loadedFeeds) > 0 || feedsErr != nil
	if only != "" && !hasFeeds {
		return report.Advisories{}, errors.New("its name is not that of a known feed: for OSV's records, give the folder that holds npm/all.zip or the like")
	}
	if only != "" {
		return report.Advisories{Coverage: loadedFeeds}, feedsErr
	}
	loaded, err := fetch.Import(ctx, a.Index.Store, folder)
	if errors.Is(err, fetch.ErrNoEcosystem) && hasFeeds {
		err = nil
	}
	return report.Advisories{Coverage: append(coverageOf(loaded), loadedFeeds...)}, errors.Join(err, feedsErr)
}

func coverageOf(loaded []fetch.Loaded) []report.Coverage {
	return lists.Map(loaded, func(one fetch.Loaded) report.Coverage {
		return report.Coverage{Ecosystem: one.Ecosystem, Records: one.Records, AsOf: one.AsOf}
	})
}
