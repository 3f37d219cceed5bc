package impact

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/source"
	"github.com/blastradius/blastradius/pipeline/index"
	"github.com/blastradius/blastradius/stages/deps/load"
	"github.com/blastradius/blastradius/stages/diff/contract"
	"github.com/blastradius/blastradius/stages/diff/exports"
)

// Upgrade moves one reference to an npm, Go or Python package. For a version that no file names yet,
// To is a copy of From with that version as its Spec and Resolved.
type Upgrade struct{ From, To dep.Reference }

// Consumer is the repository whose upgrades are judged.
type Consumer struct {
	// Dir is its checkout, which may have packages installed.
	Name, Dir string
	// Files is its source. The zero value stands for what is in Dir.
	Files git.Files
	// Facts are its dependency files, which give its settings, its owners, and the manifest that governs each source file.
	Facts []dep.File
}

// UpgradeResult is what some upgrades break in their own repository.
type UpgradeResult struct {
	// Findings are breaking changes. Each reaches the lines that it breaks, and points at the first.
	Findings []report.Finding
	// Gaps name the upgrades that could not be judged in full.
	Gaps []report.Gap
	// Compared says that some package which the repository imports was compared.
	Compared bool
}

// OfUpgrades says which lines of a repository break when packages go from one version to another.
// It takes each version from what is installed, else from an indexed checkout's tags, else by download if that is allowed.
func OfUpgrades(ctx context.Context, indexed index.Index, packages Packages, consumer Consumer, upgrades []Upgrade) (result UpgradeResult, err error) {
	upgrades = slices.DeleteFunc(slices.Clone(upgrades), func(u Upgrade) bool { return !contract.KindOf(u.To.Type).HasExports })
	if len(upgrades) == 0 {
		return result, nil
	}
	run := &upgradeRun{Consumer: consumer, opener: &opener{Index: indexed, Packages: packages, consumer: consumer}, failures: map[string][]dep.Reference{}}
	defer func() { err = errors.Join(err, run.opener.close()) }()
	if run.importers, err = readImporters(ctx, indexed.Loader, consumer, upgrades); err != nil {
		return result, err
	}
	run.declared = map[dep.Artifact][]dep.Reference{}
	for _, file := range consumer.Facts {
		for _, ref := range file.References {
			run.declared[ref.Canonical()] = append(run.declared[ref.Canonical()], ref)
		}
	}
	alike := map[move][]Upgrade{}
	for _, u := range upgrades {
		alike[moveOf(u)] = append(alike[moveOf(u)], u)
	}
	for _, first := range lists.DistinctBy(upgrades, moveOf) {
		run.judge(ctx, alike[moveOf(first)])
	}
	for _, cause := range sortedKeys(run.failures) {
		refs := run.failures[cause]
		names := someOf(lists.Map(refs, func(ref dep.Reference) string { return ref.Name + " " + versionOf(ref) }))
		reason := fmt.Sprintf("the API of %s was not compared: %s", names, cause)
		run.Gaps = append(run.Gaps, report.Gap{At: refs[0].At(consumer.Name), Types: dep.SetOf(refs[0].Type), Reason: reason})
	}
	return run.UpgradeResult, ctx.Err()
}

// versionOf is the version in use, else the spec.
func versionOf(ref dep.Reference) string { return cmp.Or(ref.InUse(), ref.Spec) }

// move is what the upgrades of several manifests may have in common.
type move struct {
	dep.Artifact
	alias, from, to string
}

func moveOf(u Upgrade) move {
	return move{u.To.Canonical(), aliasOf(u.To), versionOf(u.From), versionOf(u.To)}
}

func readImporters(ctx context.Context, loader load.Loader, consumer Consumer, upgrades []Upgrade) ([]source.Importer, error) {
	query := load.ImportQuery{Mentions: map[ecosystem.Type][]string{}, Excluded: dep.Repository{Files: consumer.Facts}.Settings().ExcludedPaths}
	for _, u := range upgrades {
		// Only a Python distribution itself tells which modules it has.
		if kind := u.To.Type; kind == ecosystem.PythonPackage {
			query.Mentions[kind] = nil
		} else if name := cmp.Or(u.To.Alias, exports.ImportName(u.To.Artifact)); !slices.Contains(query.Mentions[kind], name) {
			query.Mentions[kind] = append(query.Mentions[kind], name)
		}
	}
	if consumer.Files.FS == nil {
		return loader.ImportersOnDisk(ctx, consumer.Dir, query)
	}
	return loader.Importers(consumer.Files, consumer.Files.Paths, query), nil
}

// upgradeRun is one call of OfUpgrades.
type upgradeRun struct {
	Consumer
	UpgradeResult
	opener    *opener
	importers []source.Importer
	// declared has the repository's references, by canonical artifact.
	declared map[dep.Artifact][]dep.Reference
	// failures are the references that could not be compared, by cause.
	failures map[string][]dep.Reference
}

