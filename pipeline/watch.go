package pipeline

import (
	"context"
	"errors"
	"slices"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/stages/rank"
)

// Channel is somewhere that alerts are announced.
type Channel struct {
	// Name keys what it has heard.
	Name  string
	Floor report.Severity
	// Batch is the most alerts in one message, after the first; 0 for no limit.
	Batch int
	// Optional marks a channel whose failure leaves a round complete.
	Optional bool
	Send     func(context.Context, report.Announcement) error
}

// Watch reads what changed in the indexed repositories, checks the whole index, and tells each channel what it has not heard.
// An alert counts as heard only once Send has succeeded. A channel that fails is a gap, and holds up no other.
func Watch(ctx context.Context, env Env, memory *Memory, channels []Channel) (report.Round, error) {
	read, err := Resolve(ctx, env, nil)
	if err != nil {
		return report.Round{}, err
	}
	gaps := slices.Concat(read.Gaps, env.syncDownloaded(ctx))
	result, err := Dependencies(ctx, env, DependencyRequest{Refresh: true, AdvisoriesOnly: true, Memory: memory})
	if err != nil {
		return report.Round{}, err
	}
	news, err := env.newsOf(ctx, result)
	if err != nil {
		return report.Round{}, err
	}
	round := report.Round{Open: len(rank.Alerts(news.findings)), Repositories: len(result.Scope.Repositories), Gaps: distinctGaps(gaps, result.Gaps)}
	for _, channel := range channels {
		closed, err := news.tell(ctx, channel)
		if round.Closed = max(round.Closed, closed); err != nil {
			round.Gaps = append(round.Gaps, report.Gap{
				Reason: channel.Name + " has not heard all, and will be tried again: " + err.Error(), Decisive: !channel.Optional,
			})
		}
	}
	return round, nil
}

// syncDownloaded keeps fresh what `advisories sync` brought, since hooks know of malware from that alone.
func (e Env) syncDownloaded(ctx context.Context) []report.Gap {
	types := slices.DeleteFunc(ecosystem.Types(), func(t ecosystem.Type) bool {
		bulk, err := e.Store.Bulk(ctx, t)
		return err != nil || bulk.DownloadedAt.IsZero()
	})
	if e.OSV == nil || len(types) == 0 {
		return nil
	}
	if _, err := SyncAdvisories(ctx, e, types); err != nil {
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

func (e Env) newsOf(ctx context.Context, result report.Report) (news, error) {
	repos, reposErr := e.Store.Repositories(ctx)
	open, err := e.Store.Alerts(ctx)
	n := news{store: e.Store, open: open, ids: map[string]int64{}}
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
			key, _ := alertOf(finding, n.ids)
			keys = append(keys, key)
		}
	}
	return keys
}
