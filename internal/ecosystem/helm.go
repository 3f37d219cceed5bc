package ecosystem

import "github.com/blastradius/blastradius/internal/version"

// HelmChart is a chart from a chart repository or an OCI registry.
const HelmChart Type = "helm_chart"

func helm() *Ecosystem {
	return &Ecosystem{Type: HelmChart, Versions: version.Helm(), CanName: isUnscoped}
}
