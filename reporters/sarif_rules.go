package reporters

import (
	"cmp"
	"slices"

	"github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/blastradius/blastradius/internal/report"
)

// rule gives each advisory a rule of its own, because GitHub takes severity from the rule.
// Findings arrive worst first, so the first one of an id describes it.
func (b *sarifBuilder) rule(finding report.Finding) uint {
	id := cmp.Or(finding.Vulnerability().ID, string(finding.Rule))
	if finding.Rule == imageRule {
		id += "-" + finding.Severity.String()
	}
	index, known := b.ruleIndex[id]
	if !known {
		index = uint(len(b.ruleIndex))
		b.ruleIndex[id] = index
		b.Tool.Driver.Rules = append(b.Tool.Driver.Rules, sarifRule(id, finding))
	}
	return index
}

func sarifRule(id string, finding report.Finding) *sarif.ReportingDescriptor {
	catalogue := append(report.Rules(), report.Rule{
		ID: imageRule, Title: "Published advisories reach the packages of this image", Help: "Move to a newer tag, or upgrade the packages.",
	})
	kind := catalogue[slices.IndexFunc(catalogue, func(r report.Rule) bool { return r.ID == finding.Rule })]
	title, full, help := kind.Title, kind.Title+".", kind.Help
	rule := &sarif.ReportingDescriptor{
		ID:                   id,
		DefaultConfiguration: &sarif.ReportingConfiguration{Level: sarifLevel(finding)},
		Properties:           sarif.Properties{"tags": []string{"security", string(finding.Rule)}},
	}
	if flaw, ok := finding.Detail.(report.Vulnerability); ok {
		title = join(": ", id, flaw.Summary)
		full = words(title, when(len(flaw.Aliases) > 0, "(also "+few(flaw.Aliases, mostLines)+")"))
		help = pinned(flaw.Artifact) + ": " + remedy(flaw)
		rule.HelpURI = new(advisoryURL(id))
	}
	if finding.Rule == report.RuleBreakingChange || finding.Rule == report.RuleDownstream {
		rule.Properties["tags"] = []string{"reliability", string(finding.Rule)}
	} else if severity := securitySeverity(finding); severity != "" {
		rule.Properties["security-severity"] = severity
	}
	rule.ShortDescription, rule.FullDescription, rule.Help = sarifDescription(title), sarifDescription(full), sarifDescription(help)
	return rule
}

func sarifDescription(text string) *sarif.MultiformatMessageString {
	const mostCharacters = 1024
	return sarif.NewMultiformatMessageString(clip(*sarifMessage(text).Text, mostCharacters))
}

// securitySeverity is the CVSS score, else the middle of the label's band. An unscored advisory has none.
func securitySeverity(finding report.Finding) string {
	if flaw := finding.Vulnerability(); flaw.Score > 0 && !flaw.Malware {
		return score(flaw)
	}
	return [...]string{report.Low: "2.0", report.Medium: "5.5", report.High: "8.0", report.Critical: "9.5"}[finding.Severity]
}

func clip(text string, most int) string {
	if characters := []rune(text); len(characters) > most {
		return string(characters[:most-1]) + "…"
	}
	return text
}
