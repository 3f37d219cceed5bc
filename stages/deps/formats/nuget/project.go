package nuget

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/xmldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// parseProject reads the references of a project, or of a file that projects import. A central version that nothing uses is none.
// See https://learn.microsoft.com/nuget/consume-packages/package-references-in-project-files.
func parseProject(source dep.Source, facts *dep.Facts) error {
	// Other tools have files called .props and .proj too.
	isCode := slices.Contains([]string{".csproj", ".fsproj", ".vbproj"}, path.Ext(source.Path))
	if !isCode && !manifest.Mentions(source.Text, "PackageReference", "PackageVersion", "PackageDownload", "Sdk=") {
		return nil
	}
	root, err := xmldoc.Parse(source.Text)
	if err != nil {
		return err
	}
	project := projectReader{evaluate(source, root), readFeeds(source), facts}
	for _, it := range project.items {
		if it.file == source.Path {
			project.addReference(it, it.name, it.written)
		}
	}
	if strings.HasSuffix(source.Path, "proj") {
		project.declare()
		project.addImported(root.Line)
	}
	return nil
}

type projectReader struct {
	*evaluation
	feeds feeds
	facts *dep.Facts
}

// declare records the package that the project is packed as.
func (p projectReader) declare() {
	name := p.only("PackageId")
	if name == "" && (p.only("GeneratePackageOnBuild") == "true" || p.only("IsPackable") == "true") {
		name = cmp.Or(p.only("AssemblyName"), p.only("MSBuildProjectName"))
	}
	if name != "" && p.only("IsPackable") != "false" {
		manifest.DeclareProject(p.facts, dep.Artifact{Type: ecosystem.NuGetPackage, Name: name}, p.only("Version"), false)
	}
}

// only gives a property's value if there is just one, and it is known.
func (p projectReader) only(property string) string {
	if values := p.properties[strings.ToLower(property)].values; len(values) == 1 && !strings.Contains(values[0], "$(") {
		return values[0]
	}
	return ""
}

// addImported adds the references of imported files to which this project gives other versions than those files do by themselves.
func (p projectReader) addImported(line int) {
	alone := map[string]*evaluation{}
	for _, it := range p.items {
		if it.file == p.source.Path {
			continue
		}
		if alone[it.file] == nil {
			shared := p.source
			shared.Path = it.file
			text, _ := shared.Read(it.file)
			root, _ := xmldoc.Parse(text)
			alone[it.file] = evaluate(shared, root)
		}
		name := p.expand(it.file, it.name.Text)[0]
		specs := p.specsOf(it, name)
		isKnownThere := isKnown(specs) && slices.ContainsFunc(alone[it.file].named[strings.ToLower(it.name.Text)], func(same *item) bool {
			return same.file == it.file && same.name == it.name && slices.Equal(specs, alone[it.file].specsOf(same, name))
		})
		if !isKnownThere {
			p.addReference(it, tree.Token{Text: it.name.Text, Line: line}, tree.Token{})
		}
	}
	if len(alone) > 0 {
		p.facts.Project = cmp.Or(p.facts.Project, &dep.Project{})
		p.facts.Project.Includes = slices.Sorted(maps.Keys(alone))
	}
}

func isKnown(specs []string) bool {
	return len(specs) > 0 && !slices.ContainsFunc(specs, func(spec string) bool { return strings.ContainsAny(spec, "$@%") })
}

func (p projectReader) addReference(it *item, nameAt, versionAt tree.Token) {
	name := p.expand(it.file, it.name.Text)[0]
	if strings.ContainsAny(name, "$@%") {
		p.facts.UnreadableUnlessLocked(nameAt.Line, "a package's name is computed, and no packages.lock.json has it")
		return
	}
	// A package whose assets do not flow to what uses the project only helps to build it.
	onlyBuilds := !strings.EqualFold(it.Name, "PackageReference") || strings.EqualFold(metadata(it.Element, "PrivateAssets").Text, "all")
	ref := reference(name, "", lockfile.ScopeOf(onlyBuilds))
	ref.Origin = p.feeds.originOf(name)
	specs := p.specsOf(it, name)
	if len(specs) == 0 && isPartOfSDK(name) {
		return
	}
	if !isKnown(specs) {
		p.facts.UnreadableUnlessLocked(nameAt.Line, "the version of a package is not set by any file that can be read here, and no packages.lock.json has it")
		specs = []string{"$(Version)"}
		if strings.Contains(it.written.Text, "$") {
			specs[0] = it.written.Text
		}
	}
	// A lockfile leaves out what is only downloaded.
	ref.Conditional = len(specs) > 1 || it.isConditional || strings.EqualFold(it.Name, "PackageDownload")
	for _, spec := range specs {
		ref.Spec = spec
		p.facts.Add(nameAt, versionAt, ref)
	}
}

// isPartOfSDK knows the packages whose version the SDK chooses.
func isPartOfSDK(name string) bool {
	return slices.Contains([]string{"microsoft.aspnetcore.app", "microsoft.aspnetcore.all", "microsoft.netcore.app"}, strings.ToLower(name))
}
