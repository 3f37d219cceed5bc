package pipeline

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lifecycle"
	"github.com/blastradius/blastradius/internal/owners"
	"github.com/blastradius/blastradius/internal/parallel"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/stages/deps/evaluate"
	"github.com/blastradius/blastradius/stages/deps/fetch"
	"github.com/blastradius/blastradius/stages/deps/imports"
)

// FewRepositories is how many a check keeps whole in memory, and how many an answer gives every dependency path for.
const FewRepositories = 20

// reload gives a repository, with at least the pins of the wanted artifacts and of its direct references.
type reload func(wanted func(dep.Artifact) bool) (Subject, error)

// candidate is a repository that can be loaded when its turn comes.
type candidate struct {
	name string
	// within are the files and folders that were asked for; empty for all.
	within []string
	load   reload
	// dir is the checkout; empty for a repository that only a forge or the team has.
	dir string
	// indexed is the zero value for a folder.
	indexed store.Repository
	// base is nil unless a change is checked.
	base *comparison
	// isArchive says that it stands for an image archive, to which the rules about pinning do not apply.
	isArchive bool
}

// outcome is what is kept of one repository once it has been evaluated. Its lockfiles are not, so memory goes by the findings.
type outcome struct {
	findings []report.Finding
	gaps     []report.Gap
	pins     map[ecosystem.Type]int
	settings dep.Settings
	projects []string
	owners   *owners.Rules
	// accountedImages counts the pins of images that were read, or that have a gap of their own.
	accountedImages int

	// The rest is for a change: the findings that its base has too, and those that its own excludes hide.
	existing     int
	excluded     []report.Ignored
	baseSettings dep.Settings
	changes      []report.PinChange
	cleared      []report.Finding
}

// judge applies the rules of one check.
type judge struct {
	*evaluate.Evaluator
	paths          evaluate.Paths
	advisoriesOnly bool
	skipsPinning   bool
	imports        imports.Finder
	calendar       func() (lifecycle.Calendar, error)
	now            time.Time
}

func (c Checker) judge(ctx context.Context, s selection, evaluator *evaluate.Evaluator) judge {
	paths := evaluate.AllPaths
	if len(s.candidates) > FewRepositories {
		paths = evaluate.NearestPath
	}
	return judge{
		Evaluator: evaluator, paths: paths, advisoriesOnly: s.advisoriesOnly, imports: imports.NewFinder(c.GoCode), now: c.Index.Now,
		calendar: sync.OnceValues(func() (lifecycle.Calendar, error) { return c.Index.Store.Calendar(ctx) }),
	}
}

// findings loads a repository and evaluates it.
func (j judge) findings(load reload) (Subject, []report.Finding, error) {
	subject, err := load(j.Knows)
	findings := j.Advisories(subject.Inventory, j.paths)
	subject.Gaps = slices.Concat(subject.Gaps, j.ImageGaps(subject.Inventory))
	if j.advisoriesOnly {
		return subject, findings, err
	}
	ended, undated, endErr := j.EndOfLife(subject.Inventory, subject.Settings, j.calendar, j.now)
	subject.Gaps = slices.Concat(subject.Gaps, undated)
	findings = slices.Concat(findings, ended)
	if !j.skipsPinning {
		findings = append(findings, evaluate.Unpinned(subject.Inventory)...)
	}
	return subject, findings, cmp.Or(err, endErr)
}

// evaluateAll gives an outcome for each candidate, in order.
func (c Checker) evaluateAll(ctx context.Context, selected selection, evaluator *evaluate.Evaluator, known fetch.Result) ([]outcome, error) {
	remembered, err := selected.memory.recall(ctx, c.Index, evaluator, known)
	if err != nil {
		return nil, err
	}
	outcomes := make([]outcome, len(selected.candidates))
	var due []int
	for i, repo := range selected.candidates {
		var isKnown bool
		outcomes[i], isKnown = remembered(repo.indexed)
		if !isKnown {
			due = append(due, i)
		}
	}
	c.Index.Log.Debug("evaluating", "repositories", len(due))
	judge := c.judge(ctx, selected, evaluator)
	name := func(i int) string { return selected.candidates[i].name }
	_, err = parallel.Map(ctx, c.Index.Work, due, name, func(i int) (done struct{}, err error) {
		outcomes[i], err = c.evaluateOne(ctx, selected.candidates[i], judge)
		selected.candidates[i].load = nil // It holds a folder's facts.
		return done, err
	})
	if err == nil {
		selected.memory.keep(selected.candidates, outcomes, known)
	}
	return outcomes, err
}

func (c Checker) evaluateOne(ctx context.Context, repo candidate, judge judge) (outcome, error) {
	judge.skipsPinning = repo.isArchive
	subject, findings, err := judge.findings(repo.load)
	if err != nil {
		return outcome{}, err
	}
	unfollowed := c.noteImports(ctx, repo, subject, findings, judge)
	o := outcome{
		findings: findings, gaps: subject.Gaps, pins: maps.Clone(subject.Omitted), settings: subject.Settings,
		projects: subject.projects, owners: subject.owners,
	}
	for i := range subject.Pins {
		pin := &subject.Pins[i]
		o.pins[pin.Type]++
		if pin.Type == ecosystem.DockerImage && judge.Images.AccountsFor(pin.Image()) {
			o.accountedImages++
		}
	}
	if repo.base != nil {
		o, err = repo.base.keepAdded(ctx, o, subject, judge, c.Index.Now)
	}
	// A change that adds no such finding has no use for the imports.
	if slices.ContainsFunc(o.findings, imports.IsOfGo) {
		o.gaps = slices.Concat(o.gaps, unfollowed)
	}
	return o, err
}