// judge compares one pair of versions, for the files that the upgrades' manifests govern.
func (r *upgradeRun) judge(ctx context.Context, alike []Upgrade) {
	from, to := alike[0].From, alike[0].To
	importers := r.governed(alike)
	isImported := slices.ContainsFunc(importers, func(importer source.Importer) bool { return mayImport(importer, to.Artifact) })
	// A Python distribution that the repository asks for may have modules of any name.
	mayHaveOtherNames := to.Type == ecosystem.PythonPackage && r.isDeclared(to) && len(importers) > 0
	if !isImported && !mayHaveOtherNames || r.opener.isShadowed(ctx, to) {
		return
	}
	after, err := r.opener.open(ctx, to, to.Artifact)
	if err != nil {
		if isImported || !r.opener.IsBrief {
			r.failures[err.Error()] = append(r.failures[err.Error()], to)
		}
		return
	}
	release := contract.Release{Repository: r.Name, Unit: contract.Unit{Publication: dep.Publication{Artifact: to.Artifact}}, Version: versionOf(to)}
	result := newExportResult(release, &exports.Comparison{Before: r.openEarlier(ctx, from, to.Artifact), After: after})
	for _, importer := range importers {
		result.add(r.Name, importer, report.Impact{Spec: to.Spec, Arrives: report.AtMerge}, r.Facts)
	}
	if result.comparison.Before == nil && len(result.changes) > 0 {
		reason := fmt.Sprintf("%s %s was not available, so some of the lines that break at %s may have been broken already", from.Name, versionOf(from), versionOf(to))
		r.Gaps = append(r.Gaps, report.Gap{At: to.At(r.Name), Reason: reason})
	}
	for _, finding := range result.findings() {
		finding.At = finding.Reach[0].At
		r.Findings = append(r.Findings, finding)
	}
	r.Gaps = lists.Distinct(append(r.Gaps, result.gaps()...))
	r.Compared = r.Compared || result.isImported
}

// openEarlier takes a range for its first version, since a later one may be the new version itself.
// It is nil where that cannot be had: whatever the repository uses is then taken to have been there.
func (r *upgradeRun) openEarlier(ctx context.Context, ref dep.Reference, as dep.Artifact) *exports.Package {
	ref.Resolved = cmp.Or(ref.InUse(), ref.Floor())
	if _, isVersion := ref.Type.Versions().Parse(ref.Resolved); !isVersion {
		return nil
	}
	earlier, _ := r.opener.open(ctx, ref, as)
	return earlier
}

func (r *upgradeRun) references(to dep.Reference) (refs []dep.Reference) {
	for _, ref := range r.declared[to.Canonical()] {
		if aliasOf(ref) == aliasOf(to) {
			refs = append(refs, ref)
		}
	}
	return refs
}

func (r *upgradeRun) isDeclared(to dep.Reference) bool { return len(r.references(to)) > 0 }

// governed picks the files of the package's language whose nearest manifest is one that is upgraded.
func (r *upgradeRun) governed(alike []Upgrade) (importers []source.Importer) {
	to := alike[0].To
	// A peer's range selects no version: its files get that of the manifest above.
	refs := slices.DeleteFunc(r.references(to), func(ref dep.Reference) bool { return ref.Scope == dep.Peer })
	refs = append(refs, goManifests(r.Facts, to)...)
	refs = append(refs, lists.Map(alike, func(u Upgrade) dep.Reference { return u.To })...)
	isUpgraded := func(ref dep.Reference) bool {
		return slices.ContainsFunc(alike, func(u Upgrade) bool { return u.To.File == ref.File })
	}
	nested := nestedGoModules(r.Facts, to)
	for _, importer := range r.importers {
		if kind := source.TypeOf(importer.Path); kind != to.Type && kind != "" {
			continue
		}
		importer = unaliased(withoutModules(importer, nested), to)
		isRelevant := to.Type == ecosystem.PythonPackage || mayImport(importer, to.Artifact)
		if isRelevant && slices.ContainsFunc(nearest(refs, importer.Path), isUpgraded) {
			importers = append(importers, importer)
		}
	}
	return importers
}

// mayImport goes by names alone.
func mayImport(importer source.Importer, artifact dep.Artifact) bool {
	artifact.Name = exports.ImportName(artifact)
	return importer.Unread != "" || slices.ContainsFunc(importer.Imports, func(imported source.Import) bool {
		if artifact.Type != ecosystem.PythonPackage && !strings.HasPrefix(imported.Specifier, artifact.Name) {
			return false
		}
		return slices.Contains(source.Providers(importer.Path, imported.Specifier), artifact.Canonical())
	})
}
