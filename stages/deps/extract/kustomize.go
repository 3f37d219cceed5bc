package extract

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
)

func claimsKustomization(file string, document yamldoc.Document) bool {
	name := path.Base(file)
	// Flux has an object of the same name, with its images under spec.
	return strings.EqualFold(strings.TrimSuffix(name, path.Ext(name)), "kustomization") &&
		mentions(document.Text, "image", "chart", "Chart", "://", "git@", "github.com/", "ref=") && !hasTopLevel(document, "spec")
}

func readKustomization(source dep.Source, documents []yamldoc.Document, facts *dep.Facts) {
	for _, doc := range parseDocuments(documents, facts) {
		cluster{source: source, facts: facts}.kustomization(doc)
	}
}

func (c cluster) kustomization(kustomization *tree.Node) {
	addImageOverrides(c.facts, kustomization.Get("images"))
	c.patches(kustomization)
	for _, key := range []string{"resources", "bases", "components"} {
		for _, resource := range kustomization.Get(key).Elements() {
			if mentions(resource.Value, "://", "git@", "?ref=") || strings.HasPrefix(resource.Value, "github.com/") {
				c.facts.Unresolved(resource.Line, "a remote resource, which may name images, is not fetched")
			}
		}
	}
	for _, chart := range kustomization.Get("helmCharts").Elements() {
		// A chart with no repo is a folder beside the file.
		if chart.Get("repo").Text() != "" && addChartNode(c.facts, chart.Get("name"), chart.Get("version")) {
			c.facts.AddCall(kustomizeCall(c.source, chart))
		}
		c.values(chart.Get("valuesInline"))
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

// patches reads those that are written in place. A patch in a file of its own is read there.
func (c cluster) patches(holder *tree.Node) {
	for _, entry := range slices.Concat(holder.Get("patches").Elements(), holder.Get("patchesStrategicMerge").Elements(), holder.Get("patchesJson6902").Elements()) {
		patch := scalarOrField(entry, "patch")
		if c.inPatch || !mentions(patch.Text(), "image", "chart") {
			continue
		}
		readEmbedded(c.source, patch, c.facts, func(inner dep.Source, facts *dep.Facts) {
			cluster{source: inner, facts: facts, inPatch: true}.read(yamldoc.Split(inner.Text))
		})
	}
}

// patchOperation reads a JSON patch that sets an image or adds containers.
func (c cluster) patchOperation(operation *tree.Node) {
	target, value := operation.Get("path").Text(), operation.Get("value")
	switch {
	case operation.Get("op").Text() == "test" || !strings.Contains(target, "ontainers"):
	case strings.HasSuffix(target, "/image"):
		addImageNode(c.facts, value)
	default:
		c.containers(value)
	}
}
