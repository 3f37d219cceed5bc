// Package impact says what a diff reaches and breaks in other repositories, and what its upgrades break in its own.
package impact

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/owners"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/index"
	"github.com/blastradius/blastradius/stages/diff/exports"
	"github.com/blastradius/blastradius/stages/ignore"
	"github.com/blastradius/blastradius/stages/rank"
)

// Of says which other repositories a change reaches, which of their call sites it breaks and when,
// and which of this repository's own call sites its upgrades break. Gate gives the verdict.
// As is the version that the change will be released as; empty to work it out.
func Of(ctx context.Context, indexed index.Index, change Change, as string, packages Packages) (result report.Diff, err error) {
	checkout := change.Checkout
	d := diff{Index: indexed, identity: checkout.Identity(), changed: change.Files, sites: newSiteReader(indexed), listsReach: func(ecosystem.Type) bool { return true }}
	d.upstream, err = upstreamOf(ctx, indexed.Store, checkout)
	if err != nil {
		return result, err
	}
	result.Changed, result.Scope.Repositories = len(change.Files), []string{d.identity.Name}
	result.Scope.Parts = map[string][]string{d.identity.Name: change.Within}
	d.releases = gitReleases(ctx, checkout, change.From, change.To, as)
	err = withRevisions(ctx, checkout, change.From, change.To, func(before, after git.Files) error {
		d.read(before, after)
		defer d.noteUncompared()
		return errors.Join(
			d.followPublications(ctx), d.compareExports(ctx, exports.NewFiles(before, d.before.Paths), exports.NewFiles(after, d.after.Paths)),
			d.checkUpgrades(ctx), d.checkPackageUpgrades(ctx, packages, checkout.Dir),
		)
	})
	if err != nil {
		return result, err
	}
	named, settings := owners.Of(d.after.facts), d.after.repository().Settings()
	for i, finding := range d.findings {
		d.findings[i].Owners, d.findings[i].Scope = named.File(finding.At.File), settings.ScopeOfPath(finding.At.File)
	}
	rank.Findings(d.findings, nil)
	gaps, err := d.indexGaps(ctx, &result.Scope)
	result.Findings, result.Gaps = d.findings, slices.Concat(d.gaps, gaps)
	if change.Excluded > 0 {
		reason := report.Count(change.Excluded, "changed file is", "changed files are") + " excluded by your settings"
		result.Gaps = append(result.Gaps, report.Gap{Kind: report.GapSettings, Reason: reason})
	}
	before, now := d.before.repository().Settings(), d.after.repository().Settings()
	ignore.New(d.Now).Add(d.identity.Name, now).Apply(&result.Report)
	ignore.New(d.Now).Add(d.identity.Name, before).MarkNew(&result.Report)
	result.Gaps = append(result.Gaps, ignore.NewExcludes(d.identity.Name, before, now)...)
	report.Narrate(d.Log, result.Findings)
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
	index.Index
	identity git.Identity
	// upstream is the repository that a fork's change is meant for; the zero value for none.
	upstream      git.Identity
	changed       []string
	before, after revision
	releases      releases
	sites         *siteReader
	// listsReach picks the types whose consumers are listed even when nothing is known to break.
	listsReach func(ecosystem.Type) bool
	// isEdit says that the diff is an agent's edit.
	isEdit bool

	// reached are the artifacts whose consumers the answer is about.
	reached []dep.Artifact
	// upgraded are the packages whose pins move, and comparesCode says that the exports of some package were compared.
	upgraded     []dep.Artifact
	comparesCode bool
	// ownBreaks counts the findings about upgraded packages, which no consumer bears on.
	ownBreaks int
	findings  []report.Finding
	gaps      []report.Gap
}

// read parses all of the head, and of the base only the files that changed. Lockfiles say nothing of interfaces, and are left out.
func (d *diff) read(before, after git.Files) {
	before.Paths = slices.DeleteFunc(before.Paths, d.Loader.Exclude.Paths.MatchPath)
	after.Paths = slices.DeleteFunc(after.Paths, d.Loader.Exclude.Paths.MatchPath)
	loader := d.Loader.WithoutLockfiles()
	d.after = revision{Files: after, facts: loader.Files(after, loader.Select(slices.Clone(after.Paths)), nil, nil).Read}
	// The settings and the files that they exclude are always read, because a change may exclude the files that it breaks.
	isNeeded := map[string]bool{dep.SettingsFile: true}
	for _, file := range d.changed {
		isNeeded[file] = true
	}
	excluded := d.after.repository().Settings().ExcludedPaths
	needed := slices.DeleteFunc(loader.Select(slices.Clone(before.Paths)), func(file string) bool {
		return !isNeeded[file] && !excluded.MatchPath(file)
	})
	read := loader.Files(before, needed, nil, nil).Read
	d.before = revision{Files: before, facts: dep.Merge(d.after.facts, read, slices.Collect(maps.Keys(isNeeded)))}
}
