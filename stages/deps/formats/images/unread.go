package images

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/address"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// ReportOthers makes one gap of the images that a file's text shows, and that its reader has not recorded:
// those that a command runs, and those given to a key whose name ends in "image".
func ReportOthers(source dep.Source, facts *dep.Facts) {
	if !manifest.Mentions(source.Text, "image", "IMAGE", "docker ") {
		return
	}
	for line := range strings.Lines(source.Text) {
		line = strings.TrimSpace(line)
		if !strings.HasPrefix(line, "#") && (manifest.Mentions(line, "docker run ", "docker pull ") || setsUnreadImage(line, facts)) {
			manifest.NotExamined(facts, ecosystem.DockerImage, "images in commands, arguments and other resources are not examined")
			return
		}
	}
}

func setsUnreadImage(line string, facts *dep.Facts) bool {
	at := strings.IndexAny(line, ":=")
	if at < 0 || !strings.HasSuffix(strings.ToLower(strings.Trim(line[:at], ` "`)), "image") {
		return false
	}
	value, _, _ := strings.Cut(line[at+1:], " #")
	name, spec, ok := address.Image(strings.Trim(value, ` "',`))
	return ok && spec != "" && !slices.ContainsFunc(facts.References, func(ref dep.Reference) bool { return ref.Name == name })
}

// reportInstalls makes a gap of the packages that a RUN installs at a version of its own, or from a file that has no reader.
func reportInstalls(command string, facts *dep.Facts) {
	for step := range strings.SplitSeq(strings.ReplaceAll(command, ";", "&&"), "&&") {
		before, packages, _ := strings.Cut(step, " install ")
		_, listed, hasList := strings.Cut(" "+packages, " -r ")
		var kind ecosystem.Type
		switch tool := strings.TrimRight(before, "0123456789."); {
		case strings.HasSuffix(tool, "pip") && (strings.Contains(packages, "==") || hasList && !strings.Contains(listed, "req")):
			kind = ecosystem.PythonPackage
		case strings.HasSuffix(tool, "npm") && strings.Contains(packages, "@"):
			kind = ecosystem.NPMPackage
		case strings.HasSuffix(tool, " go") && strings.Contains(packages, "@v"):
			kind = ecosystem.GoModule
		case strings.HasSuffix(tool, "gem") && manifest.Mentions(packages, "-v", ":"):
			kind = ecosystem.RubyGem
		default:
			continue
		}
		manifest.NotExamined(facts, kind, "the "+kind.OSV()+" packages that RUN installs are not examined")
	}
}
