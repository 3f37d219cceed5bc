package reporters

import (
	"fmt"
	"slices"

	"github.com/blastradius/blastradius/internal/report"
)

// Announcement words new alerts as a title and a line for each, with nothing that a terminal would obey.
// Most bounds the lines; 0 for no bound. A first announcement always has a bound.
func Announcement(news report.Announcement, most int) (title string, lines []string) {
	const mostAtFirst = 10
	title = report.Count(len(news.Alerts), "new alert", "new alerts")
	if news.First {
		title = report.Count(len(news.Alerts), "alert is", "alerts are") + " open as watching begins"
	}
	if news.First && (most == 0 || most > mostAtFirst) {
		most = mostAtFirst
	}
	if most == 0 || len(news.Alerts) <= most {
		return title, mapped(news.Alerts, alertLine)
	}
	return title, append(mapped(news.Alerts[:most], alertLine), fmt.Sprintf("and %d more: `blastradius alerts` lists all", len(news.Alerts)-most))
}

func alertLine(alert report.Alert) string {
	const mostNamed = 3
	worst := alert.Findings[0]
	pins := eachPin(alert.Findings, func(pin []report.Finding) string {
		return words(datum(pinned(pin[0].Artifact())), when(pin[0].Certainty != report.Affected, "("+pin[0].Certainty.String()+")"))
	})
	return join("; ",
		fmt.Sprintf("%s %s: %s in %s", datum(severityLabel(worst)), datum(worst.Vulnerability().ID),
			few(pins, mostNamed), few(mapped(repositoriesOf(alert.Findings), datum), mostNamed)),
		datum(worst.Vulnerability().Summary), when(worst.Vulnerability().FixedIn != "", "fixed in "+datum(worst.Vulnerability().FixedIn)),
	)
}

// Round words one poll for a log: what makes it incomplete, the first of its other gaps, and its counts.
func Round(round report.Round) []string {
	line := func(gap report.Gap) string {
		return report.Plain(words(when(gap.Decisive, "INCOMPLETE:"), join(": ", place(gap.At), gap.Reason)))
	}
	decisive := slices.DeleteFunc(slices.Clone(round.Gaps), func(gap report.Gap) bool { return !gap.Decisive })
	// A gap within a file is the same at every poll, and `check` lists it.
	others := slices.DeleteFunc(slices.Clone(round.Gaps), func(gap report.Gap) bool { return gap.Decisive || gap.At.File != "" })
	shown := slices.Concat(decisive, others[:min(len(others), mostLines)])
	return append(mapped(shown, line), join(", ",
		report.Count(round.Open, "alert", "alerts")+" open in "+report.Count(round.Repositories, "repository", "repositories"),
		when(round.Closed > 0, fmt.Sprint(round.Closed, " closed")),
		when(len(round.Gaps) > len(shown), report.Count(len(round.Gaps)-len(shown), "more gap", "more gaps")+" that `blastradius check` lists"),
	))
}
