package extract

import (
	"strings"

	"github.com/blastradius/blastradius/internal/address"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
)

const templatedImage = "an image is built by a template, which is not rendered"

// addImage records an image, or a gap that says why the text is none, and reports whether it was an image.
// A gap never quotes the text, which may hold credentials or a value from a .env file.
func addImage(facts *dep.Facts, line int, text string) bool {
	text = strings.TrimSpace(text)
	name, spec, ok := address.Image(text)
	switch variable, isUnset := unsetVariable(text); {
	case text == "" || text == "scratch":
	case ok && !isTemplated(text):
		facts.Add(line, dep.Reference{Artifact: dep.Artifact{Type: ecosystem.DockerImage, Name: name}, Spec: spec})
		return true
	case isUnset:
		facts.Unresolved(line, "an image depends on %s, which has no value that can be read here", variable)
	case isTemplated(text):
		facts.Unresolved(line, templatedImage)
	default:
		facts.Unresolved(line, "an image's name is not valid as written, so it is taken for a placeholder")
	}
	return false
}

// addImageNode is addImage for a value that may be missing.
func addImageNode(facts *dep.Facts, node *tree.Node) {
	if node.Is(tree.Scalar) {
		addImage(facts, node.Line, node.Value)
	} else if node.Is(tree.List) {
		facts.Unresolved(node.Line, "an image is written as a list, where a name is expected")
	}
}

// joinImage puts together an image that a file gives in parts. A tag or digest replaces the one in the name.
func joinImage(name, tag, digest string) string {
	if strings.HasPrefix(strings.TrimPrefix(tag, "@"), "sha256:") {
		tag, digest = "", strings.TrimPrefix(tag, "@")
	}
	if bare, _, ok := address.Image(name); ok && tag != "" {
		name = bare
	}
	if tag != "" {
		name += ":" + tag
	}
	if digest != "" && !strings.Contains(name, "@") {
		name += "@" + digest
	}
	return name
}

// isTemplated reports whether a value holds something that another tool fills in.
func isTemplated(text string) bool {
	return strings.ContainsAny(text, "${"+unsetOpen) || strings.Contains(text, yamldoc.Masked)
}

// scalarOrField reads a value that may be written alone, or under a key beside its options.
func scalarOrField(node *tree.Node, key string) *tree.Node {
	if node.Is(tree.Map) {
		return node.Get(key)
	}
	return node
}

// lastAdded lets a reader complete the reference that it has just recorded.
func lastAdded(facts *dep.Facts) *dep.Reference { return &facts.References[len(facts.References)-1] }
