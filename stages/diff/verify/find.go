package verify

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/journey"
)

// miss says why a step cannot be taken without a model, which may still know what was meant.
type miss struct {
	reason string
	// several is true when waiting will not help, as more than one element matches.
	several bool
	// fault is true when the author spelt out what is missing: with no model, that fails the test.
	fault bool
}

func (m miss) Error() string { return m.reason }

const controlRoles = "button link tab menuitem option treeitem " + choiceRoles + " " + fieldRoles

// rolesFor lists the roles that a verb acts on, in tiers: a later one counts only when an earlier one has no match.
func rolesFor(verb journey.Verb) [][]string {
	switch verb {
	case journey.Fill, journey.Select:
		return [][]string{strings.Fields(fieldRoles + " listbox radiogroup"), {"group"}}
	case journey.Check, journey.Uncheck:
		return [][]string{strings.Fields(choiceRoles), {"option", "tab"}}
	case journey.Upload:
		return [][]string{{"button"}, {journey.TextRole}}
	default:
		return [][]string{strings.Fields(controlRoles), {journey.TextRole}, {"image", "generic", "region", "group", "list", "listitem", "article"}}
	}
}

// one finds the element that a target names, and refuses to choose among several.
func (t target) one(root *journey.Node, tiers [][]string) (*journey.Node, error) {
	switch found := withoutRepeatedLinks(t.all(root, tiers)); len(found) {
	case 1:
		return found[0], nil
	case 0:
		return nil, miss{reason: "nothing on the page matches " + t.String() + t.nearestControls(root, tiers[0]), fault: t.quoted()}
	default:
		return nil, miss{reason: t.tellApart(root, found), several: true}
	}
}

// withoutRepeatedLinks keeps one of several links to the same address, as in a menu and a footer.
// Links in rows stay apart, since a script may tell them apart.
func withoutRepeatedLinks(found []*journey.Node) []*journey.Node {
	inRows := 0
	for _, n := range found {
		if n.Role != "link" || n.Value != found[0].Value || !strings.HasPrefix(n.Value, "http") || strings.HasSuffix(n.Value, "#") {
			return found
		}
		if rowOf(n) != nil && !isSiteFrame(n) {
			inRows++
		}
	}
	if inRows > 1 {
		return found
	}
	return found[:min(len(found), 1)]
}

// mainReading is the one to name in a message: the reading that explains the most of the words.
func (t target) mainReading() reading {
	for _, explains := range []func(reading) bool{
		func(r reading) bool { return r.name.quoted },
		func(r reading) bool { return r.scope != nil && r.kind != "" },
		func(r reading) bool { return r.scope != nil },
		func(r reading) bool { return r.kind != "" && r.name.text != "" },
	} {
		if i := slices.IndexFunc(t, explains); i >= 0 {
			return t[i]
		}
	}
	return t[0]
}

func (t target) String() string {
	r := t.mainReading()
	text := strings.TrimSpace(`"` + r.name.text + `" ` + r.kind)
	if r.scope != nil {
		text += " in " + r.scope.String()
	}
	return text
}

// all gives the matches of the first reading that has any. A loose match counts only when no reading has a closer one.
func (t target) all(root *journey.Node, tiers [][]string) []*journey.Node {
	matchers := []func(*journey.Node, string) bool{hasName, hasLabel, hasCaption, resembles}
	if !t.quoted() {
		matchers = append(matchers, mentions)
	}
	for _, matches := range matchers {
		for _, r := range t {
			if found := r.all(root, tiers, matches); len(found) > 0 {
				return found
			}
		}
	}
	return nil
}

func (r reading) all(root *journey.Node, tiers [][]string, matches func(*journey.Node, string) bool) []*journey.Node {
	for _, roles := range r.tiers(tiers) {
		found := r.candidates(root, roles, matches)
		if r.scope != nil {
			found = r.scope.narrow(root, found)
		}
		if r.listed {
			found = slices.DeleteFunc(found, func(n *journey.Node) bool { return isSiteFrame(n) && n.Role != "option" })
		}
		found = r.pick(r.likeliest(prominent(found)))
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

func (r reading) isUnnamed() bool { return r.name.text == "" && !r.name.quoted }

func (r reading) candidates(root *journey.Node, roles []string, matches func(*journey.Node, string) bool) []*journey.Node {
	if r.isUnnamed() && slices.Equal(roles, []string{"searchbox"}) {
		return searchFields(root)
	}
	return root.Find(func(n *journey.Node) bool {
		if !n.HasRole(roles...) || n.Unseen && n.Role == journey.TextRole {
			return false
		}
		return r.isUnnamed() || matches(n, r.name.text) || r.kind == "tab" && hasName(&journey.Node{Name: withoutCount(n)}, r.name.text)
	})
}

// likeliest prefers the page's content to the site's menus for "the table", and for a link that the step calls a tab.
func (r reading) likeliest(found []*journey.Node) []*journey.Node {
	switch {
	case r.position != 0:
		return found
	case r.kind == "tab":
		return unlessAll(found, func(n *journey.Node) bool { return n.Closest("main") == nil })
	case r.isUnnamed() && slices.Contains([]string{"table", "list", "form", "row"}, r.kind):
		return unlessAll(found, isSiteFrame)
	}
	return found
}

// tiers lets a button be a link that is drawn as one, and the reverse.
func (r reading) tiers(usual [][]string) [][]string {
	switch r.kind {
	case "":
		return usual
	case "button", "link", "tab", "icon", "menu item":
		if r.name.text != "" {
			return [][]string{kinds()[r.kind], {"button", "link", "menuitem", "tab"}}
		}
	case "field", "input":
		return [][]string{kinds()[r.kind], usual[0]}
	case "dropdown", "drop-down", "dropdown menu", "dropdown list", "selector", "picker", "menu":
		if r.name.text != "" {
			return [][]string{kinds()[r.kind], {"button", "menu"}}
		}
	}
	return [][]string{kinds()[r.kind]}
}

func (r reading) pick(found []*journey.Node) []*journey.Node {
	switch {
	case r.position == 0 || len(found) == 0:
		return found
	case r.position < 0:
		return found[len(found)-1:]
	case r.position <= len(found):
		return found[r.position-1 : r.position]
	default:
		return nil
	}
}

// prominent drops the matches that a person could not mean while others are there: those behind a modal dialog, or invisible.
func prominent(found []*journey.Node) []*journey.Node {
	found = unlessAll(found, func(n *journey.Node) bool { return n.Unseen && n.Input == "" })
	return unlessAll(found, func(n *journey.Node) bool {
		dialog := n.Closest("dialog", "alertdialog")
		return dialog == nil || !dialog.Is(journey.Modal)
	})
}

// unlessAll drops the nodes that pass a test, unless that would leave none.
func unlessAll(found []*journey.Node, drop func(*journey.Node) bool) []*journey.Node {
	if rest := slices.DeleteFunc(slices.Clone(found), drop); len(rest) > 0 {
		return rest
	}
	return found
}
