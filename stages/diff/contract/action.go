package contract

import (
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
)

// actionKind covers GitHub's actions and reusable workflows.
func actionKind() Kind {
	return Kind{
		Type: ecosystem.GitHubAction,
		ownNames: func(_, name string, _ []dep.File) []dep.Artifact {
			return []dep.Artifact{{Type: ecosystem.GitHubAction, Name: name}}
		},
		HasParts:  true,
		defines:   definesAction,
		mayDefine: isPipelineYAML,
		carries:   actionCarries,
		evident:   evidentAction,
		foldsCase: true,
	}
}

func isPipelineYAML(file string) bool { return dep.IsYAML(file) && !isChartFile(file) }

func definesAction(u Unit, file string) bool {
	if dep.IsYAML(u.Subpath) {
		return file == u.root()
	}
	name, inside := relative(u.root(), file)
	return inside && (name == "action.yml" || name == "action.yaml")
}

func actionCarries(u Unit, ref dep.Reference) bool {
	return u.Defines(ref.File) || isBuiltIn(u, ref)
}

func evidentAction(p dep.Publication, file string) (Unit, bool) {
	unit := Unit{Publication: p}
	if strings.HasPrefix(file, ".github/workflows/") {
		unit.Subpath = file
	}
	return unit, unit.Defines(file)
}
