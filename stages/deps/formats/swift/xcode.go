package swift

import (
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/version"
)

// parseXcodeProject reads the packages that an Xcode project asks for. Xcode writes one KEY = VALUE; to a line.
func parseXcodeProject(source dep.Source, facts *dep.Facts) error {
	const kind = "XCRemoteSwiftPackageReference"
	if !strings.Contains(source.Text, kind) {
		return nil
	}
	// fields is nil outside such an object.
	var fields map[string]tree.Token
	for line := range tree.Whole(source.Text).Split("\n") {
		key, value, _ := line.Cut("=")
		name, value := key.TrimSpace().Text, value.Trim(" \t;\"")
		switch {
		case name == "isa" && value.Text == kind:
			fields = map[string]tree.Token{name: value}
		case fields == nil:
		case name == "};":
			addXcodePackage(facts, fields)
			fields = nil
		default:
			fields[name] = value
		}
	}
	if fields != nil || len(facts.References)+len(facts.Gaps) == 0 && strings.Contains(source.Text, "repositoryURL") {
		facts.UnreadableUnlessLocked(0, "its Swift packages cannot be read, and no Package.resolved has them")
	}
	return tree.Conflict(source.Text)
}

func addXcodePackage(facts *dep.Facts, fields map[string]tree.Token) {
	address := fields["repositoryURL"]
	name, origin, isRemote := nameOf(address.Text)
	if !isRemote {
		return
	}
	ref := dep.Reference{Artifact: dep.Artifact{Type: ecosystem.SwiftPackage, Name: name}, Origin: origin}
	var spec tree.Token
	switch kind, from := fields["kind"].Text, fields["minimumVersion"].Text; kind {
	case "exactVersion":
		spec = fields["version"]
	case "branch", "revision":
		spec, ref.Origin = fields[kind], dep.Git
	case "upToNextMajorVersion":
		spec.Text = ">=" + from + " <" + version.NextMajor([]string{from})
	case "upToNextMinorVersion":
		spec.Text = "~> " + from
	case "versionRange":
		spec.Text = ">=" + from + " <" + fields["maximumVersion"].Text
	default:
		spec.Text = dep.UnknownVersion
		facts.UnreadableUnlessLocked(address.Line, "the version of a package cannot be read, and no Package.resolved has it")
	}
	ref.Spec = spec.Text
	facts.Add(address, spec, ref)
}
