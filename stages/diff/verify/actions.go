package verify

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/blastradius/blastradius/internal/journey"
)

const (
	goTo      = `(?:(?:navigate|go|browse|return|head|proceed|continue|jump)(?: back| over| on| directly| straight)? to|open(?: up)?|visit|load|access)`
	duration  = `\d+(?:\.\d+)? ?(?:ms|milliseconds?|s|secs?|seconds?)`
	typeWords = `(?:type|enter|input|fill|write|put|paste)(?: in)?`
)

var isDuration = whole(duration)

type actionRule struct {
	verb    journey.Verb
	pattern func() *regexp.Regexp
}

// actionRules are tried in order. docs/journeys.md lists them for users.
var actionRules = sync.OnceValue(func() []actionRule {
	return []actionRule{
		{journey.Navigate, whole(goTo + ` (?:the )?(?:(?:[\w -]+ )?(?:page|url|path|route) (?:at )?)?` + address + `(?: page)?`)},
		{journey.Navigate, whole(goTo + ` (?:the )?(?:home ?page|start page|main page|front page|app|application|site|website)|go home`)},
		{journey.Back, whole(`(?:go|navigate) back(?: to the previous page)?|return to the previous page|(?:click|press|use) the browser(?:['’]s)? back button`)},
		{journey.Forward, whole(`(?:go|navigate) forward`)},
		{journey.Reload, whole(`(?:reload|refresh)(?: the (?:page|browser))?`)},
		{journey.Wait, whole(`wait (?:for )?(?P<value>` + duration + `)`)},
		{journey.Accept, whole(`(?:accept|confirm|ok) ` + dialogName + `|(?:accept|answer) ` + dialogName + ` with (?P<value>.+)`)},
		{journey.Accept, whole(`confirm(?: it| (?:the )?(?P<confirms>\w+tion|removal|delete|changes?|order|purchase|payment|transfer|merge|logout|choice))?(?: in ` + dialogName + `)?`)},
		{journey.Dismiss, whole(`(?:cancel|abort) the (?P<confirms>deletion|removal|action|operation)`)},
		{journey.Dismiss, whole(`(?:dismiss|cancel|decline|reject|close) ` + dialogName)},
		{journey.SwitchTab, whole(`(?:switch|go)(?: back)? to the (?P<value>new|newest|newly opened|last|first|original|main|second|third|previous|other) (?:browser )?(?:tab|window)`)},
		{journey.Click, whole(`(?:(?:switch|change|move) to|` + goTo + `|select|choose) (?P<target>.+ tab)|(?:open|expand) (?P<target>.+ (?:menu|dropdown|drop-down|link))`)},
		{journey.Click, whole(goTo + ` (?:the |my )?(?P<page>.+?) (?:page|screen|section)|(?:(?:go|navigate|head|return)(?: back| over)? to|visit) (?:the )?(?P<page>Q|(?-i:[A-Z]).*|settings|dashboard|login)`)},
		{journey.Click, whole(`(?:open|view) (?P<target>Q|(?-i:[A-Z]).*|the .+ (?:` + thingNouns + `)|(?:the )?(?:` + thingNouns + `) Q)`)},
		{journey.Click, whole(`(?:select|choose|pick|click(?: on)?) (?P<suggestion>.+) (?:from|in) the (?:(?:search |autocomplete )?suggestions?(?: list)?|list of suggestions|autocomplete(?: list)?)`)},
		{journey.Click, whole(`(?:select|choose|pick|open) (?P<target>.+ (?:from|in) ` + anyList + `)`)},
		{journey.CloseTab, whole(`close (?:the|this) (?:new |current )?(?:browser )?(?:tab|window)`)},
		{journey.Press, whole(`(?:press|hit) (?:the )?(?:(?P<value>` + keyName + `)(?: key)?|(?P<value>Q|\S) key)(?: (?:in|on|inside) (?P<target>.+))?`)},
		{journey.Scroll, whole(`scroll (?:the page )?(?:(?:down |up )?to the (?P<value>top|bottom)(?: of the page)?|(?P<value>up|down))`)},
		{journey.Scroll, whole(`scroll (?:(?:down |up )?to (?P<target>.+)|(?P<target>.+) into view)`)},
		{journey.DoubleClick, whole(`double[- ]?click(?: on)? (?P<target>.+)`)},
		{journey.RightClick, whole(`right[- ]?click(?: on)? (?P<target>.+)`)},
		{journey.Click, whole(`(?P<word>` + clickWords + `) (?P<target>.+?)(?: (?P<times>twice|(?:[2-9]|two|three|four|five) times)| again| once more| a second time)?`)},
		{journey.Click, whole(`(?:submit|send) (?P<form>.*form)`)},
		{journey.Hover, whole(`(?:hover|mouse)(?: over| on)? (?P<target>.+)`)},
		{journey.Fill, whole(`(?:clear|empty) (?P<target>.+)`)},
		{journey.Fill, whole(`fill(?: in| out)? (?P<target>.+?)(?: with|:| as) (?:the (?:text|value) )?(?P<value>.+)`)},
		{journey.Fill, whole(typeWords + ` (?:the (?:text|value) )?(?:(?P<value>Q) (?:into|in|as|for)|(?P<value>\S+) into) (?P<target>.+)`)},
		{journey.Fill, whole(typeWords + ` (?:the (?:text|value) )?(?:(?P<value>.+) (?:into|in|as)|(?P<value>(?-i:[^a-z\s])\S*) for) (?P<target>.+)`)},
		{journey.Fill, whole(typeWords + ` (?P<target>.+?):? (?P<value>Q|\{\{[^{}]*\}\})`)},
		{journey.Fill, whole(`(?:set|change|update) (?P<target>.+?) to (?P<value>.+)|replace (?P<target>.+? field) with (?P<value>.+)`)},
		{journey.Fill, whole(`leave (?P<target>.+) (?:empty|blank)`)},
		{journey.Check, whole(`(?:select|choose|pick|enable|mark) (?P<target>.*\b(?:checkbox|check box|radio button)\b.*)`)},
		{journey.Uncheck, whole(`disable (?P<target>.* (?:checkbox|switch|toggle))`)},
		{journey.Select, whole(`(?:select|choose|pick) (?:the )?(?:option )?(?P<value>.+?)(?: option)? (?:from|in|for|as) (?P<target>.+)`)},
		{journey.Uncheck, whole(`(?:uncheck|untick|deselect|unselect|turn off|switch off) (?P<target>.+)`)},
		{journey.Check, whole(`(?:check|tick|select|choose|pick|turn on|switch on) (?P<target>.+)`)},
		{journey.Drag, whole(`drag(?: and drop)? (?P<target>.+?) (?:onto|to|into|on) (?P<to>.+)`)},
		{journey.Upload, whole(`(?:upload|attach) (?:the file )?(?P<value>Q|\S+\.\w+)(?: (?:to|into|in|as|using|with|via) (?P<target>.+))?`)},
	}
})

