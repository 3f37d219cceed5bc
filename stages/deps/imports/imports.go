// Package imports says whether a repository's code loads the packages that its findings are about. It runs none of that code.
package imports

import (
	"io/fs"

	"github.com/blastradius/blastradius/internal/config"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
)

// Code is a repository's own files.
type Code struct {
	Files fs.FS
	// Exclude keeps paths and names out of what is said. They are still followed.
	Exclude config.Exclusions
}

// note gives a finding its import. The parts that it shares with other findings stay as they are.
func (c Code) note(finding *report.Finding, found report.Import) {
	flaw := finding.Vulnerability()
	found.At.Repository = finding.At.Repository
	through := dep.Artifact{Type: ecosystem.Type(flaw.Artifact.Type), Name: found.Through}
	if c.Exclude.Paths.MatchPath(found.At.File) || c.Exclude.Artifact(through) {
		found = report.Import{By: found.By}
	}
	flaw.Import = &found
	finding.Detail = flaw
}
