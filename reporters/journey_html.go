package reporters

import (
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/report"
)

//go:embed journey.html
var journeyTemplate string

// JourneyHTML writes a run as one page that loads nothing, with what went wrong first.
func JourneyHTML(w io.Writer, result report.Journeys) error {
	page, err := template.New("journeys").Funcs(template.FuncMap{
		"summary": journeySummary, "seconds": seconds, "place": fileLine,
		"class": func(outcome report.Outcome) string { return strings.ReplaceAll(string(outcome), " ", "-") },
		"png": func(data []byte) template.URL {
			return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(data))
		},
	}).Parse(journeyTemplate)
	if err != nil {
		return err
	}
	order := []report.Outcome{report.Failed, report.NotRun, report.Passed, report.Selected, report.Skipped}
	result.Tests = slices.SortedStableFunc(slices.Values(result.Tests), func(a, b report.Journey) int {
		return slices.Index(order, a.Outcome) - slices.Index(order, b.Outcome)
	})
	return page.Execute(w, result)
}
