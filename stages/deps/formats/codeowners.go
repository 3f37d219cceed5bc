package formats

import (
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
)

func isCodeowners(file string) bool {
	folder, ok := strings.CutSuffix(file, "CODEOWNERS")
	return ok && (folder == "" || folder == ".github/" || folder == ".gitlab/" || folder == "docs/")
}

// parseCodeowners also reads GitLab's sections, whose owners are the default for the rules under them.
func parseCodeowners(source dep.Source, facts *dep.Facts) error {
	var section dep.Ownership
	for line := range strings.Lines(source.Text) {
		line, _, _ = strings.Cut(" "+strings.ReplaceAll(line, "\t", " "), " #")
		words := strings.Fields(strings.ReplaceAll(line, `\ `, "?"))
		if len(words) == 0 {
			continue
		}
		if heading, isHeading := strings.CutPrefix(strings.TrimLeft(line, " ^"), "["); isHeading {
			name, _, _ := strings.Cut(heading, "]")
			section = dep.Ownership{Section: strings.ToLower(name), Owners: strings.Fields(line[strings.LastIndexByte(line, ']')+1:])}
			continue
		}
		rule := section
		rule.Pattern = words[0]
		if len(words) > 1 {
			rule.Owners = words[1:]
		}
		facts.Owners = append(facts.Owners, rule)
	}
	return nil
}

func codeownersFormat() dep.Format {
	return dep.Format{Name: "codeowners", Version: 4, Types: report.NoType, Match: isCodeowners, Parse: parseCodeowners}
}
