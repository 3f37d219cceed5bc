package gitlab

import (
	"strings"

	"github.com/blastradius/blastradius/internal/address"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// addLocalIncludes records the files of its own project that a file includes, in its header or its body.
func addLocalIncludes(source dep.Source, docs []*tree.Node, facts *dep.Facts) {
	add := func(include *tree.Node, call dep.Call) {
		call.Subpath = localFile(include)
		if call.Subpath != "" {
			facts.AddLocal(ecosystem.GitLabInclude, include.Line, call)
		}
	}
	for _, include := range docs[0].Get("spec", "include").OneOrMany() {
		add(include, dep.Call{Label: dep.HeaderLabel, Names: inputReads(source)})
	}
	for _, include := range docs[len(docs)-1].Get("include").OneOrMany() {
		add(include, dep.Call{Names: manifest.KeysOf(include.Get("inputs"), dep.Input)})
	}
}

// localFile is the path or pattern that an include names in the same project; empty for any other include.
func localFile(include *tree.Node) string {
	file := manifest.ScalarOrField(include, "local").Text()
	if strings.Contains(file, "://") {
		return ""
	}
	// A part that is filled in later may name any file.
	file = manifest.ReplaceBetween(file, "$[[", "]]", func(string) string { return "**" })
	return address.Subpath(file)
}

// inputReads finds each $[[ inputs.NAME ]] of a file.
func inputReads(source dep.Source) []dep.Mention {
	var reads []dep.Mention
	line := 1
	for i, part := range strings.Split(source.Text, "$[[") {
		if rest, isInput := strings.CutPrefix(strings.TrimSpace(part), "inputs."); isInput && i > 0 {
			reads = append(reads, dep.Mention{Kind: dep.Output, Name: manifest.LeadingName(rest), Line: line})
		}
		line += strings.Count(part, "\n")
	}
	return reads
}
