package manifest

import (
	"errors"
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
)

// ParseDocuments gives a gap for each document that is broken. Given words, it parses only what is about them.
// Many tools fill in {{ }} before YAML is read, so those alone do not break one.
func ParseDocuments(documents []yamldoc.Document, facts *dep.Facts, words ...string) (docs []*tree.Node) {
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

// ReadEmbedded reads a value that holds another file's text, and moves what it finds to the lines of the source.
func ReadEmbedded(source dep.Source, node *tree.Node, facts *dep.Facts, read func(dep.Source, *dep.Facts)) {
	var inner dep.Facts
	// Only a literal block keeps its line breaks where the file has them.
	isLiteral := strings.Contains(facts.Locator.LineText(node.Line-1), " |")
	if isLiteral {
		inner.Locator = facts.Locator.Embedded(node.Line, node.Value)
	}
	read(dep.Source{Path: source.Path, Text: node.Value, Read: source.Read}, &inner)
	place := func(line int) int {
		if isLiteral {
			return node.Line + max(line-1, 0)
		}
		return node.Line
	}
	for _, ref := range inner.References {
		ref.Span.Line = place(ref.Span.Line)
		facts.References = append(facts.References, ref)
	}
	for _, override := range inner.Overrides {
		override.With.Span.Line = place(override.With.Span.Line)
		facts.Overrides = append(facts.Overrides, override)
	}
	for _, gap := range inner.Gaps {
		facts.Unresolved(place(gap.Line), "%s", gap.Reason)
	}
}

// ReadYAMLBeside gives the last document of a file in the source's folder; nil when it cannot be read.
func ReadYAMLBeside(source dep.Source, name string) *tree.Node {
	return ReadYAMLAt(source, path.Join(path.Dir(source.Path), name))
}

// ReadYAMLAt is ReadYAMLBeside for any path in the repository. Given words, it parses only what is about them.
func ReadYAMLAt(source dep.Source, file string, words ...string) *tree.Node {
	text, _ := source.Read(file)
	if docs := ParseDocuments(yamldoc.Split(text), new(dep.Facts), words...); len(docs) > 0 {
		return docs[len(docs)-1]
	}
	return nil
}

// FirstText is the first of these fields that has a value; nil when none has.
func FirstText(node *tree.Node, keys ...string) *tree.Node {
	for _, key := range keys {
		if value := node.Get(key); value.Text() != "" {
			return value
		}
	}
	return nil
}

// Dialect is one tool's use of YAML. Most have no fixed file name, so a document's text decides too.
type Dialect struct {
	// Claims is asked before parsing: a document that no dialect claims is never parsed, and is no gap when broken.
	Claims func(file string, document yamldoc.Document) bool
	// Read is given the documents that were claimed.
	Read func(source dep.Source, documents []yamldoc.Document, facts *dep.Facts)
}

// ScalarOrField reads a value that may be written alone, or under a key beside its options.
func ScalarOrField(node *tree.Node, key string) *tree.Node {
	if node.Is(tree.Map) {
		return node.Get(key)
	}
	return node
}
