package extract

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
)

func addArgoApplication(facts *dep.Facts, spec *tree.Node) {
	for _, source := range slices.Concat(spec.Get("source").OneOrMany(), spec.Get("sources").Elements()) {
		addChartNode(facts, source.Get("chart"), source.Get("targetRevision"))
		addValuesImages(facts, source.Get("helm", "valuesObject"))
		// An override is IMAGE or OLD=IMAGE.
		for _, override := range source.Get("kustomize", "images").Elements() {
			addImage(facts, override.Line, override.Value[strings.IndexByte(override.Value, '=')+1:])
		}
	}
}
