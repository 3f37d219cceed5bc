package nuget

import (
	"cmp"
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
	isProject := strings.HasSuffix(source.Path, "proj")
	// Other tools have files called .props too.
	if !isProject && !manifest.Mentions(source.Text, "PackageReference", "PackageVersion") {
		return nil
	}
	root, err := xmldoc.Parse(source.Text)
	if err != nil {
		return err
	}
	project := projectReader{evaluate(source, root), readFeeds(source), facts}
	project.addReferences(root, false)
	if isProject {
		project.declare()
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
	name := p.only("packageid")
	if name == "" && (p.only("generatepackageonbuild") == "true" || p.only("ispackable") == "true") {
		name = cmp.Or(p.only("assemblyname"), p.only("msbuildprojectname"))
	}
	if name != "" && p.only("ispackable") != "false" {
		manifest.DeclareProject(p.facts, dep.Artifact{Type: ecosystem.NuGetPackage, Name: name}, p.only("version"), false)
	}
}

// only gives a property's value if there is just one, and it is known.
func (p projectReader) only(property string) string {
	if values := p.properties[property]; len(values) == 1 && !strings.Contains(values[0], "$(") {
		return values[0]
	}
	return ""
}

func (p projectReader) addReferences(parent *xmldoc.Element, isConditional bool) {
	for _, item := range parent.Elements() {
		mayBeSkipped := isConditional || hasCondition(item)
		if item.Name != "PackageReference" && item.Name != "GlobalPackageReference" {
			p.addReferences(item, mayBeSkipped)
			continue
		}
		for name := range item.Attribute("Include").Split(";") {
			if name.TrimSpace().Text != "" {
				p.addReference(item, name.TrimSpace(), mayBeSkipped)
			}
		}
	}
}

func (p projectReader) addReference(item *xmldoc.Element, written tree.Token, isConditional bool) {
	name := p.expand(written.Text)[0]
	if strings.ContainsAny(name, "$@%") {
		p.facts.UnreadableUnlessLocked(written.Line, "a package's name is computed, and no packages.lock.json has it")
		return
	}
	own := metadata(item, "VersionOverride")
	if own.Text == "" {
		own = metadata(item, "Version")
	}
	// A package whose assets do not flow to what uses the project only helps to build it.
	onlyBuilds := item.Name == "GlobalPackageReference" || strings.EqualFold(metadata(item, "PrivateAssets").Text, "all")
	ref := reference(name, "", lockfile.ScopeOf(onlyBuilds))
	ref.Origin = p.feeds.originOf(name)
	specs := p.specsOf(name, own.Text)
	if len(specs) == 0 && isPartOfSDK(name) {
		return
	}
	if len(specs) == 0 || slices.ContainsFunc(specs, func(spec string) bool { return strings.ContainsAny(spec, "$@%") }) {
		p.facts.UnreadableUnlessLocked(written.Line, "the version of a package is not set by any file that can be read here, and no packages.lock.json has it")
		specs = []string{"$(Version)"}
		if strings.Contains(own.Text, "$") {
			specs[0] = own.Text
		}
	}
	ref.Conditional = len(specs) > 1 || isConditional
	for _, spec := range specs {
		ref.Spec = spec
		p.facts.Add(written, own, ref)
	}
}

// specsOf lists the versions that a reference can have.
func (p projectReader) specsOf(name, own string) []string {
	written := p.updates[strings.ToLower(name)]
	if len(written) == 0 && own != "" {
		written = []string{own}
	} else if len(written) == 0 {
		written = p.versions[strings.ToLower(name)]
	}
	var specs []string
	for _, spec := range written {
		specs = append(specs, p.expand(spec)...)
	}
	return slices.DeleteFunc(specs, func(spec string) bool { return spec == "" })
}

// isPartOfSDK knows the packages whose version the SDK chooses.
func isPartOfSDK(name string) bool {
	return slices.Contains([]string{"microsoft.aspnetcore.app", "microsoft.aspnetcore.all", "microsoft.netcore.app"}, strings.ToLower(name))
}
