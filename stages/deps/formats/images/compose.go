package images

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// claimsCompose takes a file by its name, or a stack file of any name by its services.
func claimsCompose(file string, document yamldoc.Document) bool {
	if !manifest.Mentions(document.Text, "image", "dockerfile_inline", "include:", "extends:", "args:") || strings.Contains(file, "gitlab-ci") {
		return false
	}
	if isNamedCompose(file) {
		return true
	}
	return !manifest.IsNamedGitLabCI(file) && !manifest.IsNamedHelmValues(file) &&
		manifest.HasTopLevel(document, "services") && !manifest.HasTopLevel(document, "image", "stages", "steps", "language") && !manifest.Mentions(document.Text, " script:")
}

func isNamedCompose(file string) bool {
	return slices.Contains(strings.FieldsFunc(path.Base(file), func(r rune) bool { return r == '.' || r == '-' || r == '_' }), "compose")
}

func composeWords() []string { return []string{"image", "build", "include", "extends"} }

func readCompose(source dep.Source, documents []yamldoc.Document, facts *dep.Facts) {
	project, environments := newComposeProject(source), []map[string]string{nil}
	if strings.Contains(source.Text, "$") {
		environments = project.environments(source.Path)
	}
	for _, doc := range manifest.ParseDocuments(documents, facts, composeWords()...) {
		addComposeIncludes(source, doc.Get("include"), facts)
		project.addLinkedImages(doc, facts)
		for _, values := range environments {
			project.addServices(doc, composeVariables(values), facts)
		}
	}
}

func (p composeProject) addServices(doc *tree.Node, environment func() manifest.Variables, facts *dep.Facts) {
	services := composeServices(p.source.Path, doc)
	// The names that the file gives to what it builds are its products, not its dependencies.
	built := map[string]bool{}
	for _, service := range services {
		build := service.Value.Get("build")
		if build != nil && build.Kind != tree.Null || p.builds(p.source.Path, doc, service.Key) {
			built[composeImage(service.Value, environment)] = true
		}
	}
	for _, service := range services {
		image := service.Value.Get("image")
		if text := composeImage(service.Value, environment); text != "" && !built[text] {
			Add(facts, image.Token(), text)
		} else if image.Is(tree.List) || image.Is(tree.Map) {
			facts.Unresolved(image.Line, "an image is not written as a name")
		}
		addComposeVolumes(service.Value.Get("volumes"), environment, facts)
		addComposePush(p.source, service.Value, environment, facts)
		addComposeBuild(p.source, service.Value.Get("build"), environment, facts)
	}
}

func addComposeIncludes(source dep.Source, includes *tree.Node, facts *dep.Facts) {
	for _, include := range includes.Elements() {
		for _, file := range manifest.ScalarOrField(include, "path").OneOrMany() {
			if manifest.Mentions(file.Value, "://", "git@") {
				facts.Unresolved(file.Line, "a remote file, which may name images, is not fetched")
			} else if _, err := source.Read(manifest.Beside(source.Path, file.Value)); err != nil && !errors.Is(err, dep.ErrExcluded) {
				facts.Unresolved(file.Line, "an included file, which may name images, is not in the repository")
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

func composeImage(service *tree.Node, environment func() manifest.Variables) string {
	image := service.Get("image").Text()
	if strings.Contains(image, "$") {
		return environment().ExpandImage(image)
	}
	return image
}

func addComposeVolumes(volumes *tree.Node, environment func() manifest.Variables, facts *dep.Facts) {
	for _, volume := range volumes.Elements() {
		if image := volume.Get("source"); image != nil && volume.Get("type").Text() == "image" {
			Add(facts, image.Token(), environment().ExpandImage(image.Value))
		}
	}
}

// addComposeBuild reads the images that a build names in the Compose file itself.
func addComposeBuild(source dep.Source, build *tree.Node, environment func() manifest.Variables, facts *dep.Facts) {
	contexts := slices.Clone(build.Get("additional_contexts").Elements())
	for _, named := range build.Get("additional_contexts").Entries() {
		contexts = append(contexts, named.Value)
	}
	for _, context := range contexts {
		if _, image, ok := strings.Cut(context.Value, "docker-image://"); ok {
			Add(facts, context.Token().Suffix(image), environment().ExpandImage(image))
		}
	}
	reportBaseArguments(source, build, facts)
	if inline := build.Get("dockerfile_inline"); inline != nil {
		manifest.ReadEmbedded(source, inline, facts, func(inner dep.Source, facts *dep.Facts) {
			inner.Text = strings.ReplaceAll(inner.Text, "$$", "$")
			if err := parseDockerfile(inner, facts); err != nil {
				facts.Unresolved(1, "an inline Dockerfile is not valid")
			}
		})
	}
}

// reportBaseArguments names each build argument that a FROM line uses, since the Dockerfile is read with its defaults alone.
func reportBaseArguments(source dep.Source, build *tree.Node, facts *dep.Facts) {
	arguments := slices.Clone(build.Get("args").Entries())
	for _, item := range build.Get("args").Elements() {
		name, _, _ := strings.Cut(item.Value, "=")
		arguments = append(arguments, tree.Field{Key: name, Line: item.Line})
	}
	if len(arguments) == 0 {
		return
	}
	text, _ := source.Read(manifest.Beside(source.Path, path.Join(build.Get("context").Text(), cmp.Or(build.Get("dockerfile").Text(), "Dockerfile"))))
	used := map[string]bool{}
	for line := range strings.Lines(text) {
		if instruction, rest, _ := strings.Cut(strings.TrimSpace(line), " "); strings.EqualFold(instruction, "FROM") {
			for _, variable := range strings.Split(rest, "$")[1:] {
				variable = strings.TrimPrefix(variable, "{")
				used[strings.TrimSuffix(variable, strings.TrimLeftFunc(variable, manifest.IsIdentifierRune))] = true
			}
		}
	}
	for _, argument := range arguments {
		if used[argument.Key] {
			facts.Unresolved(argument.Line, "the build argument %s changes a base image, which is examined with its default only", argument.Key)
		}
	}
}
