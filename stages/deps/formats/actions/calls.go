package actions

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// workflowCall reads what a step or a job passes, and adds what is read of it.
func workflowCall(caller *tree.Node, reads ...[]dep.Mention) dep.Call {
	return dep.Call{
		Names:    slices.Concat(manifest.KeysOf(caller.Get("with"), dep.Input), manifest.KeysOf(caller.Get("secrets"), dep.Secret), slices.Concat(reads...)),
		Inherits: caller.Get("secrets").Text() == "inherit",
	}
}

// jobCall is the call of a reusable workflow.
func jobCall(workflow *tree.Node, job tree.Field, reads workflowReads) dep.Call {
	call := workflowCall(job.Value, reads.of("needs", job.Key), reads.of("jobs", job.Key))
	call.Permissions = grantedTo(workflow, job.Value)
	return call
}

// ownPath reads a `uses` that starts with one of the prefixes as a path in the same repository.
func ownPath(uses *tree.Node, prefixes ...string) (string, bool) {
	for _, prefix := range prefixes {
		if rest, ok := strings.CutPrefix(strings.TrimSpace(uses.Text()), prefix); ok {
			return path.Clean(rest), true
		}
	}
	return "", false
}

// workflowReads are the outputs that a workflow, job or action reads, by what they belong to, such as steps.build.
type workflowReads map[string][]dep.Mention

func readsIn(scope *tree.Node) workflowReads {
	reads := workflowReads{}
	reads.collect(scope)
	return reads
}

func (r workflowReads) of(context, id string) []dep.Mention {
	return r[context+"."+strings.ToLower(id)]
}

// collect finds CONTEXT.ID.outputs.NAME in every value, in any case and with ['name'] for .name, as GitHub's expressions do.
func (r workflowReads) collect(node *tree.Node) {
	for _, item := range node.Elements() {
		r.collect(item)
	}
	for _, field := range node.Entries() {
		r.collect(field.Value)
	}
	if !strings.Contains(node.Text(), ".outputs") {
		return
	}
	dotted := strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(node.Value), "['", "."), "']", "")
	parts, line := strings.Split(dotted, ".outputs."), node.Line
	for i, after := range parts[1:] {
		before := parts[i]
		line += strings.Count(before, "\n")
		if owner, name := before[len(strings.TrimRight(before, manifest.NameBytes+".")):], manifest.LeadingName(after); name != "" {
			r[owner] = append(r[owner], dep.Mention{Kind: dep.Output, Name: name, Line: line})
		}
	}
}
