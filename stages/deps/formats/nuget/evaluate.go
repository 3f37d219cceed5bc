package nuget

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/xmldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// These bound what imports and conditions can make of a few lines.
const (
	maxImports = 64
	maxValues  = 16
	maxValue   = 1024
)

// evaluation is what MSBuild would know of a project, as far as its files say. Conditions are not decided:
// a property or a version that has one may or may not be set, so each of its values counts.
type evaluation struct {
	source dep.Source
	// properties and versions are keyed in lower case.
	properties map[string][]string
	// versions are those that PackageVersion or an Update gives a package, before properties are filled in.
	versions map[string][]string
	updates  map[string][]string
	imported map[string]bool
}

// evaluate reads the files that MSBuild imports by itself, in its order, with the project between them.
func evaluate(source dep.Source, project *xmldoc.Element) *evaluation {
	e := &evaluation{
		source: source, properties: map[string][]string{}, versions: map[string][]string{}, updates: map[string][]string{},
		imported: map[string]bool{source.Path: true},
	}
	e.properties["msbuildprojectname"] = []string{strings.TrimSuffix(path.Base(source.Path), path.Ext(source.Path))}
	e.importNearest(source.Path, "Directory.Build.props")
	e.importNearest(source.Path, "Directory.Packages.props")
	e.read(source.Path, project, false)
	e.importNearest(source.Path, "Directory.Build.targets")
	return e
}

func (e *evaluation) importNearest(from, name string) {
	if root, file := nearest(e.source, from, name); !e.imported[file] && len(e.imported) < maxImports {
		e.imported[file] = true
		e.read(file, root, false)
	}
}

func (e *evaluation) read(file string, parent *xmldoc.Element, isConditional bool) {
	for _, element := range parent.Elements() {
		mayBeSkipped := isConditional || hasCondition(element)
		switch {
		case parent.Name == "PropertyGroup":
			e.setProperty(element, isConditional)
		case element.Name == "Import":
			e.importFile(file, element.Attribute("Project").Text)
		case element.Name == "PackageVersion":
			name := strings.ToLower(cmp.Or(element.Attribute("Include").Text, element.Attribute("Update").Text))
			e.versions[name] = set(e.versions[name], mayBeSkipped, metadata(element, "Version").Text)
		case element.Name == "PackageReference" && element.Attribute("Update").Text != "" && metadata(element, "Version").Text != "":
			name := strings.ToLower(element.Attribute("Update").Text)
			e.updates[name] = set(e.updates[name], mayBeSkipped, metadata(element, "Version").Text)
		case element.Name != "Target":
			e.read(file, element, mayBeSkipped)
		}
	}
}

func hasCondition(element *xmldoc.Element) bool {
	return element.Attribute("Condition").Text != "" || element.Name == "Otherwise"
}

// set adds to the possible values if the setting may be skipped, and otherwise replaces them.
func set(values []string, mayBeSkipped bool, added ...string) []string {
	if !mayBeSkipped {
		return added
	}
	values = slices.Compact(slices.Sorted(slices.Values(slices.Concat(values, added))))
	return values[:min(len(values), maxValues)]
}

func (e *evaluation) setProperty(property *xmldoc.Element, isConditional bool) {
	name := strings.ToLower(property.Name)
	condition := strings.ToLower(strings.ReplaceAll(property.Attribute("Condition").Text, " ", ""))
	isDefault := condition == "'$("+name+")'==''"
	if isDefault && len(e.properties[name]) > 0 {
		return
	}
	e.properties[name] = set(e.properties[name], isConditional || condition != "" && !isDefault, e.expand(property.Text())...)
}

// expand gives each value that a text can have. A property that has none stays as it is written.
func (e *evaluation) expand(text string) []string {
	before, rest, _ := strings.Cut(text, "$(")
	name, after, found := strings.Cut(rest, ")")
	values := e.properties[strings.ToLower(name)]
	if !found || len(values) == 0 || len(text) > maxValue {
		return []string{text}
	}
	var expanded []string
	for _, tail := range e.expand(after) {
		for _, value := range values {
			expanded = append(expanded, before+value+tail)
		}
	}
	return expanded[:min(len(expanded), maxValues)]
}

// importFile follows a literal path, and the usual call that finds the file of the same name further up.
func (e *evaluation) importFile(from, target string) {
	if strings.Contains(target, "FileAbove") {
		e.importNearest(path.Dir(from), path.Base(from))
		return
	}
	target = strings.ReplaceAll(strings.ReplaceAll(target, "$(MSBuildThisFileDirectory)", ""), `\`, "/")
	file := manifest.Beside(from, target)
	if e.imported[file] || len(e.imported) >= maxImports || strings.Contains(target, "$(") {
		return
	}
	e.imported[file] = true
	text, _ := e.source.Read(file)
	root, _ := xmldoc.Parse(text)
	e.read(file, root, false)
}

// metadata reads what an item may give as an attribute or as a child.
func metadata(item *xmldoc.Element, name string) tree.Token {
	if attribute := item.Attribute(name); attribute.Text != "" {
		return attribute
	}
	return item.Get(name).Token()
}
