package watch

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/stages/rank"
)

// news is what one check of the index has for the channels.
type news struct {
	store *store.Store
	// findings are ranked, and ids gives their repositories by label.
	findings []report.Finding
	ids      map[string]int64
	// open also holds the alerts that an incomplete answer could not close.
	open map[store.Alert]time.Time
	// partial says that findings may be missing from every repository, as when OSV is down.
	partial bool
}

// tell also says how many of the alerts announced on the channel have closed.
func (n news) tell(ctx context.Context, channel Channel) (closed int, err error) {
	heard, begun, err := n.store.Announced(ctx, channel.Name)
	if err != nil {
		return 0, err
	}
	unheard, renamed := n.compare(heard, channel.Floor)
	gone := slices.DeleteFunc(heard, func(alert store.Alert) bool { return !n.open[alert].IsZero() })
	if err := n.store.ChangeAnnounced(ctx, channel.Name, renamed, gone); err != nil {
		return 0, err
	}
	closed = max(len(gone)-len(renamed), 0)
	if err := n.send(ctx, channel, rank.Alerts(unheard), !begun); err != nil || begun || n.partial {
		return closed, err
	}
	return closed, n.store.BeginChannel(ctx, channel.Name)
}

// compare knows a flaw under all its ids, since the preferred one changes when another database takes it up.
func (n news) compare(heard []store.Alert, floor report.Severity) (unheard []report.Finding, renamed []store.Alert) {
	known := map[store.Alert]bool{}
	for _, alert := range heard {
		known[alert] = true
	}
	for _, finding := range n.findings {
		key := store.AlertOf(finding, n.ids)
		flaw := finding.Vulnerability()
		knownAs := func(id string) bool {
			return known[store.Alert{Repository: key.Repository, Artifact: key.Artifact, Advisory: id}]
		}
		switch {
		case known[key]:
		case slices.ContainsFunc(flaw.Names(), knownAs):
			renamed = append(renamed, key)
		case finding.Severity.Meets(floor) && (flaw.Informational == "" || floor <= report.Low):
			unheard = append(unheard, finding)
		}
	}
	return unheard, renamed
}

func (n news) send(ctx context.Context, channel Channel, alerts []report.Alert, first bool) error {
	size := cmp.Or(channel.Batch, len(alerts))
	if first {
		size = len(alerts)
	}
	for batch := range slices.Chunk(alerts, max(size, 1)) {
		if err := channel.Send(ctx, report.Announcement{Alerts: batch, First: first}); err != nil {
			return err
		}
		// What has been sent is recorded even if the program is being stopped.
		if err := n.store.ChangeAnnounced(context.WithoutCancel(ctx), channel.Name, n.keysOf(batch), nil); err != nil {
			return err
		}
	}
	return nil
}
