// Package terraform reads Terraform, OpenTofu, Terragrunt and the other files in HCL.
package terraform

import (
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
)

// Formats lists the files that are read. Docker's Bake files are among them, since they are HCL too.
func Formats() []dep.Format {
	types := dep.SetOf(ecosystem.TerraformModule, ecosystem.TerraformProvider, ecosystem.HelmChart, ecosystem.DockerImage)
	return []dep.Format{
		{Name: "terraform", Version: 6, Types: types, Match: dep.IsTerraform, Parse: parseTerraform},
		{Name: "provider lock", Version: 3, Types: dep.SetOf(ecosystem.TerraformProvider), Match: isProviderLock, Parse: parseProviderLock},
		{Name: "bake", Version: 5, Types: dep.SetOf(ecosystem.DockerImage), Match: isBakeFile, Parse: parseBake},
		{Name: "terragrunt", Version: 5, Types: types, Match: isTerragrunt, Parse: parseTerragrunt},
	}
}
