package formats

import (
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/stages/deps/formats/actions"
	"github.com/blastradius/blastradius/stages/deps/formats/gitlab"
	"github.com/blastradius/blastradius/stages/deps/formats/kubernetes"
	"github.com/blastradius/blastradius/stages/deps/formats/terraform"
)

// Interface reads the members that any file of a published artifact adds to its interface.
func Interface(t ecosystem.Type) dep.Format {
	parsers := map[ecosystem.Type]func(dep.Source, *dep.Facts) error{
		ecosystem.TerraformModule: terraform.ParseMembers, ecosystem.GitHubAction: actions.ParseMembers,
		ecosystem.GitLabInclude: gitlab.ParseMembers, ecosystem.HelmChart: kubernetes.ParseMembers,
	}
	return dep.Format{Name: "interface", Match: func(string) bool { return true }, Parse: parsers[t]}
}
