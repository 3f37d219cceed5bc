package extract

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/address"
	"github.com/blastradius/blastradius/internal/dep"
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
	pushed := dep.Publication{Artifact: dep.Artifact{Type: dep.DockerImage, Name: name}, Line: line, Folder: "."}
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

// addScriptPushes reads the commands of docker, podman, buildah and kaniko in a CI script.
func addScriptPushes(facts *dep.Facts, script *tree.Node, expand func(string) string) {
	text := strings.NewReplacer("\\\n", " ", "&&", "\n", ";", "\n").Replace(script.Text())
	for command := range strings.Lines(text) {
		if !mentions(command, "docker ", "podman ", "buildah ", "kaniko") || strings.HasPrefix(strings.TrimSpace(command), "#") {
			continue
		}
		words := strings.Fields(replaceBetween(command, "${{", "}}", func(expression string) string { return expand("${{" + expression + "}}") }))
		for i, word := range words {
			words[i] = expand(word)
		}
		if slices.Contains(words, "push") {
			addPush(facts, script.Line, words[len(words)-1], build{})
		} else if mentions(command, " build ", " bud ", "kaniko") {
			addBuilt(facts, script.Line, words)
		}
	}
}

func addBuilt(facts *dep.Facts, line int, words []string) {
	from := build{optionValue(words, "--context"), optionValue(words, "-f", "--file", "--dockerfile")}
	// The context is the last word, unless that is an option or its value.
	last, before := words[len(words)-1], words[max(len(words)-2, 0)]
	if isValue := strings.HasPrefix(before, "-") && !strings.Contains(before, "=") && before != "--push"; !isValue && !strings.HasPrefix(last, "-") {
		from.context = cmp.Or(from.context, last)
	}
	from.context = cmp.Or(from.context, ".")
	for _, image := range optionValues(words, "-t", "--tag", "--destination") {
		addPush(facts, line, image, from)
	}
}

func optionValues(words []string, options ...string) (values []string) {
	for i, word := range words {
		if option, value, joined := strings.Cut(word, "="); joined && slices.Contains(options, option) {
			values = append(values, value)
		} else if slices.Contains(options, word) && i+1 < len(words) {
			values = append(values, words[i+1])
		}
	}
	return values
}

func optionValue(words []string, options ...string) string {
	return cmp.Or(optionValues(words, options...)...)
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
		addScriptPushes(p.facts, script, known.expand)
	}
}
