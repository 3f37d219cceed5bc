package kubernetes

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/jsondoc"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// isKubernetesJSON takes any JSON file, since a manifest can have any name. Its text decides.
func isKubernetesJSON(file string) bool { return strings.HasSuffix(file, ".json") }

// cannotBeKubernetesJSON looks at the start of a file. An object that holds images begins with one of a few keys, in whatever order they come.
// A start that has hardly any keys, such as a long comment, decides nothing.
func cannotBeKubernetesJSON(head string) bool {
	const fewestKeys = 8
	if strings.Count(head, `":`) < fewestKeys {
		return false
	}
	return !manifest.Mentions(head, `"apiVersion"`, `"kind"`, `"metadata"`, `"spec"`, `"status"`, `"items"`, `"objects"`, `"data"`, `"parameters"`, `"template"`, `"containers"`, `"image`)
}

func parseKubernetesJSON(source dep.Source, facts *dep.Facts) error {
	if !strings.Contains(source.Text, `"apiVersion"`) || !strings.Contains(source.Text, `"kind"`) || !manifest.Mentions(source.Text, `"image`, `"chart"`) {
		return nil
	}
	doc, err := jsondoc.Parse(source.Text)
	if objects := doc.OneOrMany(); slices.ContainsFunc(objects, func(object *tree.Node) bool { return object.Get("apiVersion") != nil }) {
		cluster{source: source, facts: facts}.walkAll(objects)
	}
	return err
}
