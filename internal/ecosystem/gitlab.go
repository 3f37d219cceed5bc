package ecosystem

import (
	"strings"

	"github.com/blastradius/blastradius/internal/version"
)

// GitLabInclude is a project or component that a GitLab pipeline includes.
const GitLabInclude Type = "gitlab_include"

func gitLabIncludes() *Ecosystem {
	return &Ecosystem{Type: GitLabInclude, Versions: version.GitRefs(), Canonical: strings.ToLower, CanName: IsPathName}
}
