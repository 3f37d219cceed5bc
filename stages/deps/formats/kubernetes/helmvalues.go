package kubernetes

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/images"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// claimsHelmValues takes a file by its name, or one of any name by an image in Helm's usual shape.
func claimsHelmValues(file string, document yamldoc.Document) bool {
	if manifest.IsNamedHelmValues(file) {
		return manifest.Mentions(document.Text, valuesWords()...)
	}
	// A chart's unit tests set made-up values.
	if !manifest.Mentions(document.Text, "image:") || !manifest.Mentions(document.Text, "repository:") || manifest.HasTopLevel(document, "apiVersion", "suite", "tests") {
		return false
	}
	var previous string
	return slices.ContainsFunc(document.Outline(), func(entry yamldoc.Entry) bool {
		isImage := previous == "image" && (entry.Key == "repository" || entry.Key == "registry" || entry.Key == "tag")
		previous = entry.Key
		return isImage
	})
}

func valuesWords() []string { return []string{"image", "Image", "repository"} }

// helmValues finds images by convention, since a chart may give its values any shape.
type helmValues struct {
	facts *dep.Facts
	// appVersion is what an empty tag stands for.
	appVersion func() string
	// overrides says that the values are laid over a chart's own, where a tag that they leave out may be set.
	overrides bool
	// beneath finds the map that the one at a path of keys is laid over; nil when that is not in the repository.
	beneath func(keys []string) *tree.Node
	// keys lead to the value that is being read.
	keys []string
}

func readHelmValues(source dep.Source, documents []yamldoc.Document, facts *dep.Facts) {
	chart := sync.OnceValue(func() *tree.Node { return manifest.ReadYAMLBeside(source, "Chart.yaml") })
	layers := valueLayers{source: source, files: map[string]*tree.Node{}}
	for _, doc := range manifest.ParseDocuments(documents, facts, valuesWords()...) {
		var section string
		values := helmValues{
			facts: facts, appVersion: func() string { return appVersionFor(chart(), section) },
			overrides: path.Base(source.Path) != "values.yaml", beneath: layers.beneath,
		}
		values.addOwn("", doc)
		for _, field := range doc.Fields {
			section, values.keys = field.Key, []string{field.Key}
			values.walk(field.Key, field.Value)
		}
	}
}

// appVersionFor is empty for a section that configures a subchart, which has an appVersion of its own.
func appVersionFor(chart *tree.Node, section string) string {
	if slices.ContainsFunc(chart.Get("dependencies").Elements(), func(subchart *tree.Node) bool {
		return manifest.FirstText(subchart, "alias", "name").Text() == section
	}) {
		return ""
	}
	return chart.Get("appVersion").Text()
}

// addValuesImages reads the values that another manifest passes to a chart.
func addValuesImages(facts *dep.Facts, values *tree.Node) {
	helmValues{facts: facts, appVersion: func() string { return "" }, overrides: true}.walk("", values)
}

func (v helmValues) walk(key string, node *tree.Node) {
	for _, item := range node.Elements() {
		v.walk(key, item)
	}
	if manifest.Mentions(key, "ontainers", "idecars") && strings.Contains(node.Text(), "image:") {
		// Many charts take further containers as the text of a template.
		addImageLines(yamldoc.Document{Text: yamldoc.MaskTemplate(node.Value), LinesBefore: node.Line - 1}, v.facts)
	}
	if !node.Is(tree.Map) || holdsFreeText(key) {
		return
	}
	v.addOwn(key, node)
	above := v.keys
	for _, field := range node.Fields {
		v.keys = slices.Concat(above, []string{field.Key})
		if key == "images" && !holdsFreeText(field.Key) && field.Key != "pullSecrets" && field.Key != "imagePullSecrets" {
			field.Key = "image"
		}
		v.walk(field.Key, field.Value)
	}
}

func holdsFreeText(key string) bool {
	key = strings.ToLower(key)
	return key == "env" || strings.HasSuffix(key, "labels") || strings.HasSuffix(key, "annotations")
}

