package impact

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/parallel"
	"github.com/blastradius/blastradius/internal/source"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/stages/deps/load"
	"github.com/blastradius/blastradius/stages/diff/contract"
	"github.com/blastradius/blastradius/stages/diff/exports"
)

// codeConsumer is an indexed repository that may import a package.
type codeConsumer struct {
	store.Repository
	// refs are its references to the package. One without a File stands for a lockfile's, or for none.
	refs []dep.Reference
	// isUndeclared marks a Python repository that names the package nowhere, and may get it through another.
	isUndeclared bool
	// ahead are the references that are past the release already.
	ahead []dep.Reference
}

// findConsumers fills in a package's changes and release, and the repositories whose imports are worth reading.
func (d *diff) findConsumers(ctx context.Context, p *changedPackage, now dep.Publication) error {
	artifact := p.release.Artifact
	sites, err := d.sites.of(ctx, artifact)
	if err != nil {
		return err
	}
	carried, err := d.Store.Carried(ctx, []dep.Artifact{artifact})
	if err != nil || !p.isTouched && len(carried) == 0 {
		return err
	}
	p.changes = p.comparison.Changes()
	// Any file of an npm package may be imported, and only its consumers tell which are.
	if len(p.changes) == 0 && (!p.isTouched || artifact.Type != ecosystem.NPMPackage && !p.comparison.MayBreakMore()) {
		d.comparesCode = d.comparesCode || p.isTouched && len(sites) > 0
		return nil
	}
	p.release.Version = d.releases.named(p.release.Publication, now)
	refs := map[int64][]dep.Reference{}
	for _, site := range sites {
		refs[site.Indexed] = append(refs[site.Indexed], site.Reference)
	}
	for _, pin := range carried {
		for _, id := range pin.Repositories {
			if refs[id] == nil {
				refs[id] = []dep.Reference{pin.Reference}
			}
		}
	}
	p.consumers, err = d.consumersOf(ctx, p, refs)
	if p.release.Version == "" && len(p.consumers) > 0 {
		p.release.Version = d.releases.nextMajor(now, sites)
	}
	return err
}

func (d *diff) consumersOf(ctx context.Context, p *changedPackage, refs map[int64][]dep.Reference) (consumers []codeConsumer, err error) {
	ids := slices.Collect(maps.Keys(refs))
	if p.release.Type == ecosystem.PythonPackage && len(p.changes) > 0 {
		others, err := d.Store.UsersOfType(ctx, p.release.Type)
		if err != nil {
			return nil, err
		}
		ids = append(ids, others...)
	}
	repos, err := d.Store.RepositoriesByID(ctx, ids)
	for _, repo := range repos {
		consumer := codeConsumer{Repository: repo, refs: refs[repo.ID], isUndeclared: refs[repo.ID] == nil}
		if consumer.isUndeclared {
			consumer.refs = []dep.Reference{{Artifact: p.release.Artifact}}
		}
		for _, ref := range consumer.refs {
			if len(p.release.NotAhead([]contract.Site{{Use: dep.Use{Reference: ref}}}, p.release.Version)) == 0 {
				consumer.ahead = append(consumer.ahead, ref)
			}
		}
		isOwn := repo.Identity == d.identity.Key || repo.Identity == d.upstream.Key
		if !isOwn && len(consumer.ahead) < len(consumer.refs) {
			consumers = append(consumers, consumer)
		}
	}
	return consumers, err
}

// referenceFor gives the reference through which a file gets the package. It is not ok where that is past the release.
func (c codeConsumer) referenceFor(file string) (dep.Reference, bool) {
	for _, ref := range nearest(c.refs, file) {
		if !slices.Contains(c.ahead, ref) {
			return ref, true
		}
	}
	return dep.Reference{}, false
}

// nearest picks the references whose manifests lie closest above a file; all of them where none lies above it.
func nearest(refs []dep.Reference, file string) []dep.Reference {
	found, longest := refs, -1
	for i := range refs {
		folder := governedFolder(refs[i])
		if !strings.HasPrefix(file, folder) || len(folder) < longest {
			continue
		}
		if len(folder) > longest {
			found, longest = nil, len(folder)
		}
		found = append(found, refs[i])
	}
	return found
}

