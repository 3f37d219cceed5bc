package extract

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
)

// claimsCompose takes a file by its name, or a stack file of any name by its services.
func claimsCompose(file string, document yamldoc.Document) bool {
	if !mentions(document.Text, "image", "dockerfile_inline", "include:") || strings.Contains(file, "gitlab-ci") {
		return false
	}
	if isNamedCompose(file) {
		return true
	}
	return !isNamedGitLabCI(file) && !isNamedHelmValues(file) &&
		hasTopLevel(document, "services") && !hasTopLevel(document, "image", "stages", "steps", "language") && !mentions(document.Text, " script:")
}

func isNamedCompose(file string) bool {
	return slices.Contains(strings.FieldsFunc(path.Base(file), func(r rune) bool { return r == '.' || r == '-' || r == '_' }), "compose")
}

func readCompose(source dep.Source, documents []yamldoc.Document, facts *dep.Facts) {
	environment := sync.OnceValue(func() variables {
		values := readDotenv(source)
		return newVariables(func(name string) (string, bool) {
			value, ok := values[name]
			return value, ok
		})
	})
	for _, doc := range parseDocuments(documents, facts, "image", "build", "include") {
		addComposeIncludes(doc.Get("include"), facts)
		services := composeServices(source.Path, doc)
		built := builtImages(services, environment)
		for _, service := range services {
			image := service.Value.Get("image")
			if text := composeImage(service.Value, environment); text != "" && !built[text] {
				addImage(facts, image.Line, text)
			}
			addComposeVolumes(service.Value.Get("volumes"), environment, facts)
			addComposePush(source, service.Value, environment, facts)
			addComposeBuild(source, service.Value.Get("build"), environment, facts)
		}
	}
}

func addComposeIncludes(includes *tree.Node, facts *dep.Facts) {
	for _, include := range includes.Elements() {
		for _, file := range scalarOrField(include, "path").OneOrMany() {
			if mentions(file.Value, "://", "git@") {
				facts.Unresolved(file.Line, "a remote file, which may name images, is not fetched")
			}
		}
	}
}

// composeServices also reads the first version of the format, where the services are the whole file.
func composeServices(file string, doc *tree.Node) []tree.Field {
	if doc.Get("services") == nil && strings.HasPrefix(path.Base(file), "docker-compose") {
		return slices.DeleteFunc(slices.Clone(doc.Fields), func(f tree.Field) bool { return strings.HasPrefix(f.Key, "x-") })
	}
	return doc.Get("services").Entries()
}

func composeImage(service *tree.Node, environment func() variables) string {
	image := service.Get("image").Text()
	if strings.Contains(image, "$") {
		return environment().expandImage(image)
	}
	return image
}

// builtImages are the names that the file gives to what it builds: its products, not its dependencies.
func builtImages(services []tree.Field, environment func() variables) map[string]bool {
	built := map[string]bool{}
	for _, service := range services {
		if build := service.Value.Get("build"); build != nil && build.Kind != tree.Null {
			built[composeImage(service.Value, environment)] = true
		}
	}
	return built
}

func addComposeVolumes(volumes *tree.Node, environment func() variables, facts *dep.Facts) {
	for _, volume := range volumes.Elements() {
		if image := volume.Get("source"); image != nil && volume.Get("type").Text() == "image" {
			addImage(facts, image.Line, environment().expandImage(image.Value))
		}
	}
}

// addComposeBuild reads the images that a build names in the Compose file itself.
func addComposeBuild(source dep.Source, build *tree.Node, environment func() variables, facts *dep.Facts) {
	contexts := slices.Clone(build.Get("additional_contexts").Elements())
	for _, named := range build.Get("additional_contexts").Entries() {
		contexts = append(contexts, named.Value)
	}
	for _, context := range contexts {
		if _, image, ok := strings.Cut(context.Value, "docker-image://"); ok {
			addImage(facts, context.Line, environment().expandImage(image))
		}
	}
	if inline := build.Get("dockerfile_inline"); inline != nil {
		readEmbedded(source, inline, facts, func(inner dep.Source, facts *dep.Facts) {
			inner.Text = strings.ReplaceAll(inner.Text, "$$", "$")
			if err := parseDockerfile(inner, facts); err != nil {
				facts.Unresolved(1, "an inline Dockerfile is not valid")
			}
		})
	}
}
