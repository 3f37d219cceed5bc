package reporters

import "github.com/blastradius/blastradius/internal/report"

// imageRule starts the ids of the SARIF rules for images, of which there is one for each severity.
const imageRule report.RuleID = "image"

// foldImages puts one finding in the place of all those that an image has at one place. Its key holds no CVE, so an alert outlives each.
func foldImages(findings []report.Finding) []report.Finding {
	byPlace := map[imagePlace][]report.Finding{}
	for _, finding := range findings {
		if inImage(finding) {
			byPlace[imagePlaceOf(finding)] = append(byPlace[imagePlaceOf(finding)], finding)
		}
	}
	if len(byPlace) == 0 {
		return findings
	}
	return mapped(oncePerImage(findings), func(finding report.Finding) report.Finding {
		if !inImage(finding) {
			return finding
		}
		entry := newImageEntry(byPlace[imagePlaceOf(finding)])
		named := entry.Artifact.Name + "@" + entry.Artifact.Spec
		if len(entry.Via) > 0 {
			named = entry.Via[0].Artifact
		}
		if len(entry.fixable) == 0 {
			finding.Severity = report.Low
		}
		finding.Message = words(pinned(entry.Artifact), parenthesised(entry.origin())) + ": " + entry.summary(worstFlaws) + "." +
			when(len(entry.Via) > 0, " This line "+inheritance(finding)+".")
		finding.Rule, finding.Subject, finding.Detail = imageRule, report.Subject(entry.Artifact.Type, named), report.Usage{Artifact: entry.Artifact}
		return finding
	})
}
