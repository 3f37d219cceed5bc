package fetch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
)

const (
	day        = 24 * time.Hour
	namesShown = 3
)

// tally sorts names by what is wrong with their coverage, so that thousands of them make one gap.
type tally struct {
	oldest time.Time
	// failure is the first thing that went wrong with OSV, and unanswered the names that it left.
	failure    error
	unanswered []string
	// uncovered names may be sent but never were. Withheld ones may not, and no bulk data covers them.
	uncovered, withheld []string
	// wholeActions is why the bulk data for actions could not be had.
	wholeActions error
	// stale are the ecosystems that have an answer that is too old.
	stale []string
}

func (t *tally) fail(err error, names ...string) {
	t.failure, t.unanswered = cmp.Or(t.failure, err), append(t.unanswered, names...)
}

func (t *tally) add(kind dep.Type, p *pkg, asOf, now time.Time) {
	switch {
	case asOf.IsZero() && p.onDisk:
	case asOf.IsZero() && len(p.spellings) == 0:
		t.withheld = append(t.withheld, p.name)
	case asOf.IsZero():
		t.uncovered = append(t.uncovered, p.name)
	default:
		if t.oldest.IsZero() || asOf.Before(t.oldest) {
			t.oldest = asOf
		}
		if now.Sub(asOf) > report.StaleAfter && !slices.Contains(t.stale, kind.Ecosystem()) {
			t.stale = append(t.stale, kind.Ecosystem())
		}
	}
}

func (t *tally) gaps(request Request) []report.Gap {
	var gaps []report.Gap
	add := func(decisive bool, format string, args ...any) {
		gaps = append(gaps, report.Gap{Reason: fmt.Sprintf(format, args...), Decisive: decisive})
	}
	if t.failure != nil {
		add(true, "OSV gave no answer for %s: %v. Try again, or use --offline after `blastradius advisories sync` or `advisories import DIR`",
			sample(t.unanswered), t.failure)
	} else if len(t.uncovered) > 0 {
		add(true, "no advisory data covers %s: run `blastradius check` online, `advisories sync` or `advisories import DIR`", sample(t.uncovered))
	}
	if t.wholeActions != nil && t.failure == nil {
		add(false, "actions were looked up by name, which misses a record that spells the name in another case: %v", t.wholeActions)
	}
	if len(t.withheld) > 0 {
		add(false, "OSV was not asked about %s, being private or from outside the public registry: "+
			"`blastradius advisories sync` lets them be matched on this machine", sample(t.withheld))
	}
	if len(t.stale) > 0 {
		slices.Sort(t.stale)
		add(false, "the advisory data for %s is up to %d days old: run `blastradius advisories sync`, or import a newer copy",
			strings.Join(t.stale, ", "), request.Now.Sub(t.oldest)/day)
	}
	return gaps
}

// sample words a list of any length: "5 packages (a, b, c and 2 more)".
func sample(names []string) string {
	slices.Sort(names)
	shown := strings.Join(names[:min(len(names), namesShown)], ", ")
	if len(names) > namesShown {
		shown += fmt.Sprintf(" and %d more", len(names)-namesShown)
	}
	return fmt.Sprintf("%s (%s)", report.Count(len(names), "package", "packages"), shown)
}
