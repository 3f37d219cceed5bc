package golang

import (
	goversion "go/version"

	"golang.org/x/mod/modfile"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tree"
)

// implyRelease records the release of Go that a file selects, following https://go.dev/doc/toolchain.
// The go line alone is only a minimum, which the scope Peer says.
func implyRelease(source dep.Source, facts *dep.Facts, minimum *modfile.Go, toolchain *modfile.Toolchain) {
	ref := dep.Reference{Artifact: dep.Artifact{Type: ecosystem.GoModule, Name: ecosystem.GoStdlib}}
	var directive *modfile.Line
	var written string
	switch {
	case toolchain != nil && goversion.IsValid(toolchain.Name) && (minimum == nil || goversion.Compare(toolchain.Name, "go"+minimum.Version) >= 0):
		directive, written = toolchain.Syntax, toolchain.Name
	case minimum != nil:
		directive, written, ref.Scope = minimum.Syntax, minimum.Version, dep.Peer
	default:
		return
	}
	ref.Spec, ref.Resolved = written, ecosystem.GoReleaseVersion(written)
	lines := tree.Lines{Text: source.Text}
	token := lines.Token(directive.Start.Byte, directive.End.Byte).TrimSpace().Suffix(written)
	facts.Imply(token, token, ref)
}
