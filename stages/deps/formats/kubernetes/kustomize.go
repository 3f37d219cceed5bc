package kubernetes

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/address"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/images"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

func claimsKustomization(file string, document yamldoc.Document) bool {
	name := path.Base(file)
	// Flux has an object of the same name, with its images under spec.
	return strings.EqualFold(strings.TrimSuffix(name, path.Ext(name)), "kustomization") && !manifest.HasTopLevel(document, "spec")
}

func readKustomization(source dep.Source, documents []yamldoc.Document, facts *dep.Facts) {
	for _, doc := range manifest.ParseDocuments(documents, facts) {
		cluster{source: source, facts: facts}.kustomization(doc)
	}
}

func (c cluster) kustomization(kustomization *tree.Node) {
	addImageOverrides(c.facts, kustomization.Get("images"))
	c.patches(kustomization)
	for _, key := range []string{"resources", "bases", "components", "generators", "transformers"} {
		for _, resource := range kustomization.Get(key).OneOrMany() {
			c.resource(resource)
		}
	}
	for _, patch := range slices.Concat(kustomization.Get("patches").Elements(), kustomization.Get("patchesStrategicMerge").Elements()) {
		if file := manifest.ScalarOrField(patch, "path").Text(); file != "" && !strings.Contains(file, "\n") {
			c.include(file)
		}
	}
	for _, chart := range slices.Concat(kustomization.Get("helmCharts").OneOrMany(), kustomization.Get("helmChartInflationGenerator").OneOrMany()) {
		c.inflatedChart(chart)
	}
}

// resource reads an entry that is a path, an address, or the text of a generator or transformer.
func (c cluster) resource(entry *tree.Node) {
	switch {
	case strings.Contains(entry.Value, "apiVersion"):
		c.embedded(entry)
	case manifest.Mentions(entry.Value, "://", "git@", "?ref=") || strings.HasPrefix(entry.Value, "github.com/"):
		c.facts.Unresolved(entry.Line, "a remote resource, which may name images, is not fetched")
	case entry.Value != "":
		c.include(entry.Value)
	}
}

func (c cluster) include(name string) {
	if c.facts.Project == nil {
		c.facts.Project = &dep.Project{}
	}
	c.facts.Project.Includes = append(c.facts.Project.Includes, manifest.Beside(c.source.Path, name))
}

// inflatedChart also knows the older names of the fields. A chart with no repository is a folder beside the file.
func (c cluster) inflatedChart(chart *tree.Node) {
	isRemote := manifest.FirstText(chart, "repo", "chartRepoUrl", "chartRepoName") != nil
	if isRemote && addChartNode(c.facts, manifest.FirstText(chart, "name", "chartName"), manifest.FirstText(chart, "version", "chartVersion")) {
		c.facts.AddCall(kustomizeCall(c.source, chart))
	}
	c.values(chart.Get("valuesInline"))
	c.values(chart.Get("valuesLocal"))
}

// builtinPlugin reads a generator or transformer that is configured as an object of its own.
func (c cluster) builtinPlugin(kind string, object *tree.Node) {
	switch kind {
	case "HelmChartInflationGenerator":
		c.inflatedChart(object)
	case "ImageTagTransformer":
		addImageOverrides(c.facts, object.Get("imageTag"))
	case "PatchTransformer", "PatchStrategicMergeTransformer", "PatchJson6902Transformer":
		if patch := manifest.FirstText(object, "patch", "patches", "jsonOp"); patch != nil {
			c.embedded(patch)
		}
	}
}

func addImageOverrides(facts *dep.Facts, overrides *tree.Node) {
	for _, override := range overrides.OneOrMany() {
		name := manifest.FirstText(override, "newName", "name")
		if name == nil || manifest.FirstText(override, "newTag", "digest", "newName") == nil {
			continue
		}
		old, _, isImage := address.Image(override.Get("name").Text())
		tag := override.Get("newTag")
		added := images.AddParts(facts, name.Token(), tag.Token(), images.Join(name.Value, tag.Text(), override.Get("digest").Text()))
		if added && isImage {
			facts.Overrides = append(facts.Overrides, dep.Override{Of: old, With: *manifest.LastAdded(facts)})
		}
	}
}

// patches reads those that are written in place. A patch in a file of its own is read there.
func (c cluster) patches(holder *tree.Node) {
	for _, entry := range slices.Concat(holder.Get("patches").Elements(), holder.Get("patchesStrategicMerge").Elements(), holder.Get("patchesJson6902").Elements()) {
		c.embedded(manifest.ScalarOrField(entry, "patch"))
	}
}

// embedded reads the objects or operations in a value that holds YAML as text.
func (c cluster) embedded(node *tree.Node) {
	if c.inPatch || !manifest.Mentions(node.Text(), "image", "chart", "Chart") {
		return
	}
	manifest.ReadEmbedded(c.source, node, c.facts, func(inner dep.Source, facts *dep.Facts) {
		cluster{source: inner, facts: facts, inPatch: true}.read(yamldoc.Split(inner.Text))
	})
}

// patchOperation reads a JSON patch that sets an image or adds containers.
func (c cluster) patchOperation(operation *tree.Node) {
	target, value := operation.Get("path").Text(), operation.Get("value")
	switch {
	case operation.Get("op").Text() == "test" || !strings.Contains(target, "ontainers"):
	case strings.HasSuffix(target, "/image"):
		images.AddNode(c.facts, value)
	default:
		c.containers(value)
	}
}
