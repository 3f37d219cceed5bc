package images

import (
	"cmp"
	"strings"

	"github.com/blastradius/blastradius/internal/address"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// TemplatedImage is the reason of the gap for an image that a template fills in.
const TemplatedImage = "an image is built by a template, which is not rendered"

// Add records an image, or a gap that says why the text is none, and reports whether it was an image.
// written is what the file has, and text is that with its variables expanded.
// A gap never quotes the text, which may hold credentials or a value from a .env file.
func Add(facts *dep.Facts, written tree.Token, text string) bool {
	return AddParts(facts, written, tree.Token{}, text)
}

// AddParts is Add for an image whose tag or digest may be written apart from its name.
func AddParts(facts *dep.Facts, written, tag tree.Token, text string) bool {
	line := written.Line
	text = strings.TrimSpace(text)
	name, spec, ok := address.Image(text)
	switch variable, isUnset := manifest.UnsetVariable(text); {
	case text == "" || text == "scratch":
	case ok && !manifest.IsTemplated(text):
		nameToken, specToken := splitWritten(written.TrimSpace(), name, spec)
		facts.Add(nameToken, cmp.Or(tag, specToken), dep.Reference{Artifact: dep.Artifact{Type: ecosystem.DockerImage, Name: name}, Spec: spec})
		return true
	case isUnset:
		facts.Unresolved(line, "an image depends on %s, which has no value that can be read here", variable)
	case manifest.IsTemplated(text):
		facts.Unresolved(line, TemplatedImage)
	default:
		facts.Unresolved(line, "an image's name is not valid as written, so it is taken for a placeholder")
	}
	return false
}

// splitWritten finds the parts of NAME:TAG@DIGEST that are written out, and come from no variable.
func splitWritten(written tree.Token, name, spec string) (nameToken, specToken tree.Token) {
	isDigest := strings.HasPrefix(spec, "@")
	ending := ":" + spec
	if isDigest {
		ending = spec
	}
	before, hasSpec := strings.CutSuffix(written.Text, ending)
	if hasSpec {
		specToken = written.Suffix(spec)
	} else if colon := strings.Index(before, name+":"); colon >= 0 {
		before = before[:colon+len(name)]
	}
	return written.Prefix(before).Suffix(name), specToken
}

// AddNode is Add for a value that may be missing.
func AddNode(facts *dep.Facts, node *tree.Node) {
	if node.Is(tree.Scalar) {
		Add(facts, node.Token(), node.Value)
	} else if node.Is(tree.List) {
		facts.Unresolved(node.Line, "an image is written as a list, where a name is expected")
	}
}

// Join puts together an image that a file gives in parts. A tag or digest replaces the one in the name.
func Join(name, tag, digest string) string {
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
