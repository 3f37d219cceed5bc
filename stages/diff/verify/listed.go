package verify

import (
	"strings"

	"github.com/blastradius/blastradius/internal/journey"
)

// anyList is "the list" or "the search results": the list that the page is about, which markup rarely names.
const anyList = `(?:the )?(?:(?:(?:` + thingNouns + `|item|result|search|search result)s? )?(?:list|listing|results)|list of (?:` + thingNouns + `|item|result)s?)`

var (
	isAnyList = whole(anyList)
	// isMessage is a sentence about an item that is not there.
	isMessage = whole(`.*\b(?:no (?:results?|match(?:es)?|\w+ (?:found|match\w*))|not found|results? for|deleted|removed)\b.*`)
)

// listCheck is "X is in the list". A message such as "X was deleted" or "No results for X" does not put X in the list.
type listCheck struct {
	wanted  phrase
	negated bool
}

func (c listCheck) denies() bool { return c.negated }

func (c listCheck) on(v view) error {
	page := textOf(v.Root)
	what := `"` + c.wanted.text + `" in a list`
	hasMain := len(v.Root.Find(func(n *journey.Node) bool { return n.Role == "main" })) > 0
	unclear := false
	for _, i := range page.find(c.wanted.text) {
		run := page.runs[i]
		first, last := page.sentence(i)
		sentence := page.text[page.starts[first]:page.ends[last]]
		extraWords := len(strings.Fields(sentence)) - len(strings.Fields(c.wanted.text))
		inItem := rowOf(run) != nil || run.Closest("option", "treeitem") != nil
		isAside := isSiteFrame(run) || hasMain && run.Closest("main") == nil
		switch {
		case isAside && run.Closest("listbox", "dialog") == nil || run.Closest("alert", "status") != nil:
		case isMessage().MatchString(sentence) && extraWords > 0 && !inItem:
		case inItem && (extraWords < 3 || !strings.HasSuffix(sentence, ".")), run.Closest("link") != nil && extraWords < 3:
			return verdict(true, c.negated, c.wanted, what)
		case inItem || extraWords < 2 || c.negated:
			// A list's only entry has no sibling to show that it is an item.
			unclear = true
		}
	}
	if unclear {
		return miss{reason: `the page has "` + c.wanted.text + `", but not clearly as an item of a list: name the row, or write "is shown"`}
	}
	return verdict(false, c.negated, c.wanted, what)
}
