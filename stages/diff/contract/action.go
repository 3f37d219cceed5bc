package contract

import (
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/version"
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
		inherits:  func(member dep.Member, _ dep.Call) (dep.Member, bool) { return member, member.Kind == dep.Permission },
		breaks:    breaksWorkflowCall,
		// The runner only warns of an action's unknown input. A reusable workflow refuses one.
		ignoresUnknown: func(s Site) bool { return !dep.IsYAML(s.Subpath) },
	}
}

func isPipelineYAML(file string) bool { return dep.IsYAML(file) && !isChartFile(file) }

func definesAction(u Unit, file string) bool {
	if dep.IsYAML(u.Subpath) {
		return file == u.Root()
	}
	name, inside := relative(u.Root(), file)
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

func breaksWorkflowCall(s Site, change Change) (version.Answer, []dep.Mention) {
	if change.Kind == dep.Permission {
		return s.breaksByPermission(change)
	}
	return s.breaksByName(change)
}
