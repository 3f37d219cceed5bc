// Package gitlab reads GitLab's pipelines.
package gitlab

import (
	"slices"
	"strings"
	"sync"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/images"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// maxExtends is how many templates one job may draw on, which also ends cycles.
const maxExtends = 64

// claimsGitLabCI takes a file by its name, or an included file or a component by its jobs.
func claimsGitLabCI(file string, document yamldoc.Document) bool {
	switch text := document.Text; {
	case manifest.Mentions(text, " inputs:", " include:") && manifest.HasTopLevel(document, "spec") && !manifest.HasTopLevel(document, "apiVersion"):
		return true
	case !manifest.Mentions(text, "image", "services", "include", "push") || manifest.IsNamedHelmValues(file):
		return false
	case manifest.IsNamedGitLabCI(file):
		return true
	default:
		return hasGitLabJob(text) && !manifest.HasTopLevel(document, "jobs", "steps", "pipelines", "language", "tasks", "apiVersion") ||
			manifest.HasTopLevel(document, "include") && (manifest.Mentions(text, "- project:", "- component:", "- local:") || onlyIncludes(text))
	}
}

// onlyIncludes reports whether a file has no keys but those that a pipeline's list of plain includes comes with.
func onlyIncludes(text string) bool {
	for line := range strings.Lines(text) {
		key := manifest.LeadingName(line)
		if !slices.Contains([]string{"", "-", "---", "include", "stages", "variables", "workflow", "default"}, key) {
			return false
		}
	}
	return true
}

// hasGitLabJob knows a job by its keywords, and a template by the dot before its name.
func hasGitLabJob(text string) bool {
	return manifest.Mentions(text, "\n  script:", "\n    script:", "\n  before_script:", "\n  extends: .", "\n  stage: ") ||
		(strings.HasPrefix(text, ".") || manifest.Mentions(text, "\n.")) && manifest.Mentions(text, "\n  image:", "\n  services:")
}

// gitlabPipeline reads one file of a pipeline.
type gitlabPipeline struct {
	facts *dep.Facts
	doc   *tree.Node
	// inputs are declared by the header document.
	inputs  *tree.Node
	globals func() map[string]*tree.Node
	// used holds the images and services that some job has been seen to run.
	used map[*tree.Node]bool
}

func readGitLabCI(source dep.Source, documents []yamldoc.Document, facts *dep.Facts) {
	docs := manifest.ParseDocuments(documents, facts)
	if len(docs) == 0 {
		return
	}
	doc := docs[len(docs)-1]
	p := gitlabPipeline{facts: facts, doc: doc, inputs: docs[0].Get("spec", "inputs"), used: map[*tree.Node]bool{}}
	p.globals = sync.OnceValue(func() map[string]*tree.Node { return gitlabGlobals(source, doc) })
	p.addIncludes(doc.Get("include"), nil)
	if header := docs[0].Get("spec", "include"); header != nil {
		p.addIncludes(header, inputReads(source))
	}
	addLocalIncludes(source, docs, facts)
	templates := []*tree.Node{doc.Get("default"), doc}
	for _, field := range doc.Fields {
		if strings.HasPrefix(field.Key, ".") {
			templates = append(templates, field.Value)
		} else if !slices.Contains([]string{"default", "variables", "workflow", "include", "image", "services", "cache", "spec"}, field.Key) {
			p.addJob(field.Value)
		}
	}
	// A template that no job here uses is used from another file, with variables that this one cannot know better.
	for _, template := range templates {
		for _, key := range []string{"image", "services"} {
			if node := template.Get(key); !p.used[node] {
				p.addImages(node, p.lineage(template))
			}
		}
	}
}

func (p gitlabPipeline) addJob(job *tree.Node) {
	if trigger := job.Get("trigger"); trigger != nil || !job.Is(tree.Map) {
		p.addIncludes(trigger.Get("include"), nil)
		return
	}
	lineage := p.lineage(job)
	p.addPushes(lineage)
	for _, key := range []string{"image", "services"} {
		node := inherited(append(slices.Clip(lineage), p.doc.Get("default"), p.doc), key)
		if isGitLabReference(node) {
			node = p.doc.Get(node.Texts()...)
		}
		p.used[node] = true
		p.addImages(node, lineage)
	}
}

// lineage is a job and the templates in this file that it extends, strongest first.
func (p gitlabPipeline) lineage(job *tree.Node) (lineage []*tree.Node) {
	for pending := []*tree.Node{job}; len(pending) > 0 && len(lineage) < maxExtends; {
		job, pending = pending[len(pending)-1], pending[:len(pending)-1]
		lineage = append(lineage, job)
		for _, parent := range job.Get("extends").OneOrMany() {
			pending = append(pending, p.doc.Get(parent.Value))
		}
	}
	return lineage
}

func inherited(lineage []*tree.Node, key string) *tree.Node {
	for _, job := range lineage {
		if node := job.Get(key); node != nil {
			return node
		}
	}
	return nil
}

// addImages reads an image, or a list of services.
func (p gitlabPipeline) addImages(node *tree.Node, lineage []*tree.Node) {
	for _, item := range node.OneOrMany() {
		image := manifest.ScalarOrField(item, "name")
		if !image.Is(tree.Scalar) || isGitLabReference(node) {
			continue
		}
		for _, text := range p.expand(image.Value, lineage) {
			images.Add(p.facts, image.Token(), text)
		}
	}
}

// isGitLabReference recognises !reference [job, key], whose target, if it is in another file, is read there.
func isGitLabReference(node *tree.Node) bool {
	keys := node.Elements()
	return len(keys) > 1 && (strings.HasPrefix(keys[0].Value, ".") || keys[1].Value == "image" || keys[1].Value == "services")
}

// Dialect reads pipelines, and the files that they include.
func Dialect() manifest.Dialect { return manifest.Dialect{Claims: claimsGitLabCI, Read: readGitLabCI} }
