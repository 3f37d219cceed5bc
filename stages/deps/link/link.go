// Package link joins a repository's manifests to the lockfiles that decide them.
package link

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
)

// linker holds a repository while its files are joined.
type linker struct {
	dep.Inventory
	workspaces
	// graphs are the lockfiles in path order, and graphsIn the same by type and folder.
	graphs   []*graph
	graphsIn map[site][]*graph
	files    map[string]*dep.File
	// pinnedBy holds the ranges that an exact requirement in another file decides.
	pinnedBy map[dep.Reference][]dep.Reference
	includes includes
	// compiled lists the requirements files that were compiled from the manifest at a path.
	compiled    map[string][]*dep.File
	constraints map[*dep.File]constraints
	overrides   map[overridden][]dep.Override
	// absorbed are the constraints that have become part of a range.
	absorbed map[dep.Reference]bool
	// outside lists the lockfiles that have a project at a site which is not beneath them, as Rush's do.
	outside map[site][]outsider
	// installers lists the manifests that depend on the folder at a site.
	installers map[site][]*dep.File
	// unlocked are the manifests that no lockfile governs.
	unlocked []string
	jvm      jvmBuilds
}

// Repository joins each reference to the lockfiles that govern it. It leaves the repository as it is.
func Repository(repo dep.Repository) dep.Inventory { return Only(repo, nil) }

// Only is Repository without a pin for each indirect package that is not wanted. Those are only counted. A nil test wants all.
func Only(repo dep.Repository, wanted func(dep.Artifact) bool) dep.Inventory {
	repo.Files = repo.WithNamespace()
	l := linker{
		Inventory: dep.Inventory{Repository: repo.Name, Omitted: map[ecosystem.Type]int{}}, workspaces: findWorkspaces(repo.Files),
		graphsIn: map[site][]*graph{}, files: map[string]*dep.File{}, pinnedBy: map[dep.Reference][]dep.Reference{},
		compiled: map[string][]*dep.File{}, constraints: map[*dep.File]constraints{}, overrides: map[overridden][]dep.Override{},
		absorbed: map[dep.Reference]bool{}, outside: map[site][]outsider{}, installers: map[site][]*dep.File{},
	}
	files := l.register(repo.Files)
	for _, file := range files {
		if isPOM(file.Path) || isGradle(file.Path) {
			l.linkJVM(file)
		} else {
			l.linkFile(file)
		}
	}
	l.addOverrides(files)
	l.joinPinned()
	l.reportUnlocked()
	l.reportUnresolvedJVM()
	l.addImplied(files)
	settings := repo.Settings()
	for i := range l.Pins {
		l.Pins[i].FindingScope = scopeOfPin(&l.Pins[i], settings)
	}
	for _, g := range l.graphs {
		g.addPins(&l.Inventory, wanted, settings)
	}
	byPath := l.files
	l.GoSources = func(goMod string) []dep.GoSource { return goSources(goMod, byPath) }
	repo.ScopeRegistries().Apply(&l.Inventory)
	return l.Inventory
}

// register indexes the files, and returns those that count.
func (l *linker) register(all []dep.File) (files []*dep.File) {
	for i := range all {
		l.files[all[i].Path] = &all[i]
	}
	for i := range all {
		if !l.isSuperseded(all[i].Path) {
			files = append(files, &all[i])
		}
	}
	selectGoModules(files, l.files)
	l.includes = newIncludes(files, l.files)
	for _, file := range files {
		l.registerOverrides(file)
		if file.Lock != nil {
			l.registerLock(newGraph(file))
		}
		if file.Project != nil {
			l.registerProject(file)
		}
	}
	return files
}

// isSuperseded reports whether the package manager reads another lockfile of the folder in place of this one.
func (l *linker) isSuperseded(file string) bool {
	folder, name := path.Split(file)
	return slices.ContainsFunc(ecosystem.All(), func(e *ecosystem.Ecosystem) bool {
		successor, ok := e.Link.Superseded[name]
		return ok && l.files[folder+successor] != nil
	})
}

func (l *linker) registerLock(g *graph) {
	l.graphs = append(l.graphs, g)
	l.graphsIn[g.site] = append(l.graphsIn[g.site], g)
	for _, importer := range g.Importers {
		if strings.HasPrefix(importer.Dir, "../") {
			at := site{g.Type, path.Join(installFolder(g.dir), importer.Dir)}
			l.outside[at] = append(l.outside[at], outsider{g, importer.Dir})
		}
	}
}

func (l *linker) registerProject(file *dep.File) {
	for _, input := range file.Project.CompiledFrom {
		l.compiled[input] = append(l.compiled[input], file)
	}
	kind, _ := ecosystem.OfManifest(file.Path)
	for _, folder := range file.Project.Folders {
		at := site{kind, folder}
		l.installers[at] = append(l.installers[at], file)
	}
}

