package kubernetes

import (
	"slices"
	"strings"
	"sync"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/images"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// claimsKubernetes takes objects, in block style or as JSON, and JSON patches that set an image.
func claimsKubernetes(_ string, document yamldoc.Document) bool {
	text := document.Text
	if !manifest.Mentions(text, "image", "chart", "oci://", "HelmChart") {
		return false
	}
	switch _, first := manifest.FirstContent(text); {
	case strings.HasPrefix(first, "{") && !strings.HasPrefix(first, "{{"):
		return strings.Contains(text, "apiVersion")
	case strings.HasPrefix(first, "- "):
		return manifest.Mentions(text, "op: ") && manifest.Mentions(text, "ontainers/")
	default:
		return manifest.HasTopLevel(document, "apiVersion") && manifest.HasTopLevel(document, "kind")
	}
}

func IsDataObject(document yamldoc.Document) bool {
	kind, _ := manifest.TopLevel(document, "kind")
	return holdsOnlyData(kind) && manifest.HasTopLevel(document, "apiVersion")
}

func holdsOnlyData(kind string) bool {
	return kind == "ConfigMap" || kind == "Secret" || kind == "CustomResourceDefinition"
}

// cluster reads the objects of one file.
type cluster struct {
	source dep.Source
	facts  *dep.Facts
	// releases are those of fluxReleases.
	releases func() map[string][]dep.Call
	// inPatch ends the descent into patches that hold patches.
	inPatch bool
}

func readKubernetes(source dep.Source, documents []yamldoc.Document, facts *dep.Facts) {
	cluster{source: source, facts: facts}.read(documents)
}

func (c cluster) read(documents []yamldoc.Document) {
	var objects []*tree.Node
	for _, document := range documents {
		words := []string{"image"}
		if manifest.Mentions(document.Text, "fluxcd.io/v", "argoproj.io/v", "helm.cattle.io/v", "kustomize.config.k8s.io/v", "builtin") {
			words = nil
		}
		objects = append(objects, manifest.ParseDocuments([]yamldoc.Document{document}, c.facts, words...)...)
	}
	c.walkAll(objects)
}

func (c cluster) walkAll(objects []*tree.Node) {
	c.releases = sync.OnceValue(func() map[string][]dep.Call { return fluxReleases(c.source, objects) })
	for _, object := range objects {
		c.walk(object)
	}
}

// walk finds containers at any depth, because custom resources put pod templates where they like.
func (c cluster) walk(node *tree.Node) {
	if node.Get("apiVersion") != nil && c.object(node) {
		return
	}
	if node.Get("op") != nil {
		c.patchOperation(node)
	}
	for _, item := range node.Items {
		c.walk(item)
	}
	for _, field := range node.Fields {
		switch field.Key {
		case "containers", "initContainers", "ephemeralContainers", "sidecars", "steps", "stepTemplate", "container", "script":
			c.containers(field.Value)
		case "volumes":
			for _, volume := range field.Value.Items {
				images.AddNode(c.facts, volume.Get("image", "reference"))
			}
		}
		if !looksLikePods(field.Key) {
			c.walk(field.Value)
		}
	}
}

func (c cluster) containers(node *tree.Node) {
	for _, container := range node.OneOrMany() {
		images.AddNode(c.facts, container.Get("image"))
	}
}

// object reads what is particular to a kind, and reports whether that is all there is to read.
func (c cluster) object(object *tree.Node) (done bool) {
	group, _, _ := strings.Cut(object.Get("apiVersion").Text(), "/")
	switch kind, spec := object.Get("kind").Text(), object.Get("spec"); {
	case holdsOnlyData(kind):
	case strings.HasSuffix(group, ".fluxcd.io"):
		c.fluxObject(kind, object)
	case group == "argoproj.io" && kind == "Application":
		c.argoApplication(spec)
	case group == "argoproj.io" && kind == "ApplicationSet":
		c.argoApplication(spec.Get("template", "spec"))
	case group == "kustomize.config.k8s.io":
		c.kustomization(object)
	case group == "builtin":
		c.builtinPlugin(kind, object)
	case group == "helm.cattle.io":
		if addChartNode(c.facts, spec.Get("chart"), spec.Get("version")) {
			c.facts.AddCall(dep.Call{Names: slices.Concat(ValueKeys(spec.Get("valuesContent"), ""), ValueKeys(spec.Get("set"), ""))})
		}
		c.values(spec.Get("valuesContent"))
	default:
		c.operatorImages(spec, strings.Contains(group, "."))
		return false
	}
	return true
}

// operatorImages reads the images that an operator is asked to run. Without a tag one may as well be a machine's.
// Only a custom resource has them below the top of its spec, other than in containers.
func (c cluster) operatorImages(spec *tree.Node, isCustom bool) {
	if image := manifest.FirstText(spec, "image", "imageName"); strings.Contains(image.Text(), ":") && !strings.Contains(image.Text(), "://") {
		images.AddNode(c.facts, image)
	}
	for _, field := range spec.Entries() {
		if isCustom && !holdsFreeText(field.Key) && !looksLikePods(field.Key) {
			c.operatorImages(field.Value, true)
		}
	}
}

// looksLikePods knows a policy's patterns, and the status that repeats a spec.
func looksLikePods(key string) bool {
	return key == "pattern" || key == "anyPattern" || key == "status"
}

// values reads what an object passes to a chart, as a map or as text.
func (c cluster) values(node *tree.Node) {
	if !manifest.Mentions(node.Text(), valuesWords()...) {
		addValuesImages(c.facts, node)
		return
	}
	manifest.ReadEmbedded(c.source, node, c.facts, func(inner dep.Source, facts *dep.Facts) {
		for _, doc := range manifest.ParseDocuments(yamldoc.Split(inner.Text), facts, valuesWords()...) {
			addValuesImages(facts, doc)
		}
	})
}
