package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/deps/load"
)

// comparison is one repository before and after a change.
type comparison struct {
	base, head subject
	// unexcluded is the head without the excludes that the change itself adds; nil when it adds none.
	unexcluded *subject
	// touched are the changed paths, sorted.
	touched []string
}

// checkChange reports only what a change adds to the repositories at the request's paths.
func checkChange(ctx context.Context, env Env, request DependencyRequest) (report.Report, error) {
	trees, err := env.discover(ctx, request.Paths)
	if err != nil {
		return report.Report{}, err
	}
	labels := treeLabels(trees)
	compared, err := eachRepository(ctx, env, trees, treeName, func(tree load.Tree) (comparison, error) {
		return env.compare(ctx, labels[tree.Dir], tree.Committable(), request.Base)
	})
	if err != nil {
		return report.Report{}, err
	}
	var bases, heads, unexcluded []subject
	for _, c := range compared {
		bases = append(bases, c.base)
		heads = append(heads, c.head)
		if c.unexcluded != nil {
			unexcluded = append(unexcluded, *c.unexcluded)
		}
	}
	check, err := env.newTreeCheck(ctx, slices.Concat(heads, unexcluded), request)
	if err != nil {
		return report.Report{}, err
	}
	isIgnored := env.isIgnoredIn(heads)
	before, now := check.findings(bases), check.findings(heads)
	added := subtract(now, before, isIgnored)
	result, err := check.report(ctx, heads, added)
	result.Scope.Base, result.Scope.Existing = request.Base, len(now)-len(added)
	for _, c := range compared {
		env.markNewSettings(&result, c.head, c.base.settings)
		if c.unexcluded != nil {
			hidden := subtract(check.findings([]subject{*c.unexcluded}), now, isIgnored)
			result.Ignored = append(result.Ignored, newlyExcluded(hidden)...)
		}
	}
	return result, err
}

// compare reads a repository as it is, and as it was where its change left ref.
func (e Env) compare(ctx context.Context, name string, tree load.Tree, ref string) (comparison, error) {
	checkout, ok := git.At(tree.Dir)
	if !ok {
		return comparison{}, fmt.Errorf("--base needs a git repository, and %s is none", tree.Dir)
	}
	commit, err := checkout.Base(ctx, ref)
	if err != nil {
		return comparison{}, err
	}
	e.Log.Debug("base", "repository", name, "commit", commit)
	head, headErr := e.loadTree(name, tree)
	files, baseErr := e.filesAt(ctx, checkout, commit, tree.Skipped...)
	touched, err := checkout.Touched(ctx, commit, "")
	if err := cmp.Or(headErr, baseErr, err); err != nil {
		return comparison{}, err
	}
	slices.Sort(touched)
	c := comparison{base: newSubject(dep.Repository{Name: name, Files: files}, tree), head: head, touched: touched}
	c.weighGaps()
	if len(addedExcludes(head.settings, c.base.settings)) > 0 {
		unexcluded, err := e.loadTree(name, tree.Excluding(c.base.settings.ExcludedPaths))
		c.unexcluded = &unexcluded
		return c, err
	}
	return c, nil
}

// filesAt reads a commit. What the work tree skips is skipped here too, lest its findings hide new ones elsewhere.
func (e Env) filesAt(ctx context.Context, checkout git.Checkout, commit string, skipped ...dep.File) ([]dep.File, error) {
	snapshot, err := checkout.Snapshot(ctx, commit)
	if err != nil {
		return nil, err
	}
	skipped = slices.DeleteFunc(slices.Clone(skipped), func(file dep.File) bool { return file.Gaps[0].Kind != report.GapSkipped })
	isSkipped := map[string]bool{}
	for _, file := range skipped {
		isSkipped[file.Path] = true
	}
	loader := e.loader()
	paths := slices.DeleteFunc(loader.Select(snapshot.Paths()), func(path string) bool { return isSkipped[path] })
	submodules := slices.DeleteFunc(load.Submodules(snapshot.Submodules()), func(file dep.File) bool { return isSkipped[file.Path] })
	files := loader.Files(snapshot, paths, append(skipped, submodules...), nil).Read
	return files, snapshot.Close()
}

// weighGaps leaves a gap decisive only if the change brings it, touches its file, or touches a file that it may govern.
func (c comparison) weighGaps() {
	existing := map[report.Gap]bool{}
	for _, gap := range c.base.Gaps {
		existing[withoutWords(gap)] = true
	}
	touchedRefs := slices.DeleteFunc(slices.Clone(c.head.References), func(ref dep.Reference) bool { return !c.touches(ref.File) })
	for i, gap := range c.head.Gaps {
		governs := func(ref dep.Reference) bool {
			return gap.Types.Includes(string(ref.Type)) && load.OnTheWay(gap.At.File, path.Dir(ref.File))
		}
		matters := !existing[withoutWords(gap)] || c.touches(gap.At.File) || slices.ContainsFunc(touchedRefs, governs)
		c.head.Gaps[i].Decisive = gap.Decisive && matters
	}
}

// withoutWords drops the reason, which differs between a commit and the work tree where it quotes an error.
func withoutWords(gap report.Gap) report.Gap {
	gap.Reason = ""
	return gap
}

func (c comparison) touches(file string) bool {
	_, found := slices.BinarySearch(c.touched, file)
	return found
}
