package impact

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/source"
	"github.com/blastradius/blastradius/stages/diff/contract"
	"github.com/blastradius/blastradius/stages/diff/exports"
)

// changedPackage is a package of this repository whose exports the diff may have changed.
type changedPackage struct {
	release    contract.Release
	comparison *exports.Comparison
	changes    []exports.Change
	// isTouched is false for a package that only re-exports what changed in another.
	isTouched bool
	consumers []codeConsumer
}

// compareExports finds the lines in other repositories that the change to this one's exports breaks.
func (d *diff) compareExports(ctx context.Context, before, after *exports.Files) error {
	packages, err := d.changedPackages(ctx, before, after)
	if err != nil {
		return err
	}
	imports, err := d.readConsumers(ctx, packages)
	if err != nil {
		return err
	}
	for _, p := range packages {
		d.judgeConsumers(p, imports)
	}
	for _, files := range []*exports.Files{after, before} {
		if file, cause := files.Unread(); cause != nil && len(packages) > 0 {
			at := report.Location{Repository: d.identity.Name, File: file}
			d.gaps = append(d.gaps, report.Gap{At: at, Kind: report.GapUnreadable, Reason: "its exports cannot be read: " + cause.Error(), Decisive: true})
			break
		}
	}
	return d.notePrivatePackages(ctx)
}

// notePrivatePackages names the changed packages that are marked private, and that other repositories ask for all the same.
// Some are published from a build folder or taken from git, and some only share a public package's name.
func (d *diff) notePrivatePackages(ctx context.Context) error {
	published := d.ownPublications(d.before.facts)
	for _, file := range d.before.facts {
		if file.Project == nil || file.Project.Name == "" || !contract.KindOf(file.Project.Type).HasExports {
			continue
		}
		own := dep.Publication{Artifact: dep.Artifact{Type: file.Project.Type, Name: file.Project.Name}, Folder: path.Dir(file.Path)}
		isPublished := slices.ContainsFunc(published, func(p dep.Publication) bool { return p.Canonical() == own.Canonical() })
		if isPublished || !slices.ContainsFunc(d.changed, contract.Unit{Publication: own}.MadeFrom) {
			continue
		}
		sites, err := d.sites.of(ctx, own.Artifact)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(sites, func(site contract.Site) bool { return site.Repository != d.identity.Name }) {
			reason := fmt.Sprintf("%s is marked private, so its exports were not compared: if it is the package that others use, list it under `publishes` in %s", own.Name, dep.SettingsFile)
			d.gaps = append(d.gaps, report.Gap{At: report.Location{Repository: d.identity.Name, File: file.Path}, Reason: reason})
		}
	}
	return nil
}

func (d *diff) changedPackages(ctx context.Context, before, after *exports.Files) (packages []changedPackage, err error) {
	published := slices.DeleteFunc(d.ownPublications(d.before.facts), func(p dep.Publication) bool { return !contract.KindOf(p.Type).HasExports })
	changesScripts := slices.ContainsFunc(d.changed, source.IsScript)
	publishedNow := d.ownPublications(d.after.facts)
	for _, was := range lists.DistinctBy(published, dep.Publication.Canonical) {
		p := changedPackage{release: contract.Release{Repository: d.identity.Name, Unit: contract.Unit{Publication: was}}}
		p.isTouched = slices.ContainsFunc(d.changed, p.release.MadeFrom)
		if !p.isTouched && (was.Type != ecosystem.NPMPackage || !changesScripts) {
			continue
		}
		now := packageAfter(was, publishedNow)
		p.comparison = &exports.Comparison{Before: before.Open(was.Artifact, was.Folder), After: after.Open(was.Artifact, now.Folder), Changed: d.changed}
		if err := d.findConsumers(ctx, &p, now); err != nil {
			return nil, err
		}
		if len(p.consumers) > 0 {
			packages = append(packages, p)
		} else if p.isTouched {
			d.noteUnconsumed(p)
		}
	}
	return packages, nil
}

// packageAfter finds a package after the change. A Go module keeps its place when a major version changes its path.
// One that is gone has no Folder.
func packageAfter(was dep.Publication, after []dep.Publication) dep.Publication {
	var found dep.Publication
	for _, now := range after {
		isSame := now.Canonical() == was.Canonical()
		if isSame && now.Folder == was.Folder {
			return now
		}
		if isSame || found.Folder == "" && now.Folder == was.Folder && isOtherMajor(was.Artifact, now.Artifact) {
			found = now
		}
	}
	return found
}

