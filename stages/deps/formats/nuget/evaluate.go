package nuget

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/xmldoc"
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
	// properties, versions and named are keyed in lower case.
	properties map[string]setting
	// versions are those that PackageVersion gives a package, before properties are filled in.
	versions map[string]setting
	// items are the references in the order in which MSBuild meets them, and named the same by package.
	items    []*item
	named    map[string][]*item
	imported map[string]bool
}

// setting holds the values that a property or a version may have.
type setting struct {
	values []string
	// isCertain says that it is set whatever the conditions are.
	isCertain bool
}

// set adds to the possible values if the assignment may be skipped, and otherwise replaces them.
func (s setting) set(mayBeSkipped bool, added ...string) setting {
	if !mayBeSkipped {
		return setting{added, true}
	}
	values := slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.values, added))))
	return setting{values[:min(len(values), maxValues)], s.isCertain}
}

// item is one package of a PackageReference.
type item struct {
	*xmldoc.Element
	file          string
	name, written tree.Token
	// version is what the item gives, and what a later Update makes of that. The empty value leaves it to PackageVersion.
	version       setting
	isConditional bool
}

// evaluate reads the files that MSBuild imports by itself, in its order, with the project between them.
func evaluate(source dep.Source, project *xmldoc.Element) *evaluation {
	e := &evaluation{
		source: source, properties: map[string]setting{}, versions: map[string]setting{}, named: map[string][]*item{},
		imported: map[string]bool{source.Path: true},
	}
	e.properties["msbuildprojectname"] = setting{[]string{strings.TrimSuffix(path.Base(source.Path), path.Ext(source.Path))}, true}
	e.importNearest("Directory.Build.props", "Directory.build.props")
	e.importNearest("Directory.Packages.props", "Directory.packages.props")
	e.read(source.Path, project, false)
	e.importNearest("Directory.Build.targets", "Directory.build.targets")
	if e.imported[centralVersionsSDK] {
		e.importNearest("Packages.props")
	}
	return e
}

// centralVersionsSDK, which came before NuGet's own central versions, imports Packages.props after the project.
const centralVersionsSDK = "Microsoft.Build.CentralPackageVersions"

func (e *evaluation) importNearest(names ...string) {
	if root, file := nearest(e.source, e.source.Path, names...); !e.imported[file] && len(e.imported) < maxImports {
		e.imported[file] = true
		e.read(file, root, false)
	}
}

func (e *evaluation) read(file string, parent *xmldoc.Element, isConditional bool) {
	for _, element := range parent.Elements() {
		mayBeSkipped := isConditional || hasCondition(element)
		switch name := strings.ToLower(element.Name); {
		case parent.Name == "PropertyGroup":
			e.setProperty(file, element, isConditional)
		case name == "sdk" || name == "import" && element.Attribute("Sdk").Text != "":
			e.importSDK(cmp.Or(element.Attribute("Sdk").Text, element.Attribute("Name").Text))
		case name == "import":
			// An import usually asks only whether its file is there.
			asksForFile := strings.HasPrefix(strings.ToLower(strings.TrimSpace(element.Attribute("Condition").Text)), "exists")
			e.importFile(file, element.Attribute("Project").Text, isConditional || mayBeSkipped && !asksForFile)
		case name == "packageversion":
			for _, id := range namesIn(element, "Include", "Update") {
				key := strings.ToLower(id.Text)
				e.versions[key] = e.versions[key].set(mayBeSkipped, metadata(element, "Version").Text)
			}
		case name == "packagereference" || name == "globalpackagereference" || name == "packagedownload":
			e.addItems(file, element, mayBeSkipped)
		case name != "target":
			e.read(file, element, mayBeSkipped)
		}
	}
}

// addItems applies an Update to the items before it, as MSBuild does.
func (e *evaluation) addItems(file string, element *xmldoc.Element, isConditional bool) {
	written := metadata(element, "VersionOverride")
	if written.Text == "" {
		written = metadata(element, "Version")
	}
	for _, name := range namesIn(element, "Include") {
		added := &item{element, file, name, written, setting{[]string{written.Text}, true}, isConditional}
		e.items = append(e.items, added)
		e.named[strings.ToLower(name.Text)] = append(e.named[strings.ToLower(name.Text)], added)
	}
	if written.Text == "" {
		return
	}
	for _, name := range namesIn(element, "Update") {
		for _, earlier := range e.named[strings.ToLower(name.Text)] {
			earlier.version = earlier.version.set(isConditional, written.Text)
		}
	}
}

func namesIn(element *xmldoc.Element, attributes ...string) []tree.Token {
	var names []tree.Token
	for _, attribute := range attributes {
		for name := range element.Attribute(attribute).Split(";") {
			if name.TrimSpace().Text != "" {
				names = append(names, name.TrimSpace())
			}
		}
	}
	return names
}

func hasCondition(element *xmldoc.Element) bool {
	return element.Attribute("Condition").Text != "" || element.Name == "Otherwise"
}

func (e *evaluation) setProperty(file string, property *xmldoc.Element, isConditional bool) {
	name := strings.ToLower(property.Name)
	condition := strings.ToLower(strings.NewReplacer(" ", "", "'", "").Replace(property.Attribute("Condition").Text))
	known, values := e.properties[name], e.expand(file, property.Text())
	switch {
	case condition != "$("+name+")==":
		e.properties[name] = known.set(isConditional || condition != "", values...)
	case !known.isCertain:
		// A default takes effect wherever nothing before it did.
		e.properties[name] = setting{known.set(true, values...).values, !isConditional}
	}
}

// importSDK knows the SDKs that bring in a repository's own file of versions.
func (e *evaluation) importSDK(name string) {
	switch name {
	case "Microsoft.DotNet.Arcade.Sdk":
		e.importNearest("eng/Versions.props")
	case centralVersionsSDK:
		e.imported[name] = true
	}
}

func (e *evaluation) importFile(from, written string, isConditional bool) {
	targets := e.expand(from, written)
	for _, target := range targets {
		file := inRepository(from, target)
		if e.imported[file] || len(e.imported) >= maxImports || strings.Contains(target, "$(") {
			continue
		}
		e.imported[file] = true
		text, _ := e.source.Read(file)
		root, _ := xmldoc.Parse(text)
		e.read(file, root, isConditional || len(targets) > 1)
	}
}

// specsOf lists the versions that an item can have.
func (e *evaluation) specsOf(it *item, name string) []string {
	var specs []string
	for _, own := range it.version.values {
		written := []string{own}
		if own == "" {
			written = e.versions[strings.ToLower(name)].values
		}
		for _, spec := range written {
			specs = append(specs, e.expand(it.file, spec)...)
		}
	}
	slices.Sort(specs)
	return slices.DeleteFunc(slices.Compact(specs), func(spec string) bool { return spec == "" })
}

// metadata reads what an item may give as an attribute or as a child, in any case.
func metadata(element *xmldoc.Element, name string) tree.Token {
	if attribute := element.Attribute(name); attribute.Text != "" {
		return attribute
	}
	for _, child := range element.Elements() {
		if strings.EqualFold(child.Name, name) {
			return child.Token()
		}
	}
	return tree.Token{}
}
