package extract

import (
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
)

func claimsKustomization(file, document string) bool {
	name := path.Base(file)
	// Flux has an object of the same name, with its images under spec.
	return strings.EqualFold(strings.TrimSuffix(name, path.Ext(name)), "kustomization") &&
		mentions(document, "images", "helmCharts") && !hasTopLevel(document, "spec")
}

func readKustomization(_ dep.Source, docs []*tree.Node, facts *dep.Facts) {
	for _, doc := range docs {
		addKustomization(facts, doc)
	}
}

func addKustomization(facts *dep.Facts, kustomization *tree.Node) {
	addImageOverrides(facts, kustomization.Get("images"))
	for _, chart := range kustomization.Get("helmCharts").Elements() {
		// A chart with no repo is a folder beside the file.
		if chart.Get("repo").Text() != "" {
			addChartNode(facts, chart.Get("name"), chart.Get("version"))
		}
		addValuesImages(facts, chart.Get("valuesInline"))
	}
}

func addImageOverrides(facts *dep.Facts, overrides *tree.Node) {
	for _, override := range overrides.Elements() {
		name := firstText(override, "newName", "name")
		if change := firstText(override, "newTag", "digest", "newName"); name != nil && change != nil {
			addImage(facts, name.Line, joinImage(name.Value, override.Get("newTag").Text(), override.Get("digest").Text()))
		}
	}
}
