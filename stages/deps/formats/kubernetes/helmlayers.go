package kubernetes

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// valueLayers reads the values over which Helm lays those of one file: its chart's own, then a local subchart's.
type valueLayers struct {
	source dep.Source
	files  map[string]*tree.Node
}

func (l valueLayers) open(file string) *tree.Node {
	if _, known := l.files[file]; !known {
		l.files[file] = manifest.ReadYAMLAt(l.source, file)
	}
	return l.files[file]
}

// beneath merges the maps at a path of keys. The fields that win come first.
func (l valueLayers) beneath(keys []string) *tree.Node {
	merged, chart := &tree.Node{Kind: tree.Map}, ""
	for dir := range manifest.FoldersAbove(l.source.Path) {
		if l.open(path.Join(dir, "Chart.yaml")) != nil {
			chart = dir
			break
		}
	}
	for ; chart != "" && len(keys) > 0; keys = keys[1:] {
		if file := path.Join(chart, "values.yaml"); file != l.source.Path {
			merged.Fields = append(merged.Fields, l.open(file).Get(keys...).Entries()...)
		}
		chart = l.subchart(chart, keys[0])
	}
	return merged
}

// subchart is the folder of the subchart that a section of a chart's values configures, were it in the repository.
func (l valueLayers) subchart(chart, section string) string {
	dependencies := l.open(path.Join(chart, "Chart.yaml")).Get("dependencies").Elements()
	i := slices.IndexFunc(dependencies, func(d *tree.Node) bool { return manifest.FirstText(d, "alias", "name").Text() == section })
	if i < 0 {
		return path.Join(chart, "charts", section)
	}
	if folder, isLocal := strings.CutPrefix(dependencies[i].Get("repository").Text(), "file://"); isLocal {
		return path.Join(chart, folder)
	}
	return path.Join(chart, "charts", dependencies[i].Get("name").Text())
}

// call gathers what a chart passes to a dependency, and what the charts in whose charts folder it lies pass through it.
func (l valueLayers) call(dependency *tree.Node) dep.Call {
	call := dep.Call{Label: manifest.FirstText(dependency, "alias", "name").Text(), Names: importedTables(dependency)}
	var sections []string
	for chart := path.Dir(l.source.Path); ; {
		file := path.Join(chart, "values.yaml")
		call.Names = append(call.Names, subchartKeys(dependency, l.open(file), sections, file)...)
		if on, decided := switchedOn(dependency, l.open(file).Get(sections...), l.open(file).Get("tags")); decided {
			call.Disabled = !on
		}
		parent := path.Dir(path.Dir(chart))
		if path.Base(path.Dir(chart)) != "charts" || l.open(path.Join(parent, "Chart.yaml")) == nil {
			return call
		}
		sections = slices.Insert(sections, 0, l.section(parent, chart))
		chart = parent
	}
}

// section is the key of a parent's values that configures the subchart in a folder.
func (l valueLayers) section(parent, chart string) string {
	name := cmp.Or(l.open(path.Join(chart, "Chart.yaml")).Get("name").Text(), path.Base(chart))
	for _, dependency := range l.open(path.Join(parent, "Chart.yaml")).Get("dependencies").Elements() {
		if dependency.Get("name").Text() == name {
			return cmp.Or(dependency.Get("alias").Text(), name)
		}
	}
	return name
}

// OverlayKeys lists what a file such as values-prod.yaml passes to the dependencies of the chart beside it, each as SECTION.KEY.
func OverlayKeys(source dep.Source) (keys []dep.Mention) {
	if name := path.Base(source.Path); name == "values.yaml" || !strings.Contains(name, "values") {
		return nil
	}
	dependencies := manifest.ReadYAMLBeside(source, "Chart.yaml").Get("dependencies").Elements()
	if len(dependencies) == 0 {
		return nil
	}
	for _, values := range manifest.ParseDocuments(yamldoc.Split(source.Text), new(dep.Facts)) {
		for _, dependency := range dependencies {
			own := subchartKeys(dependency, values, nil, "")
			if on, decided := switchedOn(dependency, values, values.Get("tags")); on {
				own = append(own, dep.Mention{Kind: dep.Input, Name: dep.SwitchesOn})
			} else if decided {
				continue
			}
			for _, key := range own {
				key.Name = manifest.FirstText(dependency, "alias", "name").Text() + "." + key.Name
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// addLocalSubchart records a dependency whose files are in the same repository, and reports whether it is one.
func (l valueLayers) addLocalSubchart(dependency *tree.Node, facts *dep.Facts) bool {
	if repository := dependency.Get("repository").Text(); repository != "" && !strings.HasPrefix(repository, "file:") {
		return false
	}
	section := manifest.FirstText(dependency, "alias", "name").Text()
	folder := path.Join(path.Dir(l.source.Path), "charts", dependency.Get("name").Text())
	if relative, isPath := strings.CutPrefix(dependency.Get("repository").Text(), "file://"); isPath {
		folder = path.Join(path.Dir(l.source.Path), relative)
	}
	if l.open(path.Join(folder, "Chart.yaml")) == nil {
		return false
	}
	facts.AddLocal(ecosystem.HelmChart, dependency.Line, dep.Call{Subpath: folder, Label: section})
	return true
}