func (l *linker) linkFile(file *dep.File) {
	governors := l.governors(file)
	isImported := l.isImportedByProject(file)
	isAnsweredElsewhere := len(governors) > 0 || l.isCompiled(file) || isImported
	for _, gap := range file.Gaps {
		if !gap.UnlessLocked || !isAnsweredElsewhere {
			l.gap(file.Path, gap)
		}
	}
	var stale []dep.Reference
	l.References = slices.Grow(l.References, len(file.References))
	for _, ref := range file.References {
		if isImported && strings.Contains(ref.Spec, "$") {
			continue
		}
		switch l.decide(file, &ref, governors) {
		case ownPackage:
			continue
		case undecided:
			if l.isPlaceholder(file, ref) {
				continue
			}
			if ref.Conditional && len(governors) > 0 {
				ref.Scope = dep.Peer // Some other machine may take its branch.
			}
			pinned := l.pinAlone(file, &ref)
			// A peer need not be installed, nor a catalog's entry used.
			if ref.Scope != dep.Peer && !ref.Catalog && (!pinned || len(l.compiled[file.Path]) == 0) {
				stale = append(stale, ref)
			}
		}
		l.References = append(l.References, ref)
	}
	if len(stale) > 0 {
		l.noteUndecided(file, governors, stale)
	}
}

func (l *linker) noteUndecided(file *dep.File, governors []governor, stale []dep.Reference) {
	if _, lockable := ecosystem.OfManifest(file.Path); len(governors) > 0 && !governors[0].partial {
		l.reportOutOfDate(governors[0].path, stale)
	} else if lockable {
		l.unlocked = append(l.unlocked, file.Path)
	}
}

// isImportedByProject reports whether an MSBuild project imports the file. The project repeats the references whose versions only it knows.
func (l *linker) isImportedByProject(file *dep.File) bool {
	return slices.ContainsFunc(l.includes.above[file], func(importer *dep.File) bool {
		kind, _ := ecosystem.OfManifest(importer.Path)
		return kind == ecosystem.NuGetPackage
	})
}

// decision is what becomes of a reference.
type decision uint8

const (
	undecided decision = iota
	decided
	ownPackage
)

// decide sets the reference's version, and makes it a user of the packages that answer it.
func (l *linker) decide(file *dep.File, ref *dep.Reference, governors []governor) decision {
	if ref.Type == ecosystem.TerraformProvider {
		return l.decideProvider(file, *ref)
	}
	sibling := l.isSibling(file.Path, *ref)
	result := undecided
	for _, g := range governors {
		result = max(result, g.answer(ref, sibling))
	}
	if result == undecided && sibling {
		return ownPackage
	}
	return result
}

// decideProvider only finds the package, since a provider is resolved as its file is read.
func (l *linker) decideProvider(file *dep.File, ref dep.Reference) decision {
	for _, g := range l.graphsIn[site{ref.Type, path.Dir(file.Path)}] {
		if i := slices.IndexFunc(g.Packages, func(p dep.Package) bool { return strings.EqualFold(p.Name, ref.Name) }); i >= 0 && ref.Resolved != "" {
			g.users[int32(i)] = append(g.users[int32(i)], ref)
			return decided
		}
	}
	return undecided
}

// isCompiled reports whether a requirements file was compiled from the manifest, or from another of the same Python project.
func (l *linker) isCompiled(file *dep.File) bool {
	kind, _ := ecosystem.OfManifest(file.Path)
	return kind == ecosystem.PythonPackage && slices.ContainsFunc([]string{"pyproject.toml", "setup.py", "setup.cfg"}, func(name string) bool {
		return len(l.compiled[path.Join(path.Dir(file.Path), name)]) > 0
	})
}

// pinAlone makes the pin of a reference that no lockfile decides, and reports whether another line decides it instead.
func (l *linker) pinAlone(file *dep.File, ref *dep.Reference) (pinned bool) {
	deciders := l.overriding(file, *ref)
	if len(deciders) == 0 || len(l.compiled[file.Path]) > 0 {
		deciders = append(l.exactRequirements(file, *ref), deciders...)
	}
	if len(deciders) == 0 {
		ref.Resolved = cmp.Or(ref.Resolved, l.inheritedTag(file, *ref))
		l.Pins = append(l.Pins, dep.Pin{Reference: l.narrowed(file, *ref), Users: []dep.Reference{*ref}})
		return false
	}
	if deciders[0].Name == ref.Name {
		ref.Resolved = cmp.Or(ref.Resolved, deciders[0].InUse())
	}
	for _, other := range deciders {
		l.pinnedBy[other] = append(l.pinnedBy[other], *ref)
	}
	return true
}

func (l *linker) gap(file string, gap dep.Gap) {
	l.Gaps = append(l.Gaps, gap.In(l.Repository, file))
}