// publicChanges leaves out what Python code is not meant to import.
func (p changedPackage) publicChanges() []exports.Change {
	return slices.DeleteFunc(slices.Clone(p.changes), func(change exports.Change) bool { return change.IsPrivate })
}

// noteUnconsumed is a note and no finding, since most projects with a manifest are applications that nobody can import.
func (d *diff) noteUnconsumed(p changedPackage) {
	changes := p.publicChanges()
	if len(changes) == 0 {
		return
	}
	d.reached = append(d.reached, p.release.Artifact)
	names := lists.Map(changes, func(change exports.Change) string { return cmp.Or(change.Name, change.Module) })
	reason := fmt.Sprintf("%s loses or changes %s, and no indexed repository uses it: consumers outside the index were not examined", p.release.Name(), someOf(names))
	d.gaps = append(d.gaps, report.Gap{At: report.Location{Repository: d.identity.Name, File: changes[0].File, Line: changes[0].Line}, Reason: reason})
}

func (d *diff) judgeConsumers(p changedPackage, imports map[int64]consumerImports) {
	result := newExportResult(p.release, p.comparison)
	var unread []codeConsumer
	isUsed := false
	for _, consumer := range p.consumers {
		read := imports[consumer.ID]
		if read.err != nil {
			unread = append(unread, consumer)
			continue
		}
		for _, importer := range read.importers {
			if ref, ok := consumer.referenceFor(importer.Path); ok {
				row := report.Impact{Spec: ref.Spec, Arrives: p.arrival(ref)}
				result.add(consumer.Label, consumer.view(importer, ref, p.release.Artifact), row, read.facts)
			}
		}
		isUsed = isUsed || !consumer.isUndeclared
	}
	switch isUsed = isUsed || result.isImported; {
	case isUsed && p.isTouched:
		result.addUnused(p.publicChanges())
	case p.isTouched && len(unread) == 0:
		d.noteUnconsumed(p)
	}
	findings := result.findings()
	if len(findings) > 0 || p.isTouched && result.isImported {
		d.reached = append(d.reached, p.release.Artifact)
		d.comparesCode = true
	}
	d.findings = append(d.findings, findings...)
	if p.isTouched || len(p.changes) > 0 {
		d.gaps = slices.Concat(d.gaps, result.gaps(), p.unreadGaps(unread, imports))
	}
}

func (p changedPackage) arrival(ref dep.Reference) report.Arrival {
	if ref.File == "" && ref.Resolved != "" {
		return report.AtBump // Only a lockfile names it.
	}
	return contract.Arrives(ref, p.release.Version)
}

// unreadGaps names the consumers whose imports are not known. With a change to the exports, a declared one could hide a break.
func (p changedPackage) unreadGaps(unread []codeConsumer, imports map[int64]consumerImports) (gaps []report.Gap) {
	byCause := map[string][]codeConsumer{}
	for _, consumer := range unread {
		cause := imports[consumer.ID].err.Error()
		byCause[cause] = append(byCause[cause], consumer)
	}
	for _, cause := range sortedKeys(byCause) {
		names := lists.Map(byCause[cause], func(c codeConsumer) string { return c.Label })
		isDeclared := slices.ContainsFunc(byCause[cause], func(c codeConsumer) bool { return !c.isUndeclared })
		reason := fmt.Sprintf("what %s imports of %s is not known: %s", someOf(names), p.release.Name(), cause)
		gaps = append(gaps, report.Gap{Kind: report.GapStale, Reason: reason, Decisive: isDeclared && len(p.changes) > 0})
	}
	return gaps
}

// noteUncompared says once what the answer leaves out: what syntax does not show, and the packages of other ecosystems.
func (d *diff) noteUncompared() {
	if d.comparesCode {
		d.gaps = append(d.gaps, report.Gap{Reason: "exports were compared by name and number of arguments: types, members of instances and behaviour were not"})
	}
	uncompared := slices.DeleteFunc(slices.Concat(d.reached, d.upgraded), func(a dep.Artifact) bool { return !contract.KindOf(a.Type).IsUncomparedPackage() })
	for _, kind := range dep.TypesOf(uncompared) {
		var names []string
		for _, artifact := range uncompared {
			if artifact.Type == kind {
				names = append(names, artifact.Name)
			}
		}
		d.gaps = append(d.gaps, contract.NotCompared(kind, someOf(names)))
	}
}
