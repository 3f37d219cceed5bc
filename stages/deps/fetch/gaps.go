package fetch

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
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
	unanswered nameList
	// uncovered names may be sent but never were.
	uncovered nameList
	// private and claimed names may not be sent, and no data covers them. Only the claimed ones make the answer incomplete.
	private, claimed []withheld
	// bulkFailures say why bulk data could not be had.
	bulkFailures map[ecosystem.Type]error
	// withoutBulk are the distributions of which nothing is stored.
	withoutBulk []ecosystem.Type
	// actionsByName says that only lookups cover the actions.
	actionsByName bool
	// stale are the types that have an answer that is too old.
	stale []ecosystem.Type
}

// nameList is names of any types, and the types among them.
type nameList struct {
	names []string
	types []ecosystem.Type
}

func (l *nameList) add(kind ecosystem.Type, names ...string) {
	l.names = append(l.names, names...)
	if len(names) > 0 && !slices.Contains(l.types, kind) {
		l.types = append(l.types, kind)
	}
}

func (t *tally) fail(err error, kind ecosystem.Type, names ...string) {
	t.failure = cmp.Or(t.failure, err)
	t.unanswered.add(kind, names...)
}

func (t *tally) add(kind ecosystem.Type, p *pkg, asOf, now time.Time) {
	switch {
	case asOf.IsZero() && p.onDisk:
	case asOf.IsZero() && isKeptBack(p) && p.claimedElsewhere:
		t.claimed = withName(t.claimed, kind, p.name)
	case asOf.IsZero() && isKeptBack(p):
		t.private = withName(t.private, kind, p.name)
	case asOf.IsZero():
		t.uncovered.add(kind, p.name)
	default:
		if t.oldest.IsZero() || asOf.Before(t.oldest) {
			t.oldest = asOf
		}
		if now.Sub(asOf) > report.StaleAfter && !slices.Contains(t.stale, kind) {
			t.stale = append(t.stale, kind)
		}
	}
}

func (t *tally) unchecked() []string {
	names := slices.Clone(t.uncovered.names)
	for _, group := range slices.Concat(t.private, t.claimed) {
		names = append(names, group.names...)
	}
	return names
}

func (t *tally) gaps(request Request) []report.Gap {
	return slices.Concat(t.lookupGaps(), t.withheldGaps(), t.distributionGaps(), t.bulkGaps(), t.staleGaps(request.Now))
}

func newGap(decisive bool, types report.Types, format string, args ...any) report.Gap {
	return report.Gap{Kind: report.GapAdvisories, Types: types, Reason: fmt.Sprintf(format, args...), Decisive: decisive}
}

// setOf needs at least one type.
func setOf(types []ecosystem.Type) report.Types { return dep.SetOf(types[0], types[1:]...) }

func (t *tally) lookupGaps() []report.Gap {
	if t.failure != nil {
		return []report.Gap{newGap(true, setOf(t.unanswered.types),
			"OSV gave no answer for %s: %v. Try again, or use --offline after `blastradius advisories sync` or `advisories import DIR`",
			sample(t.unanswered.names), t.failure)}
	}
	var gaps []report.Gap
	if len(t.uncovered.names) > 0 {
		gaps = append(gaps, newGap(true, setOf(t.uncovered.types),
			"no advisory data covers %s: run `blastradius check` online, `advisories sync` or `advisories import DIR`", sample(t.uncovered.names)))
	}
	if t.actionsByName {
		gaps = append(gaps, newGap(false, dep.SetOf(ecosystem.GitHubAction),
			"actions were looked up by name, which misses a record that spells the name in another case: "+
				"run `blastradius advisories sync 'GitHub Actions'`"))
	}
	return gaps
}

func (t *tally) withheldGaps() []report.Gap {
	var gaps []report.Gap
	for _, group := range t.claimed {
		gaps = append(gaps, newGap(true, dep.SetOf(group.kind),
			"OSV was not asked about %s, which another folder or repository calls private: run %s to match them on this machine",
			group.byScope(), group.command()))
	}
	for _, group := range t.private {
		gaps = append(gaps, newGap(false, dep.SetOf(group.kind),
			"OSV was not asked about %s, being private or from outside the public registry: run %s to match them on this machine",
			group.byScope(), group.command()))
	}
	return gaps
}

func (t *tally) distributionGaps() []report.Gap {
	return lists.Map(t.withoutBulk, func(kind ecosystem.Type) report.Gap {
		return newGap(true, dep.SetOf(kind, ecosystem.DockerImage),
			"no advisory data covers the %s packages of images: run `blastradius advisories sync %[1]s` or `advisories import DIR`", kind.OSV())
	})
}

// bulkGaps leave the verdict alone, since the names that stay uncovered have gaps of their own. A distribution has no other source.
func (t *tally) bulkGaps() []report.Gap {
	if t.failure != nil {
		return nil // One line says enough when OSV cannot be reached.
	}
	var gaps []report.Gap
	for _, kind := range slices.Sorted(maps.Keys(t.bulkFailures)) {
		gaps = append(gaps, newGap(kind.IsOfImages(), dep.SetOf(kind),
			"the bulk data of %s could not be downloaded: %v", kind.OSV(), t.bulkFailures[kind]))
	}
	return gaps
}

func (t *tally) staleGaps(now time.Time) []report.Gap {
	if len(t.stale) == 0 {
		return nil
	}
	ecosystems := make([]string, len(t.stale))
	for i, kind := range t.stale {
		ecosystems[i] = kind.OSV()
	}
	slices.Sort(ecosystems)
	return []report.Gap{newGap(false, setOf(t.stale),
		"the advisory data for %s is up to %d days old: run `blastradius advisories sync`, or import a newer copy",
		strings.Join(ecosystems, ", "), now.Sub(t.oldest)/day)}
}

// sample words a list of any length: "5 packages (a, b, c and 2 more)".
func sample(names []string) string {
	slices.Sort(names)
	return fmt.Sprintf("%s (%s)", report.Count(len(names), "package", "packages"), firstOf(names, namesShown))
}

func firstOf(names []string, most int) string {
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}
