package extract

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
)

func isYAMLManifest(file string) bool { return dep.IsYAML(file) || path.Base(file) == "Kustomization" }

// yamlDialect is one tool's use of YAML. Most have no fixed file name, so a document's text decides too.
type yamlDialect struct {
	// claims is asked before parsing: a document that no dialect claims is never parsed, and is no gap when broken.
	claims func(file string, document yamldoc.Document) bool
	read   func(source dep.Source, documents []yamldoc.Document, facts *dep.Facts)
}

// yamlDialects are in order: the first that claims any document reads the file.
func yamlDialects() []yamlDialect {
	return []yamlDialect{
		{claimsChart, readChart},
		{claimsConda, readConda},
		{claimsKustomization, readKustomization},
		{claimsKubernetes, readKubernetes},
		{claimsHelmfile, readHelmfile},
		{claimsOtherCI, readOtherCI},
		{claimsCompose, readCompose},
		{claimsGitLabCI, readGitLabCI},
		{claimsHelmValues, readHelmValues},
	}
}

func parseYAMLManifest(source dep.Source, facts *dep.Facts) error {
	if isHelmTemplate(source) {
		return parseHelmTemplate(source, facts)
	}
	facts.Reads = overlayKeys(source)
	documents := slices.DeleteFunc(yamldoc.Split(source.Text), isDataObject)
	for _, dialect := range yamlDialects() {
		claimed := slices.DeleteFunc(slices.Clone(documents), func(d yamldoc.Document) bool { return !dialect.claims(source.Path, d) })
		if len(claimed) > 0 {
			dialect.read(source, claimed, facts)
			break
		}
	}
	return nil
}

// parseDocuments gives a gap for each document that is broken. Given words, it parses only what is about them.
// Many tools fill in {{ }} before YAML is read, so those alone do not break one.
func parseDocuments(documents []yamldoc.Document, facts *dep.Facts, words ...string) (docs []*tree.Node) {
	for _, document := range documents {
		doc, err := document.WithoutActions().ParseAbout(words...)
		if fault, ok := errors.AsType[*yamldoc.Error](err); ok {
			facts.Unresolved(fault.Line, "a document is left out: %s", fault.Reason)
		} else if !doc.Is(tree.Null) {
			docs = append(docs, doc)
		}
	}
	return docs
}

// readEmbedded reads a value that holds another file's text, and moves what it finds to the lines of the source.
func readEmbedded(source dep.Source, node *tree.Node, facts *dep.Facts, read func(dep.Source, *dep.Facts)) {
	var inner dep.Facts
	read(dep.Source{Path: source.Path, Text: node.Value, Read: source.Read}, &inner)
	// Only a literal block keeps its line breaks where the file has them.
	isLiteral := len(inner.References)+len(inner.Gaps) > 0 && opensLiteralBlock(source.Text, node.Line-1)
	place := func(line int) int {
		if isLiteral {
			return node.Line + max(line-1, 0)
		}
		return node.Line
	}
	for _, ref := range inner.References {
		facts.Add(place(ref.Span.Line), ref)
	}
	for _, override := range inner.Overrides {
		facts.AddOverride(place(override.With.Span.Line), override)
	}
	for _, gap := range inner.Gaps {
		facts.Unresolved(place(gap.Line), "%s", gap.Reason)
	}
}

func opensLiteralBlock(text string, number int) bool {
	for line := range strings.Lines(text) {
		if number--; number == 0 {
			return strings.Contains(line, " |")
		}
	}
	return false
}

// readYAMLBeside gives the last document of a file in the source's folder; nil when it cannot be read.
func readYAMLBeside(source dep.Source, name string) *tree.Node {
	return readYAMLAt(source, path.Join(path.Dir(source.Path), name))
}

func readYAMLAt(source dep.Source, file string, words ...string) *tree.Node {
	text, _ := source.Read(file)
	if docs := parseDocuments(yamldoc.Split(text), new(dep.Facts), words...); len(docs) > 0 {
		return docs[len(docs)-1]
	}
	return nil
}

// firstText is the first of these fields that has a value; nil when none has.
func firstText(node *tree.Node, keys ...string) *tree.Node {
	for _, key := range keys {
		if value := node.Get(key); value.Text() != "" {
			return value
		}
	}
	return nil
}
