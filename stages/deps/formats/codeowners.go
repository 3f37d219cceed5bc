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
	var sectionOwners []string
	for line := range strings.Lines(source.Text) {
		line, _, _ = strings.Cut(" "+line, " #")
		words := strings.Fields(strings.ReplaceAll(line, `\ `, "?"))
		switch {
		case len(words) == 0:
		case strings.HasPrefix(strings.TrimPrefix(words[0], "^"), "["):
			sectionOwners = strings.Fields(line[strings.LastIndexByte(line, ']')+1:])
		case len(words) == 1:
			facts.Owners = append(facts.Owners, dep.Ownership{Pattern: words[0], Owners: sectionOwners})
		default:
			facts.Owners = append(facts.Owners, dep.Ownership{Pattern: words[0], Owners: words[1:]})
		}
	}
	return nil
}

func codeownersFormat() dep.Format {
	return dep.Format{Name: "codeowners", Version: 3, Types: report.NoType, Match: isCodeowners, Parse: parseCodeowners}
}
