package evaluate

import (
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/version"
)

// Unpinned gives a finding for each reference that floats and that no lockfile decides.
// A peer range is wide on purpose. References that a file repeats share one finding.
func Unpinned(inventory dep.Inventory) []report.Finding {
	var findings findings
	for i := range inventory.Pins {
		pin := &inventory.Pins[i]
		isUndecided := pin.Lockfile == "" && pin.Resolved == "" && !pin.Listed
		if isUndecided && pin.Scope != dep.Peer && pin.Pinning() == version.Unpinned {
			findings.add(unpinned(inventory.Repository, pin))
		}
	}
	return findings.list
}

func unpinned(repository string, pin *dep.Pin) report.Finding {
	state := " has no version"
	if pin.Spec != "" {
		state = " follows " + pin.Spec
	}
	return report.Finding{
		Rule: report.RuleUnpinned, Severity: report.Low, Certainty: report.Affected, Scope: pin.FindingScope,
		Subject: report.Subject(string(pin.Type), pin.Canonical().Name+"@"+pin.Spec, pin.File),
		Message: pin.Name + state + ", so it can change without a commit here. " + howToPin(pin.Reference),
		At:      pin.At(repository), Reach: reachOf(repository, pin), Detail: report.Usage{Artifact: artifactOf(pin.Reference)},
	}
}

func howToPin(ref dep.Reference) string {
	switch {
	case ref.Type == ecosystem.DockerImage:
		return "Pin it to a version tag or a digest."
	case ref.Origin == dep.Git || ref.Type == ecosystem.GitHubAction || ref.Type == ecosystem.GitLabInclude:
		return "Pin it to a release tag or a commit."
	default:
		return "Pin it to a version."
	}
}
