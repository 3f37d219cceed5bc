package extract

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
)

// maxValueDepth is deeper than any chart's own keys go, and bounds what aliases can make of a few lines.
const maxValueDepth = 8

// valueKeys lists what a chart's values set, as the dotted path of each innermost key. They may be a map or YAML text.
func valueKeys(values *tree.Node, file string) []dep.Mention {
	first := 0
	if values.Is(tree.Scalar) {
		docs, _ := yamldoc.Parse(yamldoc.MaskTemplate(values.Value))
		if first = values.Line - 1; len(docs) == 0 {
			return nil
		}
		values = docs[0]
	}
	var keys []dep.Mention
	eachValueKey(values, "", func(name string, field tree.Field) {
		if len(field.Value.Entries()) == 0 || strings.Count(name, ".") >= maxValueDepth {
			keys = append(keys, dep.Mention{Kind: dep.Input, Name: name, File: file, Line: first + field.Line})
		}
	})
	return keys
}

func eachValueKey(values *tree.Node, prefix string, visit func(name string, field tree.Field)) {
	for _, field := range values.Entries() {
		if visit(prefix+field.Key, field); strings.Count(prefix+field.Key, ".") < maxValueDepth {
			eachValueKey(field.Value, prefix+field.Key+".", visit)
		}
	}
}

// setKey reads a name as --set takes it, in which a list ends the keys.
func setKey(name string, line int) dep.Mention {
	name, _, _ = strings.Cut(strings.ReplaceAll(name, `\.`, "."), "[")
	return dep.Mention{Kind: dep.Input, Name: name, Line: line}
}

func argoCall(helm *tree.Node) dep.Call {
	call := dep.Call{
		Names:  slices.Concat(valueKeys(helm.Get("values"), ""), valueKeys(helm.Get("valuesObject"), "")),
		Hidden: helm.Get("valueFiles") != nil,
	}
	for _, parameter := range helm.Get("parameters").Elements() {
		call.Names = append(call.Names, setKey(parameter.Get("name").Text(), parameter.Line))
	}
	return call
}

func kustomizeCall(source dep.Source, chart *tree.Node) dep.Call {
	call := dep.Call{Names: valueKeys(chart.Get("valuesInline"), "")}
	for _, name := range slices.Concat(chart.Get("valuesFile").OneOrMany(), chart.Get("additionalValuesFiles").Elements()) {
		values := readYAMLBeside(source, name.Value)
		call.Names, call.Hidden = append(call.Names, valueKeys(values, path.Join(path.Dir(source.Path), name.Value))...), call.Hidden || values == nil
	}
	return call
}

// releaseCall reads a helm_release, whose settings are blocks up to version 2 of the provider and lists after it.
func (t *terraformFile) releaseCall(body hcl.Body) (call dep.Call) {
	var names []hcl.Expression
	for _, setting := range []string{"set", "set_list", "set_sensitive"} {
		for _, block := range hclBlocks(body, setting, 0) {
			names = append(names, hclAttribute(block.Body, "name"))
		}
		for _, item := range hclItems(hclAttribute(body, setting)) {
			names = append(names, hclField(item, "name"))
		}
	}
	call.Hidden = len(hclBlocks(body, "dynamic", 1)) > 0
	for _, name := range names {
		if text, _ := t.text(name); text != "" {
			call.Names = append(call.Names, setKey(text, hclLine(name)))
		} else {
			call.Hidden = true
		}
	}
	for _, values := range hclItems(hclAttribute(body, "values")) {
		keys := t.releaseValues(values)
		call.Names, call.Hidden = append(call.Names, keys...), call.Hidden || len(keys) == 0
	}
	return call
}

// releaseValues reads yamlencode({...}), file(...), templatefile(...) or YAML text.
func (t *terraformFile) releaseValues(values hcl.Expression) []dep.Mention {
	called, notCall := hcl.ExprCall(values)
	if notCall.HasErrors() || len(called.Arguments) == 0 {
		var text string
		if lines, span := strings.Split(t.source.Text, "\n"), values.Range(); span.End.Line > span.Start.Line {
			text = strings.Join(lines[span.Start.Line:span.End.Line-1], "\n")
		}
		return valueKeys(&tree.Node{Kind: tree.Scalar, Value: text, Line: hclLine(values) + 1}, "")
	}
	if called.Name == "yamlencode" || called.Name == "jsonencode" {
		keys, _ := hclKeys(called.Arguments[0], "", maxValueDepth)
		return keys
	}
	name, _ := t.text(called.Arguments[0])
	return valueKeys(readYAMLBeside(t.source, name), path.Join(path.Dir(t.source.Path), name))
}