// isKey leaves out the keys, such as Delete and Home, whose names buttons have too.
var isKey = whole(`enter|tab|escape|esc|space|backspace|arrow\w+|(?:ctrl|control|shift|alt|meta|cmd)\+.+`)

// actions is false for a text that no rule matches. It gives no clauses for one that matches and cannot be taken literally.
func (s sentence) actions(text string) ([]clause, bool) {
	if clauses := s.routine(text); clauses != nil {
		return clauses, true
	}
	for _, rule := range actionRules() {
		found := parts(rule.pattern(), text)
		if found == nil {
			continue
		}
		// A quotation that is no address names a link or a page, which a later rule reads.
		if name := s.phrase(found["value"]).text; rule.verb == journey.Navigate && name != "" && name != "." && !strings.ContainsAny(name, "/:") {
			continue
		}
		return s.action(rule.verb, found), true
	}
	return nil, false
}

func (s sentence) action(verb journey.Verb, found map[string]string) []clause {
	named := found["target"] + found["form"] + found["suggestion"]
	c := clause{
		verb: verb, value: s.phrase(found["value"]), target: s.target(named), to: s.target(found["to"]),
		submits: found["form"] != "", page: s.phrase(found["page"]).text, confirms: strings.ToLower(found["confirms"]),
	}
	typed := verb == journey.Fill || verb == journey.Select || verb == journey.Accept
	described := typed && !c.value.quoted && (describesValue().MatchString(found["value"]) || s.mixes(found["value"]))
	if described || named != "" && c.target == nil || found["to"] != "" && c.to == nil || s.mixes(found["page"]) {
		return nil
	}
	if found["suggestion"] != "" {
		for i := range c.target {
			c.target[i].kind = "suggestion"
		}
	}
	if key := s.phrase(found["target"]); verb == journey.Click && strings.EqualFold(found["word"], "press") && key.quoted && isKey().MatchString(key.text) {
		c = clause{verb: journey.Press, value: key}
	}
	if verb == journey.Navigate {
		c.value.text = cmp.Or(c.value.text, ".")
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
