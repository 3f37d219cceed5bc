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

func isYAML(file string) bool {
	return strings.HasSuffix(file, ".yaml") || strings.HasSuffix(file, ".yml") || path.Base(file) == "Kustomization"
}

// yamlDialect is one tool's use of YAML. Most have no fixed file name, so a document's text decides too.
type yamlDialect struct {
	// claims is asked before parsing: a document that no dialect claims is never parsed, and is no gap when broken.
	claims func(file, document string) bool
	read   func(source dep.Source, docs []*tree.Node, facts *dep.Facts)
}

// yamlDialects are in order: the first that claims any document reads the file.
func yamlDialects() []yamlDialect {
	return []yamlDialect{
		{claimsChart, readChart},
		{claimsKustomization, readKustomization},
		{claimsKubernetes, readKubernetes},
		{claimsCompose, readCompose},
		{claimsGitLabCI, readGitLabCI},
		{claimsHelmValues, readHelmValues},
	}
}

func parseYAMLManifest(source dep.Source, facts *dep.Facts) error {
	if isHelmTemplate(source) {
		parseHelmTemplate(source, facts)
		return nil
	}
	documents := yamldoc.Split(source.Text)
	for _, dialect := range yamlDialects() {
		claimed := slices.DeleteFunc(slices.Clone(documents), func(d yamldoc.Document) bool { return !dialect.claims(source.Path, d.Text) })
		if len(claimed) > 0 {
			dialect.read(source, parseDocuments(claimed, facts), facts)
			break
		}
	}
	return nil
}

// parseDocuments gives a gap for each document that is broken.
// Many tools fill in {{ }} before YAML is read, so those alone do not break one.
func parseDocuments(documents []yamldoc.Document, facts *dep.Facts) (docs []*tree.Node) {
	for _, document := range documents {
		if yamldoc.HasBareAction(document.Text) {
			document.Text = yamldoc.MaskTemplate(document.Text)
		}
		doc, err := document.Parse()
		if fault, ok := errors.AsType[*yamldoc.Error](err); ok {
			facts.Unresolved(fault.Line, "a document is left out: %s", fault.Reason)
		} else if doc.Is(tree.Map) {
			docs = append(docs, doc)
		}
	}
	return docs
}

// readYAMLBeside gives the last document of a file in the source's folder; nil when it cannot be read.
func readYAMLBeside(source dep.Source, name string) *tree.Node {
	return readYAMLAt(source, path.Join(path.Dir(source.Path), name))
}

func readYAMLAt(source dep.Source, file string) *tree.Node {
	text, _ := source.Read(file)
	if docs, _ := yamldoc.Parse(text); len(docs) > 0 {
		return docs[len(docs)-1]
	}
	return nil
}

// topLevel finds a key at the left edge of a document without parsing it, and gives the word that follows.
func topLevel(document, key string) (value string, found bool) {
	for from := 0; ; {
		at := strings.Index(document[from:], key)
		if at < 0 {
			return "", false
		}
		before := strings.TrimRight(document[:from+at], `"'`)
		from += at + len(key)
		if before != "" && !strings.HasSuffix(before, "\n") {
			continue
		}
		if rest, isKey := strings.CutPrefix(strings.TrimLeft(document[from:], `"' `), ":"); isKey {
			rest, _, _ = strings.Cut(rest, "\n")
			rest, _, _ = strings.Cut(rest, "#")
			return strings.Trim(rest, "\"' \t"), true
		}
	}
}

func hasTopLevel(document string, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool {
		_, found := topLevel(document, key)
		return found
	})
}

func mentions(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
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
