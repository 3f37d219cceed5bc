package ecosystem

import (
	"strings"

	"github.com/blastradius/blastradius/internal/version"
)

// GitHubAction is an action or a reusable workflow, named by its repository.
const GitHubAction Type = "github_action"

func actions() *Ecosystem {
	return &Ecosystem{
		Type: GitHubAction, OSV: "GitHub Actions", PURL: "github", Versions: version.GitRefs(),
		Canonical: strings.ToLower, CanName: IsPathName,
	}
}
