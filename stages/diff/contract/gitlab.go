package contract

import (
	"path"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/version"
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
		nouns:         map[dep.MemberKind]string{dep.Output: "input"},
		// An input may have moved to a file of another project, which is not read.
		isRemoved:  func(_ memberKey, _, after Interface) bool { return !after.has(dep.Passed, "") },
		inherits:   inheritedInput,
		listsParts: true,
		arrives:    includeArrives,
	}
}

func definesInclude(u Unit, file string) bool {
	if dep.IsYAML(u.Subpath) {
		return file == u.Root()
	}
	component := path.Join(u.Folder, "templates", u.Subpath)
	return file == component+".yml" || file == component+"/template.yml"
}

// inheritedInput makes an input that spec:include brings in an input of the including file.
func inheritedInput(member dep.Member, call dep.Call) (dep.Member, bool) {
	isInput := member.Kind == dep.Output && call.Label == dep.HeaderLabel
	member.Kind = dep.Input
	return member, isInput
}

// includeArrives knows that ~latest is the latest release, and never a prerelease.
func includeArrives(ref dep.Reference, release string) report.Arrival {
	switch {
	case ref.Spec != "~latest":
		return arrivesByPin(ref, release)
	case version.IsPrerelease(release):
		return report.AtBump
	default:
		return report.AtRelease
	}
}
