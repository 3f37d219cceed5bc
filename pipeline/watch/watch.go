// Package watch checks the whole index again and again, and announces each alert once.
package watch

import (
	"context"
	"errors"
	"slices"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/pipeline"
	"github.com/blastradius/blastradius/stages/rank"
)

// Channel is somewhere that alerts are announced.
type Channel struct {
	// Name is the key under which its announcements are stored.
	Name  string
	Floor report.Severity
	// Batch is the most alerts in one message, after the first; 0 for no limit.
	Batch int
	// Optional marks a channel whose failure leaves a round complete.
	Optional bool
	Send     func(context.Context, report.Announcement) error
}

// Round reads what changed in the indexed repositories, checks the whole index, and sends each channel its new alerts.
// An alert counts as announced only once Send has succeeded. A channel that fails is a gap, and delays no other.
func Round(ctx context.Context, checker pipeline.Checker, memory *pipeline.Memory, channels []Channel) (report.Round, error) {
	read, err := checker.Index.Reread(ctx, nil)
	if err != nil {
		return report.Round{}, err
	}
	gaps := slices.Concat(read.Gaps, syncDownloaded(ctx, checker.Advisories))
	result, err := checker.Recheck(ctx, memory)
	if err != nil {
		return report.Round{}, err
	}
	news, err := newsOf(ctx, checker.Index.Store, result)
	if err != nil {
		return report.Round{}, err
	}
	round := report.Round{Open: len(rank.Alerts(news.findings)), Repositories: len(result.Scope.Repositories), Gaps: distinctGaps(gaps, result.Gaps)}
	for _, channel := range channels {
		closed, err := news.tell(ctx, channel)
		round.Closed = max(round.Closed, closed)
		if err != nil {
			round.Gaps = append(round.Gaps, report.Gap{
				Reason: "some alerts could not be sent to " + channel.Name + ", and will be tried again: " + err.Error(), Decisive: !channel.Optional,
			})
		}
	}
	return round, nil
}

// syncDownloaded keeps fresh what `advisories sync` brought, since hooks know of malware from that alone.
func syncDownloaded(ctx context.Context, advisories pipeline.Advisories) []report.Gap {
	types := slices.DeleteFunc(ecosystem.Covered(), func(t ecosystem.Type) bool {
		bulk, err := advisories.Index.Store.Bulk(ctx, t)
		return err != nil || bulk.DownloadedAt.IsZero()
	})
	if advisories.Source == nil || len(types) == 0 {
		return nil
	}
	if _, err := advisories.Sync(ctx, types); err != nil {
		return []report.Gap{{Reason: "the advisory store was not synced: " + err.Error()}}
	}
	return nil
}

func distinctGaps(lists ...[]report.Gap) []report.Gap {
	seen := map[report.Gap]bool{}
	return slices.DeleteFunc(slices.Concat(lists...), func(gap report.Gap) bool {
		repeat := seen[gap]
		seen[gap] = true
		return repeat
	})
}

func newsOf(ctx context.Context, db *store.Store, result report.Report) (news, error) {
	repos, reposErr := db.Repositories(ctx)
	open, err := db.Alerts(ctx)
	n := news{store: db, open: open, ids: map[string]int64{}}
	for _, repo := range repos {
		n.ids[repo.Label] = repo.ID
	}
	n.findings = result.Findings
	n.partial = slices.ContainsFunc(result.Gaps, func(gap report.Gap) bool {
		return gap.Decisive && gap.At.Repository == "" && gap.Kind != report.GapStale
	})
	return n, errors.Join(reposErr, err)
}

// keysOf names each finding of the alerts as the store does.
func (n news) keysOf(alerts []report.Alert) (keys []store.Alert) {
	for _, alert := range alerts {
		for _, finding := range alert.Findings {
			key := store.AlertOf(finding, n.ids)
			keys = append(keys, key)
		}
	}
	return keys
}
