package journey

import (
	"regexp"
	"slices"
	"sync"

	"github.com/blastradius/blastradius/internal/report"
)

var (
	entersValue = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:fill|enter|type|input|set)\b(?: (?:in|out)\b)?(.*)`)
	})
	givesValue = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("(?i)\\b(?:with|to|as|using|into|from|in)\\b|[\"'“`:=]|\\{\\{")
	})
)

// LacksValue reports whether a step says to type something and not what. No value is ever invented.
func LacksValue(step string) bool {
	match := entersValue().FindStringSubmatch(step)
	return match != nil && !givesValue().MatchString(match[1])
}

// Valueless warns of each such step of a file.
func Valueless(file string, steps []Step) (warnings []report.Gap) {
	for _, step := range slices.DeleteFunc(slices.Clone(steps), func(step Step) bool { return !LacksValue(step.Text) }) {
		warnings = append(warnings, report.Gap{
			At: report.Location{File: file, Line: step.Line}, Reason: `the step "` + step.Text + `" gives no value to type: add "with VALUE"`,
		})
	}
	return warnings
}
