package kubernetes

import (
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// ParseMembers reads a chart's Chart.yaml, its values.yaml, or one of its templates.
func ParseMembers(source dep.Source, facts *dep.Facts) error {
	if strings.Contains("/"+source.Path, "/templates/") && path.Base(source.Path) != "values.yaml" && path.Base(source.Path) != "Chart.yaml" {
		addTemplateReads(source, facts)
		return nil
	}
	docs, err := yamldoc.Parse(source.Text)
	for _, doc := range docs {
		if path.Base(source.Path) == "values.yaml" {
			eachValueKey(doc, "", func(name string, field tree.Field) {
				isEmpty := field.Value.Is(tree.Null) || field.Value.Is(tree.Map) && len(field.Value.Fields) == 0
				manifest.AddMember(facts, source, dep.Member{Kind: dep.Input, Name: name, Line: field.Line, Open: isEmpty, Type: defaultType(field.Value)})
			})
			continue
		}
		manifest.AddMember(facts, source, dep.Member{Kind: dep.Entry, Line: 1})
		for _, dependency := range doc.Get("dependencies").Elements() {
			addSubchartMembers(source, dependency, facts)
		}
	}
	return err
}

// defaultType takes a value's default for its type. Templates print any scalar, and an empty one says nothing.
func defaultType(value *tree.Node) dep.ValueType {
	switch {
	case value.Is(tree.List):
		return dep.ValueType{Shape: dep.ListShape}
	case value.Is(tree.Map):
		return dep.ValueType{Shape: dep.MapShape}
	case value.Text() != "":
		return dep.ValueType{Shape: dep.StringShape}
	default:
		return dep.ValueType{}
	}
}

// addSubchartMembers records the values that a chart takes because of one dependency.
func addSubchartMembers(source dep.Source, dependency *tree.Node, facts *dep.Facts) {
	layers := valueLayers{source: source, files: map[string]*tree.Node{}}
	var open []string
	if !layers.addLocalSubchart(dependency, facts) {
		// The values of a subchart from elsewhere go to that subchart, whatever defaults its parent gives them.
		open = append(open, manifest.FirstText(dependency, "alias", "name").Text())
	}
	open = append(open, strings.FieldsFunc(dependency.Get("condition").Text(), func(r rune) bool { return r == ',' || r == ' ' })...)
	for _, imported := range dependency.Get("import-values").Elements() {
		open = append(open, imported.Get("parent").Text())
	}
	for _, name := range open {
		manifest.AddMember(facts, source, dep.Member{Kind: dep.Passed, Name: name, Open: true})
	}
}

// addTemplateReads finds the values that a template reads. One that it copies out or loops over may hold any keys.
// A comment, or a line that only tells the user that a value is no longer supported, is no reading of it.
func addTemplateReads(source dep.Source, facts *dep.Facts) {
	if path.Base(source.Path) == "NOTES.txt" {
		return
	}
	text := manifest.ReplaceBetween(strings.ReplaceAll(source.Text, "{{- /*", "{{/*"), "{{/*", "*/", func(string) string { return "" })
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		near := strings.Join(lines[i:min(i+3, len(lines))], " ")
		if manifest.Mentions(near, "fail ", "fail(") || strings.HasPrefix(strings.TrimSpace(line), "#") && !strings.Contains(line, "{{") {
			continue
		}
		copies := manifest.Mentions(line, "toYaml", "toJson", "range ") || strings.Contains(line, "with ") && manifest.Mentions(near, "toYaml .)", "toYaml . ", "toYaml .}")
		for _, rest := range strings.Split(line, ".Values.")[1:] {
			name := rest[:len(rest)-len(strings.TrimLeft(rest, manifest.NameBytes+"."))]
			read := dep.Member{Kind: dep.Passed, Name: name, Open: copies}
			if manifest.Mentions(line, "kindIs", "kindOf", "typeIs", "typeOf", "tplvalues") {
				read.Spec = dep.AnyForm
			}
			manifest.AddMember(facts, source, read)
		}
	}
}
