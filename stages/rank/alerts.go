package rank

import "github.com/blastradius/blastradius/internal/report"

// Alerts groups ranked findings by vulnerability, in the order of each one's worst finding.
// Findings that share any id are one vulnerability, whichever records matched each pin.
func Alerts(findings []report.Finding) []report.Alert {
	same := aliasSets{}
	for _, finding := range findings {
		flaw, _ := finding.Detail.(report.Vulnerability)
		for _, name := range flaw.Names() {
			same.join(flaw.ID, name)
		}
	}
	var alerts []report.Alert
	position := map[string]int{}
	for _, finding := range findings {
		flaw, ok := finding.Detail.(report.Vulnerability)
		if !ok {
			continue
		}
		root := same.root(flaw.ID)
		if _, seen := position[root]; !seen {
			position[root], alerts = len(alerts), append(alerts, report.Alert{})
		}
		alerts[position[root]].Findings = append(alerts[position[root]].Findings, finding)
	}
	return alerts
}

// aliasSets maps an id to another of its set; the root has no entry.
type aliasSets map[string]string

func (s aliasSets) root(id string) string {
	for s[id] != "" {
		id = s[id]
	}
	return id
}

func (s aliasSets) join(a, b string) {
	if a, b = s.root(a), s.root(b); a != b {
		s[b] = a
	}
}
