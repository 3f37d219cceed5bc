package pipeline

import (
	"context"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/deps/evaluate"
	"github.com/blastradius/blastradius/stages/deps/load"
	"github.com/blastradius/blastradius/stages/ignore"
)

// Examined is one repository's advisories, with what is needed to judge other versions of its packages.
type Examined struct {
	Subject
	Evaluator *evaluate.Evaluator
	// Findings are all that there are. Shows tells those that a check would report: not ignored, and within the filter.
	Findings []report.Finding
	Shows    func(report.Finding) bool
	// Covers tells the references that are within the filter.
	Covers func(dep.Reference) bool
	// Unfetched are the gaps in the advisories.
	Unfetched []report.Gap
}

// Examine checks files that need not be on disk, such as those of a change that is being tried.
func (c Checker) Examine(ctx context.Context, repo dep.Repository, part load.Tree, filter Filter) (Examined, error) {
	subject := NewSubject(repo, part)
	wanted := subject.Wanting(subject.Pins)
	unread, err := c.downloadImages(ctx, &wanted.images)
	if err != nil {
		return Examined{}, err
	}
	evaluator, known, err := c.Advisories.Fetch(ctx, wanted, false)
	if err != nil {
		return Examined{}, err
	}
	subject, findings, err := judge{Evaluator: evaluator, advisoriesOnly: true}.findings(func(func(dep.Artifact) bool) (Subject, error) { return subject, nil })
	place([]candidate{{name: repo.Name}}, []outcome{{settings: subject.Settings, owners: subject.owners}}, findings)
	ignores := ignore.New(c.Index.Now).Add(repo.Name, subject.Settings)
	shows := func(finding report.Finding) bool { return filter.keeps(finding) && !ignores.Covers(finding) }
	covers := func(ref dep.Reference) bool {
		return filter.keeps(report.Finding{At: ref.At(repo.Name), Owners: subject.owners.File(ref.File), Scope: subject.Settings.ScopeOfPath(ref.File)})
	}
	if len(subject.Pins) == 0 {
		subject.Gaps = slices.Concat(subject.Gaps, coverageGaps(nil))
	}
	return Examined{Subject: subject, Evaluator: evaluator, Findings: findings, Shows: shows, Covers: covers, Unfetched: slices.Concat(known.Gaps, unread)}, err
}

// Find fetches the record of one advisory if it may, and gives a gap if there is none.
func (a Advisories) Find(ctx context.Context, id string) ([]report.Gap, error) {
	_, gaps, err := a.namedBy(ctx, spelledAsOSV(id))
	return gaps, err
}
