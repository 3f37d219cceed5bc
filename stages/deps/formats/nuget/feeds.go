package nuget

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/xmldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// feeds are the patterns of names that nuget.config sends to a source other than the one for all the rest.
// See https://learn.microsoft.com/nuget/consume-packages/package-source-mapping.
type feeds []string

func readFeeds(source dep.Source) feeds {
	root, _ := nearest(source, source.Path, "nuget.config", "NuGet.config", "NuGet.Config")
	var private feeds
	hasUsual := false
	for _, feed := range root.Get("packageSourceMapping").All("packageSource") {
		var patterns []string
		for _, entry := range feed.All("package") {
			patterns = append(patterns, strings.ToLower(entry.Attribute("pattern").Text))
		}
		if slices.Contains(patterns, "*") {
			hasUsual = true
		} else {
			private = append(private, patterns...)
		}
	}
	if !hasUsual {
		return nil
	}
	return private
}

func (f feeds) originOf(name string) dep.Origin {
	for _, pattern := range f {
		prefix, isPrefix := strings.CutSuffix(pattern, "*")
		if strings.EqualFold(name, pattern) || isPrefix && strings.HasPrefix(strings.ToLower(name), prefix) {
			return dep.PrivateRegistry
		}
	}
	return dep.Registry
}

// nearest finds the first file with one of the names in the folder of a file, or above it. One that is broken gives no element.
func nearest(source dep.Source, from string, names ...string) (root *xmldoc.Element, file string) {
	for folder := range manifest.FoldersAbove(from) {
		for _, name := range names {
			if text, err := source.Read(path.Join(folder, name)); err == nil {
				root, _ = xmldoc.Parse(text)
				return root, path.Join(folder, name)
			}
		}
	}
	return nil, ""
}