// governedFolder is that of a reference's manifest, with its last "/". Python's requirements folder serves the project above it.
func governedFolder(ref dep.Reference) string {
	folder, _ := path.Split(ref.File)
	if ref.Type == ecosystem.PythonPackage && path.Base(folder) == "requirements" {
		return strings.TrimSuffix(folder, "requirements/")
	}
	return folder
}

// view gives a file's imports as they bear on a package. Without a declaration, only a module that is named for it counts.
func (c codeConsumer) view(importer source.Importer, ref dep.Reference, artifact dep.Artifact) source.Importer {
	if !c.isUndeclared {
		return unaliased(importer, ref)
	}
	importer.Unread = ""
	importer.Imports = slices.DeleteFunc(slices.Clone(importer.Imports), func(i source.Import) bool { return !isNamedFor(artifact, i.Specifier) })
	return importer
}

// isNamedFor reports whether a Python module has a distribution's name, or lies in the namespace with which that starts.
func isNamedFor(distribution dep.Artifact, dotted string) bool {
	top, _, _ := strings.Cut(dotted, ".")
	namespace, _, _ := strings.Cut(distribution.Canonical().Name, "-")
	return exports.IsNamesake(distribution.Name, top) || exports.IsNamesake(namespace, top)
}

// aliasOf is the name under which code imports an npm alias or a replaced Go module; empty for any other reference.
func aliasOf(ref dep.Reference) string {
	if ref.Type == ecosystem.PythonPackage {
		return "" // There it is only another spelling.
	}
	return ref.Alias
}

// unaliased spells the imports of an alias with the package's own name.
func unaliased(importer source.Importer, ref dep.Reference) source.Importer {
	if aliasOf(ref) == "" {
		return importer
	}
	var imports []source.Import
	for _, imported := range importer.Imports {
		if rest, ok := strings.CutPrefix(imported.Specifier, ref.Alias); ok && (rest == "" || rest[0] == '/') {
			imported.Specifier = ref.Name + rest
			imports = append(imports, imported)
		}
	}
	importer.Imports = imports
	return importer
}

// consumerImports is what was read of one consumer.
type consumerImports struct {
	importers []source.Importer
	// facts are its CODEOWNERS and settings.
	facts []dep.File
	err   error
}

// readConsumers reads each consumer once, for all the packages that it may import.
func (d *diff) readConsumers(ctx context.Context, packages []changedPackage) (map[int64]consumerImports, error) {
	var repos []store.Repository
	mentions := map[int64]map[ecosystem.Type][]string{}
	for _, p := range packages {
		for _, consumer := range p.consumers {
			if mentions[consumer.ID] == nil {
				mentions[consumer.ID] = map[ecosystem.Type][]string{}
				repos = append(repos, consumer.Repository)
			}
			own := mentions[consumer.ID]
			own[p.release.Type] = slices.Concat(own[p.release.Type], p.comparison.Prefixes(), aliasesOf(consumer.refs))
		}
	}
	name := func(repo store.Repository) string { return repo.Label }
	read, err := parallel.Map(ctx, parallel.Options{}, repos, name, func(repo store.Repository) (result consumerImports, err error) {
		result.facts, err = d.Store.SomeFiles(ctx, repo.ID, func(file string) bool { return file == dep.SettingsFile || path.Base(file) == "CODEOWNERS" })
		query := load.ImportQuery{Mentions: mentions[repo.ID], Excluded: dep.Repository{Files: result.facts}.Settings().ExcludedPaths}
		result.importers, result.err = d.Importers(ctx, repo, query)
		return result, err
	})
	byID := map[int64]consumerImports{}
	for i, result := range read {
		byID[repos[i].ID] = result
	}
	return byID, err
}

func aliasesOf(refs []dep.Reference) []string {
	return slices.DeleteFunc(lists.Map(refs, aliasOf), func(alias string) bool { return alias == "" })
}
