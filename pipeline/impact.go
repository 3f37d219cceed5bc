package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/deps/load"
	"github.com/blastradius/blastradius/stages/rank"
)

// ImpactRequest names a diff.
type ImpactRequest struct {
	// Dir is the repository, or the part of it to look at.
	Dir string
	// Base is compared from the merge base. Head is empty for the work tree, uncommitted edits included.
	Base, Head string
	// As is the version that the change will be released as; empty to work it out.
	As string
}

// Impact says which other repositories a diff reaches, which of their call sites it breaks and when,
// and which of this repository's own call sites its upgrades break. Gate gives the verdict.
func Impact(ctx context.Context, env Env, request ImpactRequest) (result report.Diff, err error) {
	dir, err := filepath.Abs(request.Dir)
	checkout, ok := git.Enclosing(resolved(dir))
	if err != nil || !ok {
		return result, cmp.Or(err, fmt.Errorf("a diff needs a git repository, and %s is in none", request.Dir))
	}
	from, to, err := checkout.Span(ctx, request.Base, request.Head)
	if err != nil {
		return result, err
	}
	changed, err := checkout.Touched(ctx, from, to)
	if err != nil {
		return result, err
	}
	if within, _ := filepath.Rel(checkout.Dir, resolved(dir)); within != "." {
		changed = slices.DeleteFunc(changed, func(file string) bool { return !(load.Tree{Within: []string{filepath.ToSlash(within)}}).Covers(file) })
	}
	d := diff{Env: env, identity: checkout.Identity(), changed: changed, sites: newSiteReader(env), listsReach: func(dep.Type) bool { return true }}
	result.Changed, result.Scope.Repositories = len(changed), []string{d.identity.Name}
	if env.Config.Exclude.Repository(d.identity.Key, d.identity.Name, checkout.Dir) {
		return result, fmt.Errorf("%s: %w", d.identity.Name, ErrExcluded)
	}
	d.releases = gitReleases(ctx, checkout, from, to, request.As)
	err = withRevisions(ctx, checkout, from, to, func(before, after git.Files) error {
		d.read(before, after)
		return errors.Join(d.followPublications(ctx), d.checkUpgrades(ctx))
	})
	if err != nil {
		return result, err
	}
	rank.Findings(d.findings, nil)
	gaps, err := d.indexGaps(ctx, &result.Scope)
	result.Findings, result.Gaps = d.findings, slices.Concat(d.gaps, gaps)
	env.applyIgnores(&result.Report, []subject{{Inventory: dep.Inventory{Repository: d.identity.Name}, settings: d.after.repository().Settings()}})
	env.narrate(result.Findings)
	return result, err
}

func withRevisions(ctx context.Context, checkout git.Checkout, from, to string, use func(before, after git.Files) error) error {
	before, err := checkout.Files(ctx, from)
	if err != nil {
		return err
	}
	after, err := checkout.Files(ctx, to)
	if err != nil {
		return errors.Join(err, before.Close())
	}
	return errors.Join(use(before, after), before.Close(), after.Close())
}

// diff is one repository before and after a change, and what has been found about it.
type diff struct {
	Env
	identity      git.Identity
	changed       []string
	before, after revision
	releases      releases
	sites         *siteReader
	// listsReach picks the types whose consumers are listed even when nothing is known to break.
	listsReach func(dep.Type) bool

	findings []report.Finding
	gaps     []report.Gap
}

// read parses at the base only what has changed since. Lockfiles say nothing of interfaces, and are left out.
func (d *diff) read(before, after git.Files) {
	loader := d.manifestLoader()
	d.after = revision{Files: after, facts: loader.Files(after, loader.Select(slices.Clone(after.Paths)), nil, nil).Read}
	existed := slices.DeleteFunc(slices.Clone(d.changed), func(file string) bool {
		_, found := slices.BinarySearch(before.Paths, file)
		return !found
	})
	d.before = revision{Files: before, facts: dep.Merge(d.after.facts, loader.Files(before, loader.Select(existed), nil, nil).Read, d.changed)}
}

// indexGaps says what keeps the index from being the whole truth about the consumers, and dates the scope.
func (d *diff) indexGaps(ctx context.Context, scope *report.Scope) ([]report.Gap, error) {
	index, err := d.indexState(ctx)
	if errors.Is(err, ErrEmptyIndex) {
		// Without an index, a changed interface could pass for a harmless one.
		return []report.Gap{{Reason: "consumers are not known: " + err.Error(), Decisive: len(d.findings) > 0}}, nil
	}
	if scope.IndexedAt = index.asOf; len(index.unreadable) > 0 {
		reason := report.Count(len(index.unreadable), "indexed file", "indexed files") + " could not be read, and may hold a consumer: `blastradius repos` lists them"
		index.unreadable = []report.Gap{{Reason: reason}}
	}
	return index.gaps(), err
}
