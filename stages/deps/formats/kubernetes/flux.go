package kubernetes

import (
	"cmp"
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/images"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// chartInSource is the reason of the gap for a chart that is a folder of a source, and so has no name or version here.
const chartInSource = "a chart that is taken from a Git repository or a bucket is not examined"

func (c cluster) fluxObject(kind string, object *tree.Node) {
	switch spec := object.Get("spec"); kind {
	case "HelmRelease":
		if c.fluxChart(spec.Get("chart", "spec")) {
			c.facts.AddCall(fluxCall(spec, ""))
		}
		c.values(spec.Get("values"))
		if spec.Get("valuesFrom") != nil {
			manifest.NotExamined(c.facts, ecosystem.DockerImage, "images in the values that a release takes from a ConfigMap or Secret are not examined")
		}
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
		manifest.NotExamined(c.facts, ecosystem.HelmChart, chartInSource)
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
	calls := c.releases()[object.Get("metadata", "name").Text()]
	if len(calls) == 0 && manifest.Mentions(object.Get("spec", "layerSelector", "mediaType").Text()+name, "helm", "chart") {
		calls = []dep.Call{{Hidden: true}}
	}
	switch {
	case len(calls) == 0:
		added := images.AddParts(c.facts, url.Token(), ref.Get("tag").Token(), images.Join(name, tag, digest))
		if added && semver != "" && digest == "" {
			image := manifest.LastAdded(c.facts)
			image.Spec = semver
			image.Span = c.facts.Locator.Span(url.Token().Suffix(image.Name), ref.Get("semver").Token())
		}
	case AddChart(c.facts, url.Token(), manifest.FirstText(ref, "semver", "tag").Token(), path.Base(name), strings.TrimSuffix(cmp.Or(semver, tag)+"@"+digest, "@")):
		for _, call := range calls {
			c.facts.AddCall(call)
		}
	}
}

func fluxCall(release *tree.Node, file string) dep.Call {
	return dep.Call{Names: ValueKeys(release.Get("values"), file), Hidden: release.Get("valuesFrom") != nil}
}

// fluxReleases gives what the HelmReleases pass, by the name of the OCIRepository that they install.
// A file cannot list its folder, so beyond its own objects it asks the files that usually hold them.
func fluxReleases(source dep.Source, objects []*tree.Node) map[string][]dep.Call {
	calls := map[string][]dep.Call{}
	add := func(file string, objects []*tree.Node) {
		for _, object := range objects {
			if name := object.Get("spec", "chartRef", "name"); name != nil {
				calls[name.Value] = append(calls[name.Value], fluxCall(object.Get("spec"), file))
			}
		}
	}
	add("", objects)
	for _, name := range []string{"helmrelease", "helm-release", "release", "hr"} {
		if file := path.Join(path.Dir(source.Path), name+path.Ext(source.Path)); file != source.Path {
			text, _ := source.Read(file)
			add(file, manifest.ParseDocuments(yamldoc.Split(text), new(dep.Facts)))
		}
	}
	return calls
}
