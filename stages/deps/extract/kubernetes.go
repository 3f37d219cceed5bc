package extract

import (
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
)

func claimsKubernetes(_, document string) bool {
	kind, _ := topLevel(document, "kind")
	return !holdsOnlyData(kind) && mentions(document, "image", "chart", "oci://") &&
		strings.Contains(document, "apiVersion") && strings.Contains(document, "kind") &&
		(kind != "" || isIndentedOrFlow(document))
}

// isIndentedOrFlow reports whether a document keeps its top-level keys away from the left edge.
func isIndentedOrFlow(document string) bool {
	for line := range strings.Lines(document) {
		if text := strings.TrimSpace(line); text != "" && text[0] != '#' {
			return line[0] == ' ' || line[0] == '{'
		}
	}
	return false
}

func holdsOnlyData(kind string) bool {
	return kind == "ConfigMap" || kind == "Secret" || kind == "CustomResourceDefinition"
}

// cluster reads the objects of one file.
type cluster struct {
	facts   *dep.Facts
	objects []*tree.Node
}

func readKubernetes(_ dep.Source, docs []*tree.Node, facts *dep.Facts) {
	c := cluster{facts: facts, objects: docs}
	for _, doc := range docs {
		c.walk(doc)
	}
}

// walk finds containers at any depth, because custom resources put pod templates where they like.
func (c cluster) walk(node *tree.Node) {
	if node.Get("apiVersion") != nil && c.object(node) {
		return
	}
	for _, item := range node.Items {
		c.walk(item)
	}
	for _, field := range node.Fields {
		switch field.Key {
		case "containers", "initContainers", "ephemeralContainers", "sidecars", "steps", "stepTemplate", "container", "script":
			for _, container := range field.Value.OneOrMany() {
				addImageNode(c.facts, container.Get("image"))
			}
		case "volumes":
			for _, volume := range field.Value.Items {
				addImageNode(c.facts, volume.Get("image", "reference"))
			}
		case "pattern", "anyPattern", "status":
			// A policy's patterns look like pods, and a status repeats its spec.
			continue
		}
		c.walk(field.Value)
	}
}

// object reads what is particular to a kind, and reports whether that is all there is to read.
func (c cluster) object(object *tree.Node) (done bool) {
	group, _, _ := strings.Cut(object.Get("apiVersion").Text(), "/")
	switch kind := object.Get("kind").Text(); {
	case holdsOnlyData(kind):
	case strings.HasSuffix(group, ".fluxcd.io"):
		c.fluxObject(kind, object)
	case group == "argoproj.io" && kind == "Application":
		addArgoApplication(c.facts, object.Get("spec"))
	case group == "argoproj.io" && kind == "ApplicationSet":
		addArgoApplication(c.facts, object.Get("spec", "template", "spec"))
	case group == "kustomize.config.k8s.io":
		addKustomization(c.facts, object)
	default:
		c.operatorImage(object.Get("spec"))
		return false
	}
	return true
}

// operatorImage reads the image that an operator is asked to run. Without a tag it may as well be a machine's.
func (c cluster) operatorImage(spec *tree.Node) {
	if image := firstText(spec, "image", "imageName"); strings.Contains(image.Text(), ":") && !strings.Contains(image.Text(), "://") {
		addImageNode(c.facts, image)
	}
}
