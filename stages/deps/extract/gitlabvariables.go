package extract

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
)

const gitlabRoot = ".gitlab-ci.yml"

// gitlabGlobals are the top-level variables that reach a file: those of the root file and all that it includes locally.
func gitlabGlobals(source dep.Source, own *tree.Node) map[string]string {
	// The dependency proxy is a cache of Docker Hub.
	globals := map[string]string{
		"CI_DEPENDENCY_PROXY_GROUP_IMAGE_PREFIX":        "docker.io",
		"CI_DEPENDENCY_PROXY_DIRECT_GROUP_IMAGE_PREFIX": "docker.io",
	}
	seen := map[string]bool{}
	var collect func(file string)
	collect = func(file string) {
		if seen[file] {
			return
		}
		seen[file] = true
		doc := own
		if file != source.Path {
			doc = readYAMLAt(source, file)
		}
		for _, include := range doc.Get("include").OneOrMany() {
			if local := scalarOrField(include, "local").Text(); isYAML(local) && !strings.Contains(local, "://") {
				collect(path.Clean(strings.TrimPrefix(local, "/")))
			}
		}
		setGitLabVariables(globals, doc.Get("variables"))
	}
	collect(gitlabRoot)
	collect(source.Path)
	return globals
}

func setGitLabVariables(values map[string]string, declared *tree.Node) {
	for _, field := range declared.Entries() {
		if value := scalarOrField(field.Value, "value"); value.Is(tree.Scalar) {
			values[field.Key] = value.Value
		} else {
			delete(values, field.Key)
		}
	}
}

// expand gives a text's value in each run of a job, and at least one.
func (p gitlabPipeline) expand(text string, lineage []*tree.Node) (texts []string) {
	if !strings.Contains(text, "$") {
		return []string{text}
	}
	for _, variant := range gitlabMatrix(inherited(lineage, "parallel").Get("matrix")) {
		values := maps.Clone(p.globals())
		for _, job := range slices.Backward(lineage) {
			setGitLabVariables(values, job.Get("variables"))
		}
		setGitLabVariables(values, variant)
		for name, value := range values {
			values[name] = p.withInputs(value)
		}
		texts = append(texts, newVariables(values).expand(p.withInputs(text)))
	}
	return texts
}

// gitlabMatrix gives the variables of each run, and one nil run where there is no matrix to go by.
func gitlabMatrix(matrix *tree.Node) (variants []*tree.Node) {
	for _, entry := range matrix.Elements() {
		some, ok := crossProduct(entry.Fields)
		if variants = append(variants, some...); !ok || len(variants) > maxVariants {
			return []*tree.Node{nil}
		}
	}
	if len(variants) == 0 {
		return []*tree.Node{nil}
	}
	return variants
}

// withInputs replaces $[[ inputs.NAME ]] by the input's default.
func (p gitlabPipeline) withInputs(text string) string {
	return replaceBetween(text, "$[[", "]]", func(expression string) string {
		name, _, _ := strings.Cut(strings.TrimPrefix(expression, "inputs."), "|")
		name = strings.TrimSpace(name)
		if value := p.inputs.Get(name, "default"); value.Is(tree.Scalar) {
			return value.Value
		}
		return unset("the input " + name)
	})
}
