package maven

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/pom"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// finder looks for POMs in the repository, and then outside it.
type finder struct {
	source  dep.Source
	builder *pom.Builder
	// builds are those that the POM may be part of, nearest first.
	builds []build
	// files holds nil for a path that has no POM.
	files map[string]*dep.POM
	// failure is the first POM that is there and cannot be read.
	failure error
}

// build is a POM and all the modules below it.
type build struct {
	// modules maps the name of each project to its file.
	modules map[string]string
	files   map[string]bool
}

func newFinder(source dep.Source, own *dep.POM) *finder {
	f := finderWithin(source)
	f.files[source.Path] = own
	f.builder.Defined = definedProperties(source)
	listed := map[string]bool{}
	for _, root := range f.possibleRoots(own) {
		if listed[root] {
			continue
		}
		found, _ := source.Shared("build of "+root, func(whole dep.Source) any { return listModules(whole, root) }).(build)
		f.builds = append(f.builds, found)
		listed = found.files
	}
	slices.Reverse(f.builds)
	// A damaged POM above is its own gap. If it is a parent, it is read again and reported.
	f.files, f.failure = map[string]*dep.POM{source.Path: own}, nil
	return f
}

// possibleRoots lists the POMs that may have this one as a module, outermost first: those above it, and a parent beside it.
func (f *finder) possibleRoots(own *dep.POM) []string {
	candidates := []string{own.Path}
	if own.ParentPath != "" {
		candidates = append(candidates, pomBeside(own.Path, own.ParentPath))
	}
	for folder := range manifest.FoldersAbove(path.Dir(own.Path)) {
		candidates = append(candidates, path.Join(folder, "pom.xml"))
	}
	slices.Reverse(candidates)
	return slices.DeleteFunc(candidates, func(file string) bool { return f.file(file) == nil })
}

func finderWithin(source dep.Source) *finder {
	f := &finder{source: source, files: map[string]*dep.POM{}}
	f.builder = &pom.Builder{Finder: f}
	return f
}

// definedProperties reads the -D options that Maven adds to every command line.
func definedProperties(source dep.Source) map[string]string {
	options := ""
	for folder := range manifest.FoldersAbove(source.Path) {
		if text, err := source.Read(path.Join(folder, ".mvn/maven.config")); err == nil {
			options = text
			break
		}
	}
	defined := map[string]string{}
	for option := range strings.FieldsSeq(options) {
		if definition, ok := strings.CutPrefix(option, "-D"); ok {
			name, value, _ := strings.Cut(definition, "=")
			defined[name] = value
		}
	}
	return defined
}

func listModules(source dep.Source, top string) build {
	f := finderWithin(source)
	modules := map[string]string{}
	queue, seen := []string{top}, map[string]bool{top: true}
	for i := 0; i < len(queue); i++ {
		project := f.file(queue[i])
		if project == nil {
			continue
		}
		name := f.builder.Coordinates(project).Name()
		modules[name] = cmp.Or(modules[name], project.Path)
		for _, module := range modulesOf(project) {
			if file := pomBeside(project.Path, module); !seen[file] {
				queue, seen[file] = append(queue, file), true
			}
		}
	}
	return build{modules: modules, files: seen}
}

func modulesOf(project *dep.POM) []string {
	var modules []string
	for _, section := range project.Sections {
		modules = append(modules, section.Modules...)
	}
	return modules
}

// pomBeside takes a folder for the pom.xml in it.
func pomBeside(file, relative string) string {
	beside := manifest.Beside(file, strings.ReplaceAll(relative, "\\", "/"))
	if strings.HasSuffix(beside, ".xml") {
		return beside
	}
	return path.Join(beside, "pom.xml")
}

// parsed is the outcome of parsing a file, which every module of a build shares.
type parsed struct {
	pom *dep.POM
	err error
}

func (f *finder) file(name string) *dep.POM {
	if known, ok := f.files[name]; ok {
		return known
	}
	var result parsed
	text, err := f.source.Read(name)
	if err == nil {
		result, _ = f.source.Shared("POM "+name, func(dep.Source) any {
			project, err := pom.Parse(text, name)
			return parsed{project, err}
		}).(parsed)
		err = result.err
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, dep.ErrExcluded) {
		f.fail(fmt.Errorf("%s: %w", name, err))
	}
	f.files[name] = result.pom
	return result.pom
}

func (f *finder) fail(err error) {
	if f.failure == nil {
		f.failure = err
	}
}

// module gives the project of this build that has these coordinates. Another release of it comes from outside.
func (f *finder) module(at dep.Coordinates) *dep.POM {
	name := at.Name()
	i := slices.IndexFunc(f.builds, func(b build) bool { return b.modules[name] != "" })
	if i < 0 {
		return nil
	}
	project := f.file(f.builds[i].modules[name])
	if project == nil || project.Version == at.Version || !isKnown(at.Version) {
		return project
	}
	// A project whose parent names that project again must not be looked up without end.
	builds := f.builds
	f.builds = nil
	defer func() { f.builds = builds }()
	if f.builder.Coordinates(project).Version != at.Version {
		return nil
	}
	return project
}

func (f *finder) isOwn(at dep.Coordinates) bool { return f.module(at) != nil }

func (f *finder) isExcluded(at dep.Coordinates) bool {
	return f.source.IsExcluded != nil && f.source.IsExcluded(at.Package())
}

// Parent implements pom.Finder.
func (f *finder) Parent(child *dep.POM) *dep.POM {
	wanted := child.Parent.Coordinates
	if child.Path != "" && child.ParentPath != "" {
		beside := f.file(pomBeside(child.Path, child.ParentPath))
		if beside != nil && beside.Name() == wanted.Name() && mayBeSame(beside.Version, wanted.Version) {
			return beside
		}
	}
	return f.Find(wanted)
}

func mayBeSame(version, wanted string) bool {
	return version == wanted || !isKnown(version) || !isKnown(wanted) || strings.ContainsAny(wanted, "[(")
}

// Find implements pom.Finder.
func (f *finder) Find(at dep.Coordinates) *dep.POM {
	if own := f.module(at); own != nil || f.source.POMs == nil || !at.IsRelease() {
		return own
	}
	found, err := f.source.POMs.POM(at)
	if err != nil && f.isExcluded(at) {
		err = errors.New("that of an excluded package")
	}
	f.fail(err)
	return found
}

// Versions implements pom.Finder.
func (f *finder) Versions(of dep.Coordinates) []string {
	if f.source.POMs == nil || !of.HasName() {
		return nil
	}
	versions, err := f.source.POMs.Versions(of)
	f.fail(err)
	return versions
}
