package dep

import (
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/version"
)

// Row is the reference as a listing shows it.
func (r Reference) Row(repository string) report.Reference {
	return report.Reference{
		At:       r.At(repository),
		Artifact: report.Artifact{Type: string(r.Type), Name: r.Name, Spec: r.Spec, Version: r.Resolved},
		Subpath:  r.Subpath, Hint: r.Hint, Pinning: r.Pinning().String(), Direct: true, Dev: r.Scope == Development, Recorded: r.Recorded,
	}
}

// LockedRow is the row of a package that only a lockfile names.
func (p Pin) LockedRow(repository string) report.Reference {
	row := p.Row(repository)
	row.Direct, row.Pinning = false, version.Exact.String()
	return row
}

// ArtifactOf is the canonical artifact that a finding is about.
func ArtifactOf(finding report.Finding) Artifact {
	artifact := finding.Artifact()
	return Artifact{Type: ecosystem.Type(artifact.Type), Name: artifact.Name}.Canonical()
}
