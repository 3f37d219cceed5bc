package contract

import (
	"testing"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
)

func TestArrives(t *testing.T) {
	const merge, release, bump = report.AtMerge, report.AtRelease, report.AtBump
	for _, c := range []struct {
		kind       ecosystem.Type
		origin     dep.Origin
		spec, next string
		want       report.Arrival
	}{
		{ecosystem.TerraformModule, dep.Registry, "", "2.0.0", release},
		{ecosystem.TerraformModule, dep.Registry, "~> 1.2", "v1.9.0", release},
		{ecosystem.TerraformModule, dep.Registry, "~> 1.2.0", "v1.3.0", bump},
		{ecosystem.TerraformModule, dep.Registry, "~> 1", "2.0.0", release},
		{ecosystem.TerraformModule, dep.Registry, ">= 1.0, != 2.0.0", "2.0.0", bump},
		{ecosystem.TerraformModule, dep.Registry, ">= 1.0", "2.0.0-rc.1", bump},
		{ecosystem.TerraformModule, dep.Registry, "1.2", "1.2.1", bump},
		{ecosystem.TerraformModule, dep.Git, "", "2.0.0", merge},
		{ecosystem.TerraformModule, dep.Git, "feature/v2", "2.0.0", merge},
		{ecosystem.TerraformModule, dep.Git, "tags/v1.2.0", "1.3.0", bump},
		{ecosystem.TerraformModule, dep.Git, "net-v1.2.0", "1.3.0", bump},
		{ecosystem.GitHubAction, dep.Git, "v1", "v1.3.0", release},
		{ecosystem.GitHubAction, dep.Git, "v1", "v2", bump},
		{ecosystem.GitHubAction, dep.Git, "v1", "v1.3", release},
		{ecosystem.GitHubAction, dep.Git, "v1.2", "v1.2.1", release},
		{ecosystem.GitHubAction, dep.Git, "refs/heads/main", "v2.0.0", merge},
		{ecosystem.GitHubAction, dep.Git, "refs/tags/v1", "v2.0.0", bump},
		{ecosystem.GitLabInclude, dep.Git, "~latest", "2.0.0", release},
		{ecosystem.GitLabInclude, dep.Git, "1.2", "1.3.0", bump},
		{ecosystem.HelmChart, dep.Registry, "1.x.x", "1.3.0", release},
		{ecosystem.HelmChart, dep.Registry, "^0.2.0", "0.3.0", bump},
		{ecosystem.HelmChart, dep.Registry, "<2 || >=3", "3.0.0", release},
		{ecosystem.HelmChart, dep.Registry, "1.x@sha256:ab", "1.3.0", bump},
		{ecosystem.DockerImage, dep.Registry, "latest", "2.0.0", merge},
		{ecosystem.DockerImage, dep.Registry, "1.2-alpine", "v1.2.5", release},
		{ecosystem.DockerImage, dep.Registry, "1", "2.0.0", bump},
		{ecosystem.NPMPackage, dep.Git, "github:acme/ui#main", "2.0.0", merge},
		{ecosystem.NPMPackage, dep.Git, "github:acme/ui#semver:^1", "1.3.0", release},
		{ecosystem.PythonPackage, dep.Registry, "~=1.2", "1.9", release},
		{ecosystem.CargoCrate, dep.Registry, "1.2.0", "1.3.0", release},
		{ecosystem.GoModule, dep.Registry, "v1.2.0", "v1.3.0", bump},
	} {
		ref := dep.Reference{Artifact: dep.Artifact{Type: c.kind}, Origin: c.origin, Spec: c.spec}
		if got := Arrives(ref, c.next); got != c.want {
			t.Errorf("%s %q, released as %s: arrives at %s, want %s", c.kind, c.spec, c.next, got, c.want)
		}
	}
}
