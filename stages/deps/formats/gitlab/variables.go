package gitlab

import (
	"cmp"
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

const gitlabRoot = ".gitlab-ci.yml"

// gitlabGlobals are the top-level variables that reach a file: those of the root file and all that it includes locally.
func gitlabGlobals(source dep.Source, own *tree.Node) map[string]*tree.Node {
	// The dependency proxy is a cache of Docker Hub.
	hub := &tree.Node{Kind: tree.Scalar, Value: "docker.io"}
	globals := map[string]*tree.Node{"CI_DEPENDENCY_PROXY_GROUP_IMAGE_PREFIX": hub, "CI_DEPENDENCY_PROXY_DIRECT_GROUP_IMAGE_PREFIX": hub}
	seen := map[string]bool{}
	var collect func(file string)
	collect = func(file string) {
		if seen[file] {
			return
		}
		seen[file] = true
		doc := own
		if file != source.Path {
			doc = manifest.ReadYAMLAt(source, file, "include", "variables")
		}
		for _, include := range doc.Get("include").OneOrMany() {
			if local := manifest.ScalarOrField(include, "local").Text(); dep.IsYAML(local) && !strings.Contains(local, "://") {
				collect(path.Clean(strings.TrimPrefix(local, "/")))
			}
		}
		for _, field := range doc.Get("variables").Entries() {
			globals[field.Key] = field.Value
		}
	}
	collect(gitlabRoot)
	collect(source.Path)
	return globals
}

// expand gives a text's value in each run of a job, and at least one.
func (p gitlabPipeline) expand(text string, lineage []*tree.Node) (texts []string) {
	if !strings.Contains(text, "$") {
		return []string{text}
	}
	for _, variant := range gitlabMatrix(inherited(lineage, "parallel").Get("matrix")) {
		written := func(name string) (string, bool) { return p.variable(name, variant, lineage) }
		texts = append(texts, manifest.NewVariables(written).ExpandImage(p.withInputs(text)))
	}
	return texts
}

// variable asks the matrix first, then the job and its templates, then the top level.
func (p gitlabPipeline) variable(name string, variant *tree.Node, lineage []*tree.Node) (string, bool) {
	declared := variant.Get(name)
	for _, job := range lineage {
		declared = cmp.Or(declared, job.Get("variables", name))
	}
	value := manifest.ScalarOrField(cmp.Or(declared, p.globals()[name]), "value")
	return p.withInputs(value.Text()), value.Is(tree.Scalar)
}

// gitlabMatrix gives the variables of each run, and one nil run where there is no matrix to go by.
func gitlabMatrix(matrix *tree.Node) (variants []*tree.Node) {
	for _, entry := range matrix.Elements() {
		some, ok := manifest.CrossProduct(entry.Fields)
		variants = append(variants, some...)
		if !ok || len(variants) > manifest.MaxVariants {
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
	return manifest.ReplaceBetween(text, "$[[", "]]", func(expression string) string {
		name, _, _ := strings.Cut(strings.TrimPrefix(expression, "inputs."), "|")
		name = strings.TrimSpace(name)
		if value := p.inputs.Get(name, "default"); value.Is(tree.Scalar) {
			return value.Value
		}
		return manifest.Unset("the input " + name)
	})
}
