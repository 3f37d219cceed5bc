package extract

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
)

// workflowCall reads what a step or a job passes, and what its scope reads of it under any of its names, such as steps.build.
func workflowCall(caller, scope *tree.Node, names ...string) dep.Call {
	call := dep.Call{
		Names:    slices.Concat(keysOf(caller.Get("with"), dep.Input), keysOf(caller.Get("secrets"), dep.Secret)),
		Inherits: caller.Get("secrets").Text() == "inherit",
	}
	for _, name := range names {
		if !strings.HasSuffix(name, ".") {
			call.Names = appendOutputReads(call.Names, scope, strings.ToLower(name)+".outputs")
		}
	}
	return call
}

func keysOf(node *tree.Node, kind dep.MemberKind) []dep.Mention {
	var keys []dep.Mention
	for _, field := range node.Entries() {
		keys = append(keys, dep.Mention{Kind: kind, Name: field.Key, Line: field.Line})
	}
	return keys
}

// appendOutputReads finds OUTPUTS.name in every value, in any case and with ['name'] for .name, as GitHub's expressions do.
func appendOutputReads(reads []dep.Mention, node *tree.Node, outputs string) []dep.Mention {
	for _, item := range node.Elements() {
		reads = appendOutputReads(reads, item, outputs)
	}
	for _, field := range node.Entries() {
		reads = appendOutputReads(reads, field.Value, outputs)
	}
	if !strings.Contains(node.Text(), ".outputs") {
		return reads
	}
	dotted := strings.NewReplacer("['", ".", "']", "")
	parts := strings.Split(dotted.Replace(strings.ToLower(node.Value)), outputs)
	line := node.Line
	for i, part := range parts[1:] {
		line += strings.Count(parts[i], "\n")
		if name := leadingName(strings.TrimPrefix(part, ".")); name != "" {
			reads = append(reads, dep.Mention{Kind: dep.Output, Name: name, Line: line})
		}
	}
	return reads
}

// leadingName is the identifier that a text starts with.
func leadingName(text string) string {
	const nameBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	return text[:len(text)-len(strings.TrimLeft(text, nameBytes))]
}
