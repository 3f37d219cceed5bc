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

// cannotBeKubernetesJSON looks at the start of a file. In whatever order an object's keys come, one of a few is among the first.
// A start that has hardly any keys, such as a long comment, decides nothing.
func cannotBeKubernetesJSON(head string) bool {
	const fewestKeys, enoughKeys = 8, 32
	keys := 0
	for before := range strings.SplitSeq(head, `":`) {
		switch before[strings.LastIndexByte(before, '"')+1:] {
		case "apiVersion", "kind", "metadata", "spec", "status", "items", "objects", "data", "parameters", "template", "containers", "image":
			return false
		}
		keys++
		if keys > enoughKeys {
			break
		}
	}
	return keys > fewestKeys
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
