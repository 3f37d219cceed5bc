package index

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/share"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/stages/deps/formats"
)

// doubt is a reason to think that the index does not show one repository as it is.
type doubt struct {
	repository string
	// reason is about this repository. Summary follows a count, and is the same for all doubts of a kind.
	reason, summary string
	types           report.Types
	// decisive marks one that is known to hide pins.
	decisive bool
}

func (d doubt) gap() report.Gap {
	return report.Gap{At: report.Location{Repository: d.repository}, Kind: report.GapStale, Types: d.types, Reason: d.reason, Decisive: d.decisive}
}

// repositoryGaps names the repositories that are missing, unread, gone or diverged. With types, it gives those that bear on them.
func (x Index) repositoryGaps(ctx context.Context, types []ecosystem.Type) ([]report.Gap, error) {
	const mostNamed = 5
	doubts, err := x.doubts(ctx)
	var summaries []string
	kinds := map[string][]doubt{}
	for _, d := range doubts {
		if len(types) > 0 && !slices.ContainsFunc(types, func(t ecosystem.Type) bool { return d.types.Includes(string(t)) }) {
			continue
		}
		if kinds[d.summary] == nil {
			summaries = append(summaries, d.summary)
		}
		kinds[d.summary] = append(kinds[d.summary], d)
	}
	var gaps []report.Gap
	for _, summary := range summaries {
		kind := kinds[summary]
		if len(kind) > mostNamed {
			reason := fmt.Sprintf("%s and %d others %s: `blastradius repos` names them", kind[0].repository, len(kind)-1, summary)
			kind = []doubt{{reason: reason, decisive: kind[0].decisive}}
		}
		for _, d := range kind {
			gaps = append(gaps, d.gap())
		}
	}
	return gaps, err
}

const publicOnlyReason = "only public repositories were listed, as happens without a token or for a GitHub user's account"

func (x Index) doubts(ctx context.Context) ([]doubt, error) {
	unread, unreadErr := x.neverRead(ctx)
	repos, reposErr := x.Store.RepositoriesInDoubt(ctx, formats.Generation)
	public, publicErr := x.Store.PublicOnlyGroups(ctx)
	gone, err := x.goneCheckouts(ctx)
	var doubts []doubt
	for _, group := range public {
		doubts = append(doubts, doubt{repository: group, reason: publicOnlyReason, summary: "are organisations of which only the public repositories were listed"})
	}
	for _, repo := range slices.Concat(unread, repos) {
		if repo.Head.Lapse.Cause != "" {
			doubts = append(doubts, lapsed(repo))
		}
		if repo.Divergence.Hidden != "" {
			doubts = append(doubts, checkoutBehind(repo))
		} else if repo.Divergence.Edited {
			doubts = append(doubts, checkoutEdited(repo))
		}
		if repo.ID != 0 && repo.Head.Readers < formats.Generation {
			doubts = append(doubts, readByEarlierVersion(repo))
		}
		if filter := repo.Head.Filter; filter != "" && filter != x.Loader.Exclude.ContentMark() && filter != clearedFor+x.Loader.Exclude.ContentMark() {
			const summary = "read with exclusions other than yours, and may use more"
			doubts = append(doubts, doubt{repository: repo.Label, reason: "was " + summary, summary: "were " + summary})
		}
	}
	for _, repo := range gone {
		doubts = append(doubts, checkoutGone(repo))
	}
	return doubts, cmp.Or(unreadErr, reposErr, publicErr, err)
}

func dayOf(t time.Time) string { return t.UTC().Format(time.DateOnly) }

func lapsed(repo store.Repository) doubt {
	d, lapse := doubt{repository: repo.Label}, repo.Head.Lapse
	rows := "its rows are from " + dayOf(repo.IndexedAt)
	if repo.ID == 0 {
		rows = "it was never read"
	}
	switch {
	case lapse.Cause == share.Missing:
		d.summary = "are missing from their organisation's listing"
		d.reason = fmt.Sprintf("is missing since %s (deleted, left out of the listing, or hidden from the token), and %s: it is kept until %s, or `forget` it",
			dayOf(lapse.Since), rows, dayOf(lapse.Since.Add(share.KeepMissing)))
	case lapse.Cause == share.Deferred:
		d.summary = "were left out by --limit"
		d.reason = "was left out by --limit, and " + rows
	case lapse.Cause == share.Unpushed:
		d.summary = "were shared from branches that their remotes may not have"
		d.reason = "was shared from a local branch, whose commit its remote may not have: push it from a clone that has fetched"
	case lapse.Cause == share.PartlyListed:
		d.summary = "are organisations that were listed only in part"
		d.reason = "was listed only in part on " + dayOf(lapse.Since) + ", so some of its repositories may not be indexed"
	case repo.ID == 0:
		d.summary, d.decisive = "are listed and have never been fetched", true
		d.reason = "has been listed since " + dayOf(lapse.Since) + " and has never been fetched: index it again, or exclude it"
	default:
		d.summary = "could not be fetched again"
		d.reason = "could not be fetched since " + dayOf(lapse.Since) + ", and " + rows
	}
	return d
}

func readByEarlierVersion(repo store.Repository) doubt {
	const cause = "read by an earlier version, which knew fewer kinds of file"
	return doubt{
		repository: repo.Label,
		summary:    "were " + cause + ", and need `blastradius resolve` or `index`",
		reason:     "was " + cause + ": " + refreshHint(repo),
	}
}

func checkoutBehind(repo store.Repository) doubt {
	return doubt{
		repository: repo.Label, types: report.Types(repo.Divergence.Hidden), decisive: true,
		summary: "are checkouts that lack pins of a later commit",
		reason: fmt.Sprintf("your checkout lacks %s pins of the later commit %.7s: update it and run `blastradius resolve`, or `forget` it to use the shared copy",
			strings.ReplaceAll(repo.Divergence.Hidden, " ", ", "), repo.Divergence.Newer),
	}
}

func checkoutEdited(repo store.Repository) doubt {
	return doubt{
		repository: repo.Label,
		summary:    "were read from checkouts that differ from their default branches",
		reason:     "was read with uncommitted, unpushed or outdated dependency files, so its default branch may use something else",
	}
}

func checkoutGone(repo store.Repository) doubt {
	return doubt{
		repository: repo.Label,
		summary:    "have checkouts that are gone",
		reason:     fmt.Sprintf("%s is gone, so its indexed data was not updated: index its new folder, or `forget` it", repo.Folder),
	}
}
