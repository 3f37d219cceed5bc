package contract

import (
	"path"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
)

// gitLabKind covers the included files and the components of GitLab CI.
func gitLabKind() Kind {
	return Kind{
		Type: ecosystem.GitLabInclude,
		ownNames: func(_, name string, _ []dep.File) []dep.Artifact {
			return []dep.Artifact{{Type: ecosystem.GitLabInclude, Name: name}}
		},
		HasParts:      true,
		AnyFileIsPart: true,
		defines:       definesInclude,
		mayDefine:     isPipelineYAML,
		madeFrom:      definesInclude,
		carries:       carriesOwnFiles,
		listsParts:    true,
		arrives:       includeArrives,
	}
}

func definesInclude(u Unit, file string) bool {
	if dep.IsYAML(u.Subpath) {
		return file == u.root()
	}
	component := path.Join(u.Folder, "templates", u.Subpath)
	return file == component+".yml" || file == component+"/template.yml"
}

func includeArrives(ref dep.Reference, release string) report.Arrival {
	if ref.Spec == "~latest" {
		return report.AtRelease
	}
	return arrivesByPin(ref, release)
}
