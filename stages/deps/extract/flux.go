package extract

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/tree"
)

func (c cluster) fluxObject(kind string, object *tree.Node) {
	switch spec := object.Get("spec"); kind {
	case "HelmRelease":
		c.fluxChart(spec.Get("chart", "spec"))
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

func (c cluster) fluxChart(spec *tree.Node) {
	chart, version := spec.Get("chart"), spec.Get("version")
	switch kind := spec.Get("sourceRef", "kind").Text(); {
	case kind == "GitRepository" || kind == "Bucket":
		// The chart is a folder of that source, and has no version of its own.
	case chart == nil && version != nil:
		c.facts.Unresolved(version.Line, "a patch sets the version of a chart that another file names")
	default:
		addChartNode(c.facts, chart, version)
	}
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
		addChart(c.facts, url.Line, path.Base(name), strings.TrimSuffix(cmp.Or(semver, tag)+"@"+digest, "@"))
	} else if addImage(c.facts, url.Line, joinImage(name, tag, digest)) && semver != "" && digest == "" {
		lastAdded(c.facts).Spec = semver
	}
}

func (c cluster) holdsChart(repository *tree.Node) bool {
	isItsRelease := func(object *tree.Node) bool {
		ref := object.Get("spec", "chartRef", "name")
		return ref != nil && ref.Value == repository.Get("metadata", "name").Text()
	}
	spec := repository.Get("spec")
	return mentions(spec.Get("layerSelector", "mediaType").Text()+spec.Get("url").Text(), "helm", "chart") ||
		slices.ContainsFunc(c.objects, isItsRelease)
}
