package kubernetes

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/images"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

func (c cluster) argoApplication(spec *tree.Node) {
	for _, source := range slices.Concat(spec.Get("source").OneOrMany(), spec.Get("sources").Elements()) {
		chart := source.Get("chart")
		if url := source.Get("repoURL"); chart == nil && strings.HasPrefix(url.Text(), "oci://") {
			chart = url
		}
		if addChartNode(c.facts, chart, source.Get("targetRevision")) {
			c.facts.AddCall(argoCall(source.Get("helm")))
		} else if chart == nil && source.Get("helm") != nil && source.Get("path") != nil {
			manifest.NotExamined(c.facts, ecosystem.HelmChart, chartInSource)
		}
		c.values(source.Get("helm", "values"))
		c.values(source.Get("helm", "valuesObject"))
		c.helmParameters(source.Get("helm", "parameters"))
		c.patches(source.Get("kustomize"))
		// An override is IMAGE or OLD=IMAGE.
		for _, override := range source.Get("kustomize", "images").Elements() {
			image := override.Token().From(strings.IndexByte(override.Value, '=') + 1)
			images.Add(c.facts, image, image.Text)
		}
	}
}

// helmParameters reads names such as image.tag as the values that they set.
func (c cluster) helmParameters(parameters *tree.Node) {
	values := &tree.Node{Kind: tree.Map}
	for _, parameter := range parameters.Elements() {
		name, value := parameter.Get("name").Text(), parameter.Get("value")
		if !value.Is(tree.Scalar) || len(name) > manifest.MaxExpansion {
			continue
		}
		node := values
		for key := range strings.SplitSeq(name, ".") {
			if node.Get(key) == nil {
				node.Fields = append(node.Fields, tree.Field{Key: key, Value: &tree.Node{Kind: tree.Map}})
			}
			node = node.Get(key)
		}
		*node = *value
	}
	c.values(values)
}
