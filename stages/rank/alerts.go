package rank

import (
	"slices"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/report"
)

// Alerts groups ranked findings by vulnerability, in the order of each one's worst finding.
// Findings that share any id are one vulnerability, whichever records matched each pin.
func Alerts(findings []report.Finding) []report.Alert {
	flaws := slices.DeleteFunc(slices.Clone(findings), func(finding report.Finding) bool { return finding.Rule != report.RuleAdvisory })
	var alerts []report.Alert
	for _, group := range advisory.Group(flaws, namesOf) {
		alerts = append(alerts, report.Alert{Findings: group})
	}
	return alerts
}

func namesOf(finding report.Finding) (id string, aliases []string) {
	flaw := finding.Vulnerability()
	if flaw.Image != nil {
		return flaw.ID, nil // Its records may be bulletins, which other flaws share.
	}
	return flaw.ID, flaw.Names()
}
