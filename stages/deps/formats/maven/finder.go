package maven

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/pom"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// finder looks for POMs in the repository, and then outside it.
type finder struct {
	source  dep.Source
	builder *pom.Builder
	// modules maps the name of each project of the build to its file.
	modules map[string]string
	// files holds nil for a path that has no POM.
	files map[string]*dep.POM
	// failure is the first POM that is there and cannot be read.
	failure error
}

func newFinder(source dep.Source, own *dep.POM) *finder {
	f := finderWithin(source)
	f.files[source.Path] = own
	top := source.Path
	for folder := range manifest.FoldersAbove(source.Path) {
		if above := f.file(path.Join(folder, "pom.xml")); above != nil {
			top = above.Path
		}
	}
	f.failure = nil // A POM above that is no parent is its own gap.
	f.builder.Defined = definedProperties(source, path.Dir(top))
	listed := source.Shared("modules of "+top, func(whole dep.Source) any { return listModules(whole, top) })
	f.modules, _ = listed.(map[string]string)
	return f
}

func finderWithin(source dep.Source) *finder {
	f := &finder{source: source, files: map[string]*dep.POM{}}
	f.builder = &pom.Builder{Finder: f}
	return f
}

// definedProperties reads the -D options that Maven adds to every command line.
func definedProperties(source dep.Source, folder string) map[string]string {
	options, _ := source.Read(path.Join(folder, ".mvn/maven.config")) // Most builds have none.
	defined := map[string]string{}
	for option := range strings.FieldsSeq(options) {
		if definition, ok := strings.CutPrefix(option, "-D"); ok {
			name, value, _ := strings.Cut(definition, "=")
			defined[name] = value
		}
	}
	return defined
}

func listModules(source dep.Source, top string) map[string]string {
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
	return modules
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
	file, listed := f.modules[at.Name()]
	if !listed {
		return nil
	}
	project := f.file(file)
	if project == nil || project.Version == at.Version || !isKnown(at.Version) {
		return project
	}
	// A project whose parent names that project again must not be looked up without end.
	modules := f.modules
	f.modules = nil
	defer func() { f.modules = modules }()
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