// addOwn records the images that one map names without the help of maps inside it.
func (v helmValues) addOwn(key string, node *tree.Node) {
	if key == "global" && node.Get("imageRegistry").Text() != "" {
		manifest.NotExamined(v.facts, ecosystem.DockerImage, "global.imageRegistry is not applied, so images may come from another registry than is listed")
	}
	if name := imageNameField(key, node); name != nil {
		v.addParts(node, name)
	} else if tag := node.Get("tag"); isImageKey(key) && tag.Text() != "" {
		v.addTag(key, node, tag)
	}
	for _, field := range node.Fields {
		isWhole := field.Key != "image" && (isImageKey(field.Key) || key == "images") && strings.Contains(field.Value.Value, ":")
		if isWhole && !isNotImage(field.Value.Value) {
			images.AddNode(v.facts, field.Value)
		}
	}
}

// addTag completes a tag with the name in the values that it is laid over.
func (v helmValues) addTag(key string, node, tag *tree.Node) {
	if v.beneath != nil {
		merged := &tree.Node{Kind: tree.Map, Fields: slices.Concat(node.Fields, v.beneath(v.keys).Entries())}
		if name := imageNameField(key, merged); name != nil {
			added, gaps := len(v.facts.References), len(v.facts.Gaps)
			v.addParts(merged, name)
			if len(v.facts.References) > added {
				// The name is written in another file.
				image := manifest.LastAdded(v.facts)
				image.Span = v.facts.Locator.Span(tree.Token{Line: tag.Line}, tag.Token().Suffix(image.Spec))
				return
			}
			v.facts.Gaps = v.facts.Gaps[:gaps]
		}
	}
	v.facts.Unresolved(tag.Line, "a tag is set for an image that another file names")
}

func isImageKey(key string) bool {
	return key == "image" || strings.HasSuffix(key, "Image") || strings.HasSuffix(key, "_image") || strings.HasSuffix(key, "-image")
}

// imageNameField is the field that names the image which a map describes; nil when it describes none.
func imageNameField(key string, node *tree.Node) *tree.Node {
	name := manifest.FirstText(node, "image")
	switch {
	case name != nil:
	case key != "global" && manifest.FirstText(node, "imageName", "imageRepository") != nil && manifest.FirstText(node, "imageTag", "imageVersion", "version") != nil:
		name = manifest.FirstText(node, "imageName", "imageRepository")
	case key == "images" && manifest.FirstText(node, "tag", "digest") == nil:
		// A repository alone is where several images are kept.
	case isImageKey(key) || key == "images":
		name = manifest.FirstText(node, "repository", "repo", "name")
	case node.Get("tag") != nil && !strings.Contains(strings.ToLower(key), "git"):
		name = manifest.FirstText(node, "repository")
	}
	if name == nil || isNotImage(name.Value) {
		return nil
	}
	return name
}

// isNotImage knows the switches, addresses and pictures that are also found under such keys.
func isNotImage(text string) bool {
	switch path.Ext(text) {
	case ".png", ".jpg", ".jpeg", ".svg", ".gif", ".ico", ".webp", ".git":
		return true
	}
	return text == "true" || text == "false" || strings.HasPrefix(text, "/") || manifest.Mentions(text, "://", "git@", "data:image")
}

func (v helmValues) addParts(node, name *tree.Node) {
	full := name.Value
	for _, prefix := range []*tree.Node{manifest.FirstText(node, "repository", "repo", "imageRepository"), manifest.FirstText(node, "org"), manifest.FirstText(node, "registry", "imageRegistry")} {
		if prefix != nil && prefix != name && !isNotImage(prefix.Value) && !strings.HasPrefix(full, prefix.Value+"/") {
			full = strings.TrimSuffix(prefix.Value, "/") + "/" + full
		}
	}
	tag, digest := manifest.FirstText(node, "tag", "imageTag", "imageVersion"), manifest.FirstText(node, "digest", "sha").Text()
	if tag == nil && !strings.Contains(path.Base(full), ":") {
		tag = node.Get("version")
	}
	if digest != "" && !strings.Contains(digest, ":") {
		digest = "sha256:" + digest
	}
	hasEmptyTag := name != node.Get("image") && !v.overrides || node.Get("tag") != nil || node.Get("imageTag") != nil
	added := images.AddParts(v.facts, name.Token(), tag.Token(), images.Join(full, tag.Text(), digest))
	if added && hasEmptyTag && manifest.LastAdded(v.facts).Spec == "" {
		manifest.LastAdded(v.facts).Resolved = v.appVersion()
	}
}
