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

// setKeys reads a list of names and values.
func setKeys(settings ...*tree.Node) (keys []dep.Mention) {
	for _, list := range settings {
		for _, setting := range list.Elements() {
			keys = append(keys, setKey(setting.Get("name").Text(), setting.Line))
		}
	}
	return keys
}

// subchartKeys reads a subchart's section, which lies under the keys above, and the globals. Its condition is for Helm, not for it.
func subchartKeys(dependency, values *tree.Node, above []string, file string) []dep.Mention {
	section := firstText(dependency, "alias", "name").Text()
	conditions := strings.Split(strings.ReplaceAll(dependency.Get("condition").Text(), " ", ""), ",")
	keys := slices.DeleteFunc(valueKeys(values.Get(above...).Get(section), file), func(key dep.Mention) bool { return slices.Contains(conditions, section+"."+key.Name) })
	for _, key := range valueKeys(values.Get("global"), file) {
		key.Name = "global." + key.Name
		keys = append(keys, key)
	}
	return keys
}

func argoCall(helm *tree.Node) dep.Call {
	parameters := setKeys(helm.Get("parameters"), helm.Get("fileParameters"))
	return dep.Call{
		Names:  slices.Concat(valueKeys(helm.Get("values"), ""), valueKeys(helm.Get("valuesObject"), ""), parameters),
		Hidden: helm.Get("valueFiles") != nil,
	}
}

func kustomizeCall(source dep.Source, chart *tree.Node) dep.Call {
	return valuesCall(source, slices.Concat(chart.Get("valuesInline").OneOrMany(), chart.Get("valuesFile").OneOrMany(), chart.Get("additionalValuesFiles").Elements()))
}

// valuesCall reads layers of values, each a map or the name of a file.
func valuesCall(source dep.Source, layers []*tree.Node) (call dep.Call) {
	for _, values := range layers {
		var file string
		if values.Is(tree.Scalar) {
			file = path.Join(path.Dir(source.Path), values.Value)
			values = readYAMLAt(source, file)
		}
		call.Names, call.Hidden = append(call.Names, valueKeys(values, file)...), call.Hidden || values == nil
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
		keys, whole := t.releaseValues(values)
		call.Names, call.Hidden = append(call.Names, keys...), call.Hidden || !whole || len(keys) == 0
	}
	return call
}

// releaseValues reads yamlencode({...}), file(...), templatefile(...) or a heredoc.
func (t *terraformFile) releaseValues(values hcl.Expression) (keys []dep.Mention, whole bool) {
	called, notCall := hcl.ExprCall(values)
	switch {
	case notCall.HasErrors() || len(called.Arguments) == 0:
		return valueKeys(&tree.Node{Kind: tree.Scalar, Value: heredocText(t.lines(), values), Line: hclLine(values) + 1}, ""), true
	case called.Name == "yamlencode" || called.Name == "jsonencode":
		return hclKeys(called.Arguments[0], "", maxValueDepth)
	default:
		name, _ := t.text(called.Arguments[0])
		return valueKeys(readYAMLBeside(t.source, name), path.Join(path.Dir(t.source.Path), name)), true
	}
}
