package evaluate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
)

// ImageGaps names what was not examined of a repository's images.
// It says nothing of those that were neither read nor tried.
func (e *Evaluator) ImageGaps(inventory dep.Inventory) (gaps []report.Gap) {
	for i := range inventory.Pins {
		pin := &inventory.Pins[i]
		if pin.Type != ecosystem.DockerImage || !e.Images.AccountsFor(pin.Image()) {
			continue
		}
		for _, gap := range e.imageAnswer(pin.Image()).gaps {
			// The reason names an archive already.
			if !e.Images.isArchive(pin.Image()) {
				gap.At = report.Location{Repository: inventory.Repository, File: pin.File, Line: pin.Span.Line}
			}
			gaps = append(gaps, gap)
		}
	}
	return gaps
}

// AccountsFor reports whether an image was read, or reading it has failed.
func (i Images) AccountsFor(ref dep.ImageRef) bool {
	_, isRead := i.Read[ref]
	return isRead || i.Failures[ref] != nil
}

func (i Images) isArchive(ref dep.ImageRef) bool {
	known, isRead := i.Read[ref]
	return isRead && known.ResolvedAt.IsZero()
}

// IsExamined reports whether an image's own packages were matched against data that covers its release.
func (e *Evaluator) IsExamined(ref dep.ImageRef) bool {
	newest, _ := e.newestCVEs(e.Images.Read[ref].Contents)
	return newest > 0
}

func (e *Evaluator) gapsOf(ref dep.ImageRef) []report.Gap {
	var gaps []report.Gap
	add := func(kind report.GapKind, decisive bool, format string, args ...any) {
		reason := e.Images.label(ref) + " " + fmt.Sprintf(format, args...)
		gaps = append(gaps, report.Gap{Kind: kind, Types: dep.SetOf(ecosystem.DockerImage), Reason: reason, Decisive: decisive})
	}
	known, isRead := e.Images.Read[ref]
	isArchive := e.Images.isArchive(ref)
	day := known.ResolvedAt.UTC().Format(time.DateOnly)
	_, digest := ref.Parts()
	switch failure := e.Images.Failures[ref]; {
	case failure != nil && isRead:
		add(report.GapStale, true, "is taken as it was on %s: %v", day, failure)
	case failure != nil:
		add(report.GapUnreadable, true, "was not read: %v", failure)
	case isRead && !isArchive && digest == "" && e.Images.Now.Sub(known.ResolvedAt) > report.StaleAfter:
		add(report.GapStale, false, "was read on %s, and its tag may have moved: check with --download", day)
	}
	if !isRead {
		return gaps
	}
	contents := known.Contents
	kind, release, isMatched := contents.Release()
	newest, newestElsewhere := e.newestCVEs(contents)
	decisive := e.Images.Asked || isArchive
	switch {
	case contents.Manager == "" && contents.System == "":
		add(report.GapUnsupported, isArchive, "has no package database, and its programs are not examined")
	case contents.Manager == "":
		add(report.GapUnsupported, decisive, "is %s without a package database, so its packages are not known", systemOf(contents))
	case !isMatched:
		add(report.GapUnsupported, decisive, "has %s packages of %s: only Debian's and Alpine's numbered releases are matched", contents.Manager, systemOf(contents))
	case slices.Contains(e.Images.WithoutData, kind): // The missing data has a gap of its own.
	case newest == 0:
		add(report.GapAdvisories, decisive, "is %s %s, for which the advisory data tracks no CVEs: the release is too old or too new", kind.OSV(), release)
	case newestElsewhere-newest > 1:
		add(report.GapAdvisories, false, "is %s %s, whose advisories end in %d: later flaws are not known", kind.OSV(), release, newest)
	}
	return gaps
}

func systemOf(contents dep.ImageContents) string {
	return cmp.Or(strings.TrimSpace(contents.System+" "+contents.Version), "an unnamed system")
}

// newestCVEs gives the year of the newest CVE that is tracked for an image's packages, in its release and in any; 0 for none.
// Bulletins do not count: they are all that OSV keeps of a release past its end of life.
func (e *Evaluator) newestCVEs(contents dep.ImageContents) (inRelease, anywhere int) {
	_, release, _ := contents.Release()
	isOfRelease := func(entry advisory.Entry) bool { return entry.Release == release }
	for _, artifact := range artifactsIn(contents) {
		for _, a := range e.known[artifact] {
			if advisory.IsBulletin(a.ID) {
				continue
			}
			_, number, _ := strings.Cut(a.ID, "CVE-")
			number, _, _ = strings.Cut(number, "-")
			year, _ := strconv.Atoi(number)
			anywhere = max(anywhere, year)
			if slices.ContainsFunc(a.Entries, isOfRelease) {
				inRelease = max(inRelease, year, 1)
			}
		}
	}
	return inRelease, anywhere
}
