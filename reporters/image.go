package reporters

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/report"
)

// worstFlaws is how many of an image's flaws are named.
const worstFlaws = 5

func inImage(finding report.Finding) bool { return finding.Vulnerability().Image != nil }

// imageEntry is all the findings of one image, wherever it is named.
type imageEntry struct {
	*report.Image
	// flaws has one finding for each CVE, the worst with a fix first. fixable is the start of it.
	flaws, fixable       []report.Finding
	unfixed, unimportant int
}

func newImageEntry(findings []report.Finding) imageEntry {
	entry := imageEntry{Image: findings[0].Vulnerability().Image}
	sorted := firsts(findings, func(f report.Finding) *report.Flaw { return f.Vulnerability().Flaw })
	slices.SortStableFunc(sorted, func(a, b report.Finding) int { return countedLevel(a) - countedLevel(b) })
	entry.flaws = firsts(sorted, func(f report.Finding) string { return f.Vulnerability().ID })
	var counts [3]int
	for _, finding := range entry.flaws {
		counts[countedLevel(finding)]++
	}
	entry.fixable, entry.unfixed, entry.unimportant = entry.flaws[:counts[0]], counts[1], counts[2]
	return entry
}

// countedLevel is 0 for a flaw with a fix, 1 for one without, and 2 for an unimportant one.
func countedLevel(finding report.Finding) int {
	switch flaw := finding.Vulnerability(); {
	case flaw.Notice() != "":
		return 2
	case flaw.IsOnlyCounted():
		return 1
	default:
		return 0
	}
}

// worst picks a few flaws with a fix. Among equals, each package gets a line before any gets a second.
func (e imageEntry) worst(most int) []report.Finding {
	var worst []report.Finding
	for _, equals := range groupBy(e.fixable, func(f report.Finding) string { return fmt.Sprint(f.Vulnerability().Exploited, f.Severity) }) {
		worst = slices.Concat(worst, firsts(equals, report.Finding.Artifact), equals)
	}
	worst = firsts(worst, func(f report.Finding) string { return f.Vulnerability().ID })
	return worst[:min(len(worst), most)]
}

// counts words how many CVEs there are of each kind.
func (e imageEntry) counts() string {
	var severities []string
	for _, severity := range []report.Severity{report.Critical, report.High} {
		if n := len(slices.DeleteFunc(slices.Clone(e.fixable), func(f report.Finding) bool { return f.Severity != severity })); n > 0 {
			severities = append(severities, fmt.Sprint(n, " ", severity))
		}
	}
	return join(", ",
		words(report.Count(len(e.fixable), "CVE has a fix", "CVEs have a fix"), parenthesised(join(", ", severities...))),
		when(e.unfixed > 0, report.Count(e.unfixed, "has none", "have none")),
		when(e.unimportant > 0, report.Count(e.unimportant, "is unimportant", "are unimportant")))
}

// origin says what was read, and when.
func (e imageEntry) origin() string {
	return join(", ", strings.Replace(e.Release, ":", " ", 1), e.Platform, when(!e.ReadAt.IsZero(), "read on "+day(e.ReadAt)))
}

// wayOut is empty when nothing has a fix.
func (e imageEntry) wayOut() string {
	cleared := len(slices.DeleteFunc(slices.Clone(e.fixable), func(f report.Finding) bool { return !isClearedByTag(f.Vulnerability()) }))
	if cleared == 0 {
		return when(len(e.fixable) > 0, "upgrade its packages, or move to a newer image")
	}
	clears := cmp.Or(when(cleared < len(e.fixable), fmt.Sprintf(" to clear %d of %d", cleared, len(e.fixable))), when(cleared > 1, fmt.Sprintf(" to clear all %d", cleared)))
	return "move to " + newerSpec(e.Image) + clears + when(len(e.Newer.Brings) > 0, fmt.Sprintf(", which brings %d", len(e.Newer.Brings)))
}

// newerSpec names the digest too where the tag stays the same.
func newerSpec(image *report.Image) string {
	if strings.HasPrefix(image.Artifact.Spec, image.Newer.Tag+"@") {
		return shortHash(image.Newer.Tag + "@" + image.Newer.Digest)
	}
	return image.Newer.Tag
}

func isClearedByTag(flaw report.Vulnerability) bool {
	if flaw.Image == nil || flaw.Image.Newer == nil {
		return false
	}
	_, found := slices.BinarySearch(flaw.Image.Newer.Clears, flaw.ID)
	return found
}

// summary is the entry in one line.
func (e imageEntry) summary(most int) string {
	worst := mapped(e.worst(most), func(f report.Finding) string {
		return words(severityLabel(f), f.Vulnerability().ID, "in", f.Artifact().Name, when(f.Vulnerability().Exploited, "(exploited)"))
	})
	return join("; ", e.counts(), when(len(worst) > 0, "worst: "+strings.Join(worst, ", ")), e.wayOut())
}

// inheritance says how a place comes by an image that it does not name itself; empty for one that does.
func inheritance(finding report.Finding) string {
	image := finding.Vulnerability().Image
	if image == nil || len(image.Via) == 0 {
		return ""
	}
	hops := mapped(image.Via, func(hop report.Hop) string { return shortHash(hop.Artifact) })
	return "may inherit through " + strings.Join(hops, " > ")
}

// oncePerImage keeps one finding for each place that names an image: the worst, and one that fails if any does.
func oncePerImage(findings []report.Finding) []report.Finding {
	if !slices.ContainsFunc(findings, inImage) {
		return findings
	}
	var kept []report.Finding
	positions := map[imagePlace]int{}
	for _, finding := range findings {
		position, seen := positions[imagePlaceOf(finding)]
		switch {
		case !inImage(finding):
			kept = append(kept, finding)
		case !seen:
			positions[imagePlaceOf(finding)] = len(kept)
			kept = append(kept, finding)
		case finding.Fails && !kept[position].Fails:
			kept[position] = finding
		}
	}
	return kept
}

type imagePlace struct {
	at    report.Location
	image *report.Image
}

func imagePlaceOf(finding report.Finding) imagePlace {
	return imagePlace{finding.At, finding.Vulnerability().Image}
}

// imagePlaces gives one finding for each place, with those that name the image before those that inherit it.
func imagePlaces(findings []report.Finding) []report.Finding {
	places := placesOf(findings)
	slices.SortStableFunc(places, func(a, b report.Finding) int {
		return len(a.Vulnerability().Image.Via) - len(b.Vulnerability().Image.Via)
	})
	return places
}

func imagesTable(result report.Report) table {
	listed := table{title: "Images", columns: []string{"Image", "System", "CVEs", "Worst", "Fix", "Where"}}
	for pin := range byPin(result.Findings) {
		if !inImage(pin[0]) {
			continue
		}
		entry := newImageEntry(pin)
		worst := mapped(entry.worst(worstFlaws), func(f report.Finding) string {
			return words(severityLabel(f), f.Vulnerability().ID, "in", f.Artifact().Name)
		})
		places := mapped(imagePlaces(pin), func(f report.Finding) string {
			return words(shownPlace(f.At, len(result.Scope.Repositories) > 1), parenthesised(join(", ", inheritance(f), scopeLabel(f))))
		})
		listed.rows = append(listed.rows, []string{
			pinned(entry.Artifact), entry.origin(), entry.counts(), strings.Join(worst, ", "), entry.wayOut(), few(places, mostLines),
		})
	}
	return listed
}
