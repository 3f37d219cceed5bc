package contract

import (
	"fmt"
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
)

// exportsKind covers the packages whose interface is what their code exports. Package exports compares that.
func exportsKind(t ecosystem.Type) Kind {
	return Kind{Type: t, HasExports: true, madeFrom: codeMadeFrom}
}

// codeMadeFrom also takes the Go packages in folders such as "test" and "examples", which others can import.
func codeMadeFrom(u Unit, file string) bool {
	_, inside := relative(u.Root(), file)
	isGo := u.Type == ecosystem.GoModule && path.Ext(file) == ".go" && !strings.HasSuffix(file, "_test.go")
	return u.contains(file) || inside && isGo
}

// IsUncomparedPackage reports whether a type is a package of code whose interface is not compared.
func (k Kind) IsUncomparedPackage() bool {
	return k.Type.OSV() != "" && !k.HasInterface() && !k.HasExports
}

// ExportFinding is the finding for one change to a package's exports, made at a place, with the lines that it breaks.
func (r Release) ExportFinding(change report.Break, at report.Location, reach []report.Impact) report.Finding {
	r.Subpath = change.Subpath
	change.Artifact = r.artifact()
	return r.breakingChange(change, at, reach)
}

// NotCompared is the gap of packages of one type whose interface is not compared.
func NotCompared(t ecosystem.Type, names string) report.Gap {
	reason := fmt.Sprintf("the API of %s was not compared: that is done for npm, Go and Python packages, and not for %s", names, t)
	return report.Gap{Kind: report.GapUnsupported, Types: report.Types(t), Reason: reason}
}
