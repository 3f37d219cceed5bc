package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/journey"
)

// miss says why the plain way cannot take a step. A model may still know what was meant.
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
	switch found := t.all(root, tiers); len(found) {
	case 1:
		return found[0], nil
	case 0:
		return nil, miss{reason: "nothing on the page matches " + t.String(), fault: t.quoted()}
	default:
		return nil, miss{reason: fmt.Sprintf(`%d elements match %s: say which, as in `+"`"+`for "Blue mug"`+"`", len(found), t), several: true}
	}
}

func (t target) String() string {
	r := t[0]
	if i := slices.IndexFunc(t, func(r reading) bool { return r.name.quoted }); i >= 0 {
		r = t[i]
	}
	text := strings.TrimSpace(`"` + r.name.text + `" ` + r.kind)
	if r.scope != nil {
		text += " in " + r.scope.String()
	}
	return text
}

// all gives the matches of the first reading that has any. A loose match counts only when no reading has an exact one.
func (t target) all(root *journey.Node, tiers [][]string) []*journey.Node {
	for _, matches := range []func(*journey.Node, string) bool{hasName, hasLabel, resembles} {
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
		found := root.Find(func(n *journey.Node) bool {
			return n.HasRole(roles...) && (!n.Unseen || n.Role != journey.TextRole) && (r.name.text == "" && !r.name.quoted || matches(n, r.name.text))
		})
		if r.scope != nil {
			found = r.scope.narrow(root, found)
		}
		if found = r.pick(prominent(found)); len(found) > 0 {
			return found
		}
	}
	return nil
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
	for _, hidden := range []func(*journey.Node) bool{
		func(n *journey.Node) bool { return n.Unseen && n.Input == "" },
		func(n *journey.Node) bool {
			dialog := n.Closest("dialog", "alertdialog")
			return dialog == nil || !dialog.Is(journey.Modal)
		},
	} {
		if rest := slices.DeleteFunc(slices.Clone(found), hidden); len(rest) > 0 {
			found = rest
		}
	}
	return found
}
