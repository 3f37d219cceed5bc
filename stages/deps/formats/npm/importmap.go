package npm

import (
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tree"
)

// parseImportmap reads the npm packages that a Rails application pins. Rails writes the version into a CDN's address,
// or into a comment for a copy that it downloaded. See https://github.com/rails/importmap-rails.
func parseImportmap(source dep.Source, facts *dep.Facts) error {
	for line := range tree.Whole(strings.ReplaceAll(source.Text, "'", `"`)).Split("\n") {
		keyword, rest, _ := line.TrimSpace().Cut(`"`)
		if strings.TrimRight(keyword.Text, " (") != "pin" {
			continue
		}
		written, rest, _ := rest.Cut(`"`)
		name, version := pinnedPackage(written, rest)
		if _, isVersion := ecosystem.NPMPackage.Versions().Parse(version.Text); isVersion {
			facts.Add(name, version, dep.Reference{Artifact: dep.Artifact{Type: ecosystem.NPMPackage, Name: name.Text}, Spec: version.Text})
		} else if strings.Contains(rest.Text, "://") {
			facts.Unresolved(line.Line, "a script's address names no exact version of a package")
		}
	}
	return tree.Conflict(source.Text)
}

func pinnedPackage(written, options tree.Token) (name, version tree.Token) {
	if _, comment, found := options.Cut("# @"); found {
		version, _, _ = comment.Cut(" ")
		// What follows the package's name is a file in it.
		parts := strings.SplitN(written.Text, "/", 3)
		if strings.HasPrefix(written.Text, "@") && len(parts) > 1 {
			return written.Prefix(parts[0] + "/" + parts[1]), version
		}
		return written.Prefix(parts[0]), version
	}
	_, location, _ := options.Cut("://")
	location, _, _ = location.Cut(`"`)
	_, location, _ = location.Cut("/")
	location = location.TrimPrefix("npm:").TrimPrefix("npm/")
	at := strings.IndexByte(location.Text[min(len(location.Text), 1):], '@') + 1
	if at == 0 {
		return name, version
	}
	version, _, _ = location.From(at + 1).Cut("/")
	return location.Slice(0, at), version
}
