package link

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lockfile"
)

// goBuild is what decides the versions of one module, or of all in a workspace.
type goBuild struct {
	// replacements are by the module that they replace, strongest first.
	replacements map[string][]dep.Override
	// highest is the version that minimal version selection takes from the members' requirements.
	highest map[string]string
	// members gives the folder of each module of the workspace.
	members map[string]string
}

// selectGoModules puts in place of each go.mod a copy with the modules that `go list -m` would give.
func selectGoModules(files []*dep.File, byPath map[string]*dep.File) {
	workspaces := map[*dep.File]goBuild{}
	for i, file := range files {
		if file.Lock == nil || file.Lock.Type != ecosystem.GoModule {
			continue
		}
		work := goWorkspaceOf(file, byPath)
		if work == nil {
			files[i] = newGoBuild([]*dep.File{file}).apply(*file)
			continue
		}
		if _, known := workspaces[work]; !known {
			workspaces[work] = newGoBuild(goWorkspaceFiles(work, byPath))
		}
		files[i] = workspaces[work].apply(*file)
	}
}

func goWorkspaceFiles(work *dep.File, byPath map[string]*dep.File) []*dep.File {
	files := []*dep.File{work}
	for _, member := range work.Project.Includes {
		if byPath[member] != nil {
			files = append(files, byPath[member])
		}
	}
	return files
}

// goSources lists the modules whose packages the module of a go.mod can import, itself first.
func goSources(goMod string, byPath map[string]*dep.File) []dep.GoSource {
	file := byPath[goMod]
	if file == nil || file.Lock == nil || file.Project == nil {
		return nil
	}
	b := newGoBuild([]*dep.File{file})
	if work := goWorkspaceOf(file, byPath); work != nil {
		b = newGoBuild(goWorkspaceFiles(work, byPath))
	}
	for _, required := range file.Lock.Packages {
		b.require(required)
	}
	sources := []dep.GoSource{{Path: file.Project.Name, Folder: path.Dir(goMod)}}
	for name, folder := range b.members {
		sources = append(sources, dep.GoSource{Path: name, Folder: folder, InWorkspace: name != file.Project.Name})
	}
	for name, version := range b.highest {
		source := dep.GoSource{Path: name, Module: name, Version: version}
		if with, isReplaced := b.replacement(name, version); isReplaced {
			source = dep.GoSource{Path: name, Folder: with.Subpath, Module: with.Name, Version: with.Spec}
		}
		if b.members[name] == "" && name != file.Project.Name {
			sources = append(sources, source)
		}
	}
	return sources
}

// goWorkspaceOf is the nearest go.work, if that uses the module.
func goWorkspaceOf(module *dep.File, byPath map[string]*dep.File) *dep.File {
	for at := range (site{dir: path.Dir(module.Path)}).upwards() {
		work := byPath[path.Join(at.dir, "go.work")]
		if work == nil {
			continue
		}
		if work.Project != nil && slices.Contains(work.Project.Includes, module.Path) {
			return work
		}
		break
	}
	return nil
}

func newGoBuild(files []*dep.File) goBuild {
	b := goBuild{replacements: map[string][]dep.Override{}, highest: map[string]string{}, members: map[string]string{}}
	for _, file := range files {
		// Within a file, the replacement of one version wins over that of all.
		bySpecificity := func(x, y dep.Override) int { return cmp.Compare(y.Only, x.Only) }
		for _, override := range slices.SortedStableFunc(slices.Values(file.Overrides), bySpecificity) {
			override.With.File = file.Path
			b.replacements[override.Of] = append(b.replacements[override.Of], override)
		}
		if file.Lock == nil || file.Project == nil || len(files) == 1 {
			continue
		}
		if file.Project.Name != "" {
			b.members[file.Project.Name] = path.Dir(file.Path)
		}
		for _, required := range file.Lock.Packages {
			b.require(required)
		}
	}
	return b
}

func (b goBuild) require(module dep.Package) {
	if b.highest[module.Name] == "" || isLaterModule(module.Version, b.highest[module.Name]) {
		b.highest[module.Name] = module.Version
	}
}

func (b goBuild) replacement(name, version string) (dep.Reference, bool) {
	for _, override := range b.replacements[name] {
		if override.Only == "" || override.Only == version {
			return override.With, true
		}
	}
	return dep.Reference{}, false
}

func isLaterModule(a, b string) bool {
	order, ok := ecosystem.GoModule.Versions().Compare(a, b)
	return ok && order > 0
}

func (b goBuild) apply(file dep.File) *dep.File {
	if len(b.replacements)+len(b.highest) == 0 {
		return &file
	}
	required, direct := file.Lock.Packages, map[dep.Artifact][]dep.Reference{}
	for _, ref := range file.References {
		direct[ref.Artifact] = append(direct[ref.Artifact], ref)
	}
	modules := lockfile.NewBuilder(ecosystem.GoModule)
	importer := dep.Importer{Dir: "."}
	file.References = nil
	for _, asked := range required {
		used, ok := b.use(modules, file.Path, asked)
		if !ok {
			continue
		}
		index := modules.AddPlaced(used)
		for _, ref := range direct[dep.Artifact{Type: ecosystem.GoModule, Name: asked.Name}] {
			if ref.Resolved != asked.Version {
				continue
			}
			ref.Resolved = used.Version
			if used.Name != asked.Name {
				ref.Alias, ref.Name, ref.Spec, ref.Span = asked.Name, used.Name, used.Version, used.Span
			}
			file.References = append(file.References, ref)
			importer.Needs = append(importer.Needs, dep.Need{Package: index, Forced: true})
		}
	}
	slices.SortStableFunc(file.References, func(x, y dep.Reference) int { return x.Span.Line - y.Span.Line })
	modules.Lock.Importers = []dep.Importer{importer}
	file.Lock = &modules.Lock
	return &file
}

// use gives the module that is built for a requirement, unless that is a folder.
// A fork or folder may have the flaws of the module that it replaces, so that module is added too, marked by its origin.
func (b goBuild) use(modules *lockfile.Builder, file string, asked dep.Package) (dep.Package, bool) {
	if b.members[asked.Name] != "" {
		return asked, false
	}
	if isLaterModule(b.highest[asked.Name], asked.Version) {
		asked.Version = b.highest[asked.Name]
	}
	with, isReplaced := b.replacement(asked.Name, asked.Version)
	if !isReplaced {
		return asked, true
	}
	used := dep.Package{Name: with.Name, Version: with.Spec, Span: asked.Span}
	if with.File == file {
		used.Span = with.Span
	}
	switch {
	case with.Origin == dep.Folder:
		if !isPlaceholderVersion(asked.Version) {
			asked.Origin = dep.Folder
			modules.AddPlaced(asked)
		}
		return used, false
	case with.Name != asked.Name:
		asked.Origin = dep.Git
		modules.AddPlaced(asked)
	}
	return used, used.Name != ""
}

// isPlaceholderVersion knows what a go.mod requires of a module that was never published.
func isPlaceholderVersion(text string) bool {
	return text == "v0.0.0" || strings.HasSuffix(text, "-00010101000000-000000000000")
}
