package verify

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/blastradius/blastradius/internal/journey"
)

type actionRule struct {
	verb    journey.Verb
	pattern func() *regexp.Regexp
}

// actionRules are tried in order. docs/journeys.md lists them for users.
var actionRules = sync.OnceValue(func() []actionRule {
	return []actionRule{
		{journey.Navigate, whole(`(?:(?:navigate|go|browse|return|go back) to|open|visit|load) (?:the )?(?:(?:[\w -]+ )?(?:page|url|path|route) (?:at )?)?` + address + `(?: page)?`)},
		{journey.Navigate, whole(`(?:(?:navigate|go|browse|return|go back) to|open|visit|load) the home ?page`)},
		{journey.Back, whole(`(?:go|navigate) back(?: to the previous page)?`)},
		{journey.Forward, whole(`(?:go|navigate) forward`)},
		{journey.Reload, whole(`(?:reload|refresh)(?: the page)?`)},
		{journey.Wait, whole(`wait (?:for )?(?P<value>\d+(?:\.\d+)? ?(?:ms|milliseconds?|s|secs?|seconds?))`)},
		{journey.Accept, whole(`(?:accept|confirm|ok) ` + dialogName + `|(?:accept|answer) ` + dialogName + ` with (?P<value>.+)`)},
		{journey.Dismiss, whole(`(?:dismiss|cancel|decline|reject|close) ` + dialogName)},
		{journey.SwitchTab, whole(`(?:switch|go)(?: back)? to the (?P<value>new|newest|newly opened|last|first|original|main|second|third|previous|other) (?:browser )?(?:tab|window)`)},
		{journey.CloseTab, whole(`close (?:the|this) (?:new |current )?(?:browser )?(?:tab|window)`)},
		{journey.Press, whole(`(?:press|hit) (?:the )?(?:(?P<value>` + keyName + `)(?: key)?|(?P<value>Q|\S) key)(?: (?:in|on|inside) (?P<target>.+))?`)},
		{journey.Scroll, whole(`scroll (?:the page )?(?:(?:down |up )?to the (?P<value>top|bottom)(?: of the page)?|(?P<value>up|down))`)},
		{journey.Scroll, whole(`scroll (?:(?:down |up )?to (?P<target>.+)|(?P<target>.+) into view)`)},
		{journey.DoubleClick, whole(`double[- ]?click(?: on)? (?P<target>.+)`)},
		{journey.RightClick, whole(`right[- ]?click(?: on)? (?P<target>.+)`)},
		{journey.Click, whole(`(?P<word>` + clickWords + `) (?P<target>.+?)(?: (?P<times>twice|(?:[2-9]|two|three|four|five) times)| again| once more| a second time)?`)},
		{journey.Click, whole(`submit (?P<form>.*form)`)},
		{journey.Hover, whole(`(?:hover|mouse)(?: over| on)? (?P<target>.+)`)},
		{journey.Fill, whole(`(?:clear|empty) (?P<target>.+)`)},
		{journey.Fill, whole(`fill(?: in| out)? (?P<target>.+?)(?: with|:| as) (?:the (?:text|value) )?(?P<value>.+)`)},
		{journey.Fill, whole(`(?:type|enter|input|fill|write)(?: in)? (?:the (?:text|value) )?(?P<value>.+) (?:into|in|as) (?P<target>.+)`)},
		{journey.Fill, whole(`(?:set|change) (?P<target>.+?) to (?P<value>.+)`)},
		{journey.Select, whole(`(?:select|choose|pick) (?:the )?(?:option )?(?P<value>.+?)(?: option)? (?:from|in|for|as) (?P<target>.+)`)},
		{journey.Uncheck, whole(`(?:uncheck|untick|deselect|turn off|switch off) (?P<target>.+)`)},
		{journey.Check, whole(`(?:check|tick|select|choose|pick|turn on|switch on) (?P<target>.+)`)},
		{journey.Drag, whole(`drag(?: and drop)? (?P<target>.+?) (?:onto|to|into|on) (?P<to>.+)`)},
		{journey.Upload, whole(`(?:upload|attach) (?:the file )?(?P<value>Q|\S+\.\w+)(?: (?:to|into|in|as|using|with|via) (?P<target>.+))?`)},
	}
})

// isKey leaves out the keys, such as Delete and Home, whose names buttons have too.
var isKey = whole(`enter|tab|escape|esc|space|backspace|arrow\w+|(?:ctrl|control|shift|alt|meta|cmd)\+.+`)

func (s sentence) action(verb journey.Verb, found map[string]string) []clause {
	c := clause{verb: verb, value: s.phrase(found["value"]), target: s.target(found["target"] + found["form"]), to: s.target(found["to"]), submits: found["form"] != ""}
	typed := verb == journey.Fill || verb == journey.Select || verb == journey.Accept
	if typed && !c.value.quoted && (describesValue().MatchString(found["value"]) || s.mixes(found["value"])) ||
		found["target"]+found["form"] != "" && c.target == nil || found["to"] != "" && c.to == nil {
		return nil
	}
	if key := s.phrase(found["target"]); verb == journey.Click && strings.EqualFold(found["word"], "press") && key.quoted && isKey().MatchString(key.text) {
		c = clause{verb: journey.Press, value: key}
	}
	if verb == journey.Navigate {
		// A quotation that is no address names a link or a page.
		if c.value.text = cmp.Or(c.value.text, "."); c.value.text != "." && !strings.ContainsAny(c.value.text, "/:") {
			return nil
		}
	}
	times, _, _ := strings.Cut(strings.ToLower(found["times"]), " ")
	return slices.Repeat([]clause{c}, max(1, numberOf(times)))
}

// numberOf is 0 for a word that is no small number.
func numberOf(word string) int {
	for i, spellings := range []string{"1 one first 1st", "2 two twice second 2nd", "3 three third 3rd", "4 four fourth 4th", "5 five fifth 5th", "6", "7", "8", "9"} {
		if slices.Contains(strings.Fields(spellings), word) {
			return i + 1
		}
	}
	return 0
}
