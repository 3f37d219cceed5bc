package verify

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/journey"
)

// wordings pair the sign of what a step wants with plain steps that do it. The first that fits is suggested.
var wordings = []struct {
	wants    func() *regexp.Regexp
	examples []string
}{
	{whole(`(?:go|navigate|open|visit|browse|return|head)\b.*`), []string{`go to /path`, `click the "NAME" link`}},
	{whole(`(?:log|sign) ?(?:in|on)\b.*`), []string{`log in with username "NAME" and password "{{env.PASSWORD}}"`}},
	{whole(`(?:fill|type|enter|input|write|set|change|put|edit|update|rename)\b.*`), []string{`fill the "LABEL" field with "VALUE"`}},
	{whole(`(?:select|choose|pick|sort|filter)\b.*`), []string{`select "OPTION" from "LABEL"`}},
	{whole(`(?:search|find|look)\b.*`), []string{`search for "TEXT"`}},
	{whole(`(?:upload|attach)\b.*`), []string{`upload photo.png to "LABEL"`}},
	{whole(`.*\b(?:url|address bar|redirect\w*|taken to|lands?)\b.*`), []string{`verify the URL is /path`}},
	{whole(`.*(?:\b(?:not|no|never|gone|disappears?|hidden|removed|without)\b|n['’]t\b).*`), []string{`verify "TEXT" is not shown`, `verify the "NAME" button is not shown`}},
	{whole(`(?:wait)\b.*`), []string{`wait for "TEXT"`}},
	{whole(`(?:verify|assert|expect|ensure|make sure|validate)\b.*|.*\b(?:should|must|sees?|is|are|shows?|appears?)\b.*`), []string{`verify "TEXT" is shown`, `verify "TEXT" is shown in the "NAME" row`}},
	{whole(`.*`), []string{`click "NAME"`, `click "NAME" for "ROW TEXT"`}},
}

// suggestWording gives plain steps for what a step seems to want. It fills in the step's own quotation when there is just one.
func suggestWording(step string) string {
	s := newSentence(step)
	var examples []string
	for _, wording := range wordings {
		if wording.wants().MatchString(s.text) {
			examples = slices.Clone(wording.examples)
			break
		}
	}
	for i, example := range examples {
		if len(s.quotes) == 1 {
			example = strings.Replace(example, `"TEXT"`, s.quotes[0].whole, 1)
		}
		examples[i] = "`" + example + "`"
	}
	return "a wording that needs no model: " + strings.Join(examples, " or ")
}

// nearestControls names the controls whose names are most like the target's. It is empty when the page has none of those roles.
func (t target) nearestControls(root *journey.Node, roles []string) string {
	const most, longestName = 5, 60
	wanted := foldName(t.mainReading().name.text)
	controls := root.Find(func(n *journey.Node) bool {
		return n.HasRole(roles...) && (!n.Unseen || n.Input != "") && labelOf(n) != "" && len(labelOf(n)) <= longestName
	})
	controls = prominent(controls)
	slices.SortStableFunc(controls, func(a, b *journey.Node) int {
		return cmp.Compare(likeness(foldName(labelOf(b)), wanted), likeness(foldName(labelOf(a)), wanted))
	})
	var names []string
	for _, n := range controls {
		name := n.Role + ` "` + labelOf(n) + `"`
		if len(names) < most && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return " (nearest: " + strings.Join(names, ", ") + ")"
}

// labelOf is what a person would call a control.
func labelOf(n *journey.Node) string {
	if n.Name == "" && n.HasRole(strings.Fields(fieldRoles)...) {
		return cmp.Or(captionOf(n), n.Placeholder)
	}
	return cmp.Or(n.Name, n.Text())
}

// likeness is the share of letter pairs that two names have in common, from 0 to 1.
func likeness(a, b string) float64 {
	shared := 0
	for i := 0; i+2 <= len(a); i++ {
		if strings.Contains(b, a[i:i+2]) {
			shared++
		}
	}
	return float64(shared) / float64(max(len(a), len(b), 1))
}

// tellApart words a choice among several matches, with a step ending that picks the first of them.
func (t target) tellApart(root *journey.Node, found []*journey.Node) string {
	advice := "add `in the dialog` or `in the \"NAME\" form`, or write `the first` or `the last` before the name"
	if near := locate(root, found[0], strings.Clone).Near; near != "" {
		advice = "add the text beside the one you mean, as in `for \"" + near + "\"`, or write `the first` before the name"
	}
	return fmt.Sprintf("%d elements match %s: %s", len(found), t, advice)
}
