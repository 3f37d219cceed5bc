package ecosystem

import (
	"strings"

	"github.com/blastradius/blastradius/internal/version"
)

// The types of Terraform and OpenTofu.
const (
	TerraformModule   Type = "terraform_module"
	TerraformProvider Type = "terraform_provider"
)

func terraformModules() *Ecosystem {
	return &Ecosystem{
		Type: TerraformModule, Versions: version.TerraformModules(), Canonical: strings.ToLower, CanName: IsPathName,
		InstalledIn: []string{".terraform", ".terragrunt-cache", ".terragrunt-stack"},
	}
}

func terraformProviders() *Ecosystem {
	return &Ecosystem{Type: TerraformProvider, Versions: version.TerraformProviders(), Canonical: strings.ToLower, CanName: IsPathName}
}
