package extract

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
)

// claimsCompose takes a file by its name, or a stack file of any name by its services.
func claimsCompose(file, document string) bool {
	if !strings.Contains(document, "image") {
		return false
	}
	if isNamedCompose(file) {
		return true
	}
	return !isNamedGitLabCI(file) && !isNamedHelmValues(file) &&
		hasTopLevel(document, "services") && !hasTopLevel(document, "image", "stages", "steps", "language") && !mentions(document, " script:")
}

func isNamedCompose(file string) bool {
	return slices.Contains(strings.FieldsFunc(path.Base(file), func(r rune) bool { return r == '.' || r == '-' || r == '_' }), "compose")
}

func readCompose(source dep.Source, docs []*tree.Node, facts *dep.Facts) {
	environment := sync.OnceValue(func() variables { return newVariables(readDotenv(source)) })
	for _, doc := range docs {
		services := composeServices(source.Path, doc)
		built := builtImages(services, environment)
		for _, service := range services {
			image := service.Value.Get("image")
			if text := composeImage(service.Value, environment); text != "" && !built[text] {
				addImage(facts, image.Line, text)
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
		return environment().expand(image)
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
