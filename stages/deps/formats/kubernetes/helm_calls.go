package kubernetes

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// MaxValueDepth is deeper than any chart's own keys go, and bounds what aliases can make of a few lines.
const MaxValueDepth = 8

// ValueKeys lists what a chart's values set, as the dotted path of each innermost key. They may be a map or YAML text.
func ValueKeys(values *tree.Node, file string) []dep.Mention {
	first := 0
	if values.Is(tree.Scalar) {
		docs, _ := yamldoc.Parse(yamldoc.MaskTemplate(values.Value))
		first = values.Line - 1
		if len(docs) == 0 {
			return nil
		}
		values = docs[0]
	}
	var keys []dep.Mention
	eachValueKey(values, "", func(name string, field tree.Field) {
		if len(field.Value.Entries()) == 0 || strings.Count(name, ".") >= MaxValueDepth {
			keys = append(keys, dep.Mention{Kind: dep.Input, Name: name, File: file, Line: first + field.Line, Shape: manifest.ShapeOf(field.Value)})
		}
	})
	return keys
}

func eachValueKey(values *tree.Node, prefix string, visit func(name string, field tree.Field)) {
	for _, field := range values.Entries() {
		visit(prefix+field.Key, field)
		if strings.Count(prefix+field.Key, ".") < MaxValueDepth {
			eachValueKey(field.Value, prefix+field.Key+".", visit)
		}
	}
}

// SetKey reads a name as --set takes it, in which a list ends the keys.
func SetKey(name string, line int) dep.Mention {
	name, _, isList := strings.Cut(strings.ReplaceAll(name, `\.`, "."), "[")
	key := dep.Mention{Kind: dep.Input, Name: name, Line: line}
	if isList {
		key.Shape = dep.ListShape
	}
	return key
}

// setKeys reads a list of names and values.
func setKeys(settings ...*tree.Node) (keys []dep.Mention) {
	for _, list := range settings {
		for _, setting := range list.Elements() {
			keys = append(keys, SetKey(setting.Get("name").Text(), setting.Line))
		}
	}
	return keys
}

// subchartKeys reads a subchart's section, which lies under the keys above, and the globals. Its condition is for Helm, not for it.
func subchartKeys(dependency, values *tree.Node, above []string, file string) []dep.Mention {
	section := manifest.FirstText(dependency, "alias", "name").Text()
	conditions := strings.Split(strings.ReplaceAll(dependency.Get("condition").Text(), " ", ""), ",")
	keys := slices.DeleteFunc(ValueKeys(values.Get(above...).Get(section), file), func(key dep.Mention) bool { return slices.Contains(conditions, section+"."+key.Name) })
	for _, key := range ValueKeys(values.Get("global"), file) {
		key.Name = "global." + key.Name
		keys = append(keys, key)
	}
	return keys
}

func argoCall(helm *tree.Node) dep.Call {
	parameters := setKeys(helm.Get("parameters"), helm.Get("fileParameters"))
	return dep.Call{
		Names:  slices.Concat(ValueKeys(helm.Get("values"), ""), ValueKeys(helm.Get("valuesObject"), ""), parameters),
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
			values = manifest.ReadYAMLAt(source, file)
		}
		call.Names, call.Hidden = append(call.Names, ValueKeys(values, file)...), call.Hidden || values == nil
	}
	return call
}
