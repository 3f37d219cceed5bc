package extract

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/address"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tree"
)

// build is where an image is built from. Both paths are relative to the repository, and may be empty or unresolved.
type build struct{ context, dockerfile string }

// addPush records an image that the repository builds. Its tag need not be known. A name with no "/" stays on the machine.
func addPush(facts *dep.Facts, line int, image string, from build) {
	image = strings.ToLower(strings.Trim(image, `"' `))
	if colon := strings.LastIndexByte(image, ':'); colon > strings.LastIndexByte(image, '/') {
		image = image[:colon]
	}
	name, _, ok := address.Image(image)
	if !ok || !strings.Contains(name, "/") {
		return
	}
	pushed := dep.Publication{Artifact: dep.Artifact{Type: ecosystem.DockerImage, Name: name}, Line: line, Folder: "."}
	isKnown := func(file string) bool {
		return !isTemplated(file) && !strings.Contains(file, ":") && !strings.HasPrefix(path.Clean(file), "..")
	}
	if isKnown(from.context) {
		pushed.Folder = path.Clean(from.context)
	}
	if from.dockerfile != "" && isKnown(from.dockerfile) {
		pushed.Recipe = path.Clean(from.dockerfile)
	} else if from.dockerfile == "" && from.context != "" && isKnown(from.context) {
		pushed.Recipe = path.Join(from.context, "Dockerfile")
	}
	// A push of what an earlier command built says less than that command did.
	if !slices.ContainsFunc(facts.Publishes, func(p dep.Publication) bool {
		return p.Name == name && (from == build{} || p.Folder == pushed.Folder && p.Recipe == pushed.Recipe)
	}) {
		facts.Publishes = append(facts.Publishes, pushed)
	}
}

func addComposePush(source dep.Source, service *tree.Node, environment func() variables, facts *dep.Facts) {
	section := service.Get("build")
	if section == nil || section.Kind == tree.Null {
		return
	}
	from := build{context: path.Join(path.Dir(source.Path), environment().expand(scalarOrField(section, "context").Text()))}
	if dockerfile := section.Get("dockerfile").Text(); dockerfile != "" {
		from.dockerfile = path.Join(from.context, environment().expand(dockerfile))
	}
	for _, image := range slices.Concat(service.Get("image").OneOrMany(), section.Get("tags").Elements()) {
		addPush(facts, image.Line, environment().expand(image.Value), from)
	}
}

func (p gitlabPipeline) addPushes(lineage []*tree.Node) {
	own := map[string]string{
		"CI_REGISTRY": "registry." + dep.OwnHost, "CI_PROJECT_NAMESPACE": dep.OwnOwner, "CI_PROJECT_NAME": dep.OwnName, "CI_PROJECT_DIR": ".",
		"CI_PROJECT_PATH": "$CI_PROJECT_NAMESPACE/$CI_PROJECT_NAME", "CI_REGISTRY_IMAGE": "$CI_REGISTRY/$CI_PROJECT_PATH",
	}
	scripts := inherited(lineage, "script").OneOrMany()
	if !slices.ContainsFunc(scripts, func(script *tree.Node) bool { return mentions(script.Value, "push", "kaniko") }) {
		return
	}
	known := newVariables(func(name string) (string, bool) {
		value, ok := p.variable(name, nil, lineage)
		return cmp.Or(value, own[name]), ok || own[name] != ""
	})
	for _, script := range scripts {
		addScriptPushes(p.facts, script, ".", known.expand)
	}
}
