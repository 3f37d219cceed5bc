package extract

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
)

// valueLayers reads the values over which Helm lays those of one file: its chart's own, then a local subchart's.
type valueLayers struct {
	source dep.Source
	files  map[string]*tree.Node
}

func (l valueLayers) open(file string) *tree.Node {
	if _, known := l.files[file]; !known {
		l.files[file] = readYAMLAt(l.source, file)
	}
	return l.files[file]
}

// beneath merges the maps at a path of keys. The fields that win come first.
func (l valueLayers) beneath(keys []string) *tree.Node {
	merged, chart := &tree.Node{Kind: tree.Map}, ""
	for dir := range foldersAbove(l.source.Path) {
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
	i := slices.IndexFunc(dependencies, func(d *tree.Node) bool { return firstText(d, "alias", "name").Text() == section })
	if i < 0 {
		return path.Join(chart, "charts", section)
	}
	if folder, isLocal := strings.CutPrefix(dependencies[i].Get("repository").Text(), "file://"); isLocal {
		return path.Join(chart, folder)
	}
	return path.Join(chart, "charts", dependencies[i].Get("name").Text())
}
