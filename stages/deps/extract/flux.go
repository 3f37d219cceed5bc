package extract

import (
	"cmp"
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
)

func (c cluster) fluxObject(kind string, object *tree.Node) {
	switch spec := object.Get("spec"); kind {
	case "HelmRelease":
		if c.fluxChart(spec.Get("chart", "spec")) {
			c.facts.AddCall(dep.Call{Names: valueKeys(spec.Get("values"), ""), Hidden: spec.Get("valuesFrom") != nil})
		}
		c.values(spec.Get("values"))
		for _, renderer := range spec.Get("postRenderers").Elements() {
			c.kustomization(renderer.Get("kustomize"))
		}
	case "HelmChart":
		c.fluxChart(spec)
	case "OCIRepository":
		c.fluxArtifact(object)
	case "Kustomization":
		addImageOverrides(c.facts, spec.Get("images"))
		c.patches(spec)
	}
}

func (c cluster) fluxChart(spec *tree.Node) (added bool) {
	chart, version := spec.Get("chart"), spec.Get("version")
	switch kind := spec.Get("sourceRef", "kind").Text(); {
	case kind == "GitRepository" || kind == "Bucket":
		// The chart is a folder of that source, and has no version of its own.
	case chart == nil && version != nil:
		c.facts.Unresolved(version.Line, "a patch sets the version of a chart that another file names")
	default:
		return addChartNode(c.facts, chart, version)
	}
	return false
}

// fluxArtifact reads an OCIRepository, which holds either a chart or manifests that are stored as an image.
func (c cluster) fluxArtifact(object *tree.Node) {
	url, ref := object.Get("spec", "url"), object.Get("spec", "ref")
	name, ok := strings.CutPrefix(url.Text(), "oci://")
	if !ok {
		return
	}
	tag, digest, semver := ref.Get("tag").Text(), ref.Get("digest").Text(), ref.Get("semver").Text()
	if c.holdsChart(object) {
		if addChart(c.facts, url.Line, path.Base(name), strings.TrimSuffix(cmp.Or(semver, tag)+"@"+digest, "@")) {
			spec := c.releaseOf(object).Get("spec")
			c.facts.AddCall(dep.Call{Names: valueKeys(spec.Get("values"), ""), Hidden: spec == nil || spec.Get("valuesFrom") != nil})
		}
	} else if addImage(c.facts, url.Line, joinImage(name, tag, digest)) && semver != "" && digest == "" {
		lastAdded(c.facts).Spec = semver
	}
}

func (c cluster) holdsChart(repository *tree.Node) bool {
	spec := repository.Get("spec")
	return mentions(spec.Get("layerSelector", "mediaType").Text()+spec.Get("url").Text(), "helm", "chart") || c.releaseOf(repository) != nil
}

// releaseOf finds the HelmRelease in this file that installs an OCIRepository; nil for none.
func (c cluster) releaseOf(repository *tree.Node) *tree.Node {
	for _, object := range c.objects {
		if ref := object.Get("spec", "chartRef", "name"); ref != nil && ref.Value == repository.Get("metadata", "name").Text() {
			return object
		}
	}
	return nil
}
