package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/deps/load"
	"github.com/blastradius/blastradius/stages/ignore"
	"github.com/blastradius/blastradius/stages/rank"
)

// comparison is what a changed repository is held against.
type comparison struct {
	loadBase reload
	// loadUnexcluded gives the head without the excludes that the change itself adds; nil when it adds none.
	loadUnexcluded reload
	// touched are the changed paths, sorted.
	touched  []string
	checkout git.Checkout
	commit   string
}

// compare reads a repository as it was where its change left ref.
func (r *folderReader) compare(ctx context.Context, head Subject, tree load.Tree, ref string) (*comparison, Subject, error) {
	checkout, ok := git.At(tree.Dir)
	if !ok {
		return nil, Subject{}, fmt.Errorf("--base needs a git repository, and %s is not one", tree.Dir)
	}
	commit, err := checkout.Base(ctx, ref)
	if err != nil {
		return nil, Subject{}, err
	}
	files, filesErr := r.loader.Commit(ctx, checkout, commit, tree.Skipped...)
	touched, touchedErr := checkout.Touched(ctx, commit, "")
	base, loadBase, err := r.keep(dep.Repository{Name: head.Repository, Files: files}, tree)
	if err := cmp.Or(filesErr, touchedErr, err); err != nil {
		return nil, Subject{}, err
	}
	slices.Sort(touched)
	compared := &comparison{loadBase: loadBase, touched: touched, checkout: checkout, commit: commit}
	if len(ignore.NewExcludes(head.Repository, base.Settings, head.Settings)) > 0 {
		_, compared.loadUnexcluded, err = r.readTree(head.Repository, tree.Excluding(base.Settings.ExcludedPaths))
	}
	return compared, base, err
}

// keepAdded narrows the head's outcome to what the change adds.
func (c *comparison) keepAdded(ctx context.Context, o outcome, head Subject, judge judge, now time.Time) (outcome, error) {
	base, before, err := judge.findings(c.loadBase)
	if err != nil {
		return o, err
	}
	if err := c.noteBaseImports(ctx, base, before, judge); err != nil {
		return o, err
	}
	ignores := ignore.New(now).Add(head.Repository, head.Settings)
	all := o.findings
	o.findings = subtract(all, before, ignores)
	o.existing, o.baseSettings = len(all)-len(o.findings), base.Settings
	o.changes = pinChanges(base, head)
	o.gaps = slices.Concat(c.weighGaps(head, base), ignore.NewExcludes(head.Repository, base.Settings, head.Settings))
	if c.loadUnexcluded == nil {
		o.cleared = judge.Comparable(cleared(before, all, o.gaps), head.Pins)
		return o, nil
	}
	_, unexcluded, err := judge.findings(c.loadUnexcluded)
	o.cleared = judge.Comparable(cleared(before, unexcluded, o.gaps), head.Pins)
	hidden := subtract(unexcluded, all, ignores)
	rank.Findings(hidden, nil)
	for _, finding := range hidden {
		o.excluded = append(o.excluded, report.Ignored{Finding: finding, Reason: "its path is excluded", New: true})
	}
	return o, err
}

// weighGaps leaves a gap decisive only if the change brings it, touches its file, or touches a file that it may govern.
func (c *comparison) weighGaps(head, base Subject) []report.Gap {
	existing := map[report.Gap]bool{}
	for _, gap := range base.Gaps {
		existing[withoutWords(gap)] = true
	}
	touchedRefs := slices.DeleteFunc(slices.Clone(head.References), func(ref dep.Reference) bool { return !c.touches(ref.File) })
	gaps := slices.Clone(head.Gaps)
	for i, gap := range gaps {
		governs := func(ref dep.Reference) bool {
			return gap.Types.Includes(string(ref.Type)) && load.OnTheWay(gap.At.File, path.Dir(ref.File))
		}
		matters := !existing[withoutWords(gap)] || c.touches(gap.At.File) || slices.ContainsFunc(touchedRefs, governs)
		gaps[i].Decisive, gaps[i].Untouched = gap.Decisive && matters, !matters
	}
	return gaps
}

// withoutWords drops the reason, which differs between a commit and the work tree where it quotes an error.
func withoutWords(gap report.Gap) report.Gap {
	gap.Reason = ""
	return gap
}

func (c *comparison) touches(file string) bool {
	_, found := slices.BinarySearch(c.touched, file)
	return found
}
