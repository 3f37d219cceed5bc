package verify

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// target is the ways to read the words that name an element, the most literal first: "Sign in" is a name
// before it is a thing called "Sign" in some place.
type target []reading

type reading struct {
	name phrase
	// kind is the noun that was used, such as "button"; empty for none.
	kind string
	// position counts from 1, and is -1 for the last; 0 when only one may match.
	position int
	// scope is where to look; nil for the whole page.
	scope target
	// listed is true for "in the list", which rules out the site's menus.
	listed bool
}

const (
	fieldRoles  = "textbox searchbox spinbutton combobox slider"
	choiceRoles = "checkbox radio switch menuitemcheckbox menuitemradio"
	itemRoles   = "row listitem article"
	// thingNouns say what a name stands for in the app, and nothing of the element: "the README file".
	thingNouns = `file|folder|package|repository|repositories|repo|project|user|group|label|tag|issue|order|product|version|branch|task|todo|post|article|customer|record`
)

// kinds gives the roles that each noun stands for.
var kinds = sync.OnceValue(func() map[string][]string {
	table := map[string][]string{}
	for nouns, roles := range map[string]string{
		"button,icon": "button", "link": "link", "tab": "tab", "heading,header,title": "heading", "image,logo": "image",
		"field,input,input field,text field,textbox,text box,textarea,text area,slider": fieldRoles,
		"search box,searchbox,search field,search bar,search input":                     "searchbox",
		"box": fieldRoles + " checkbox", "checkbox,check box,switch,toggle": "checkbox switch menuitemcheckbox", "radio,radio button": "radio menuitemradio",
		"dropdown,drop-down,dropdown menu,dropdown list,select,combobox,selector,picker,listbox": "combobox listbox", "option": "option radio menuitem menuitemradio",
		"menu item,menuitem": "menuitem menuitemcheckbox menuitemradio", "menu": "menu menubar combobox listbox navigation",
		"dialog,modal,popup,pop-up,dialog box,modal dialog,modal window,confirmation dialog,confirm dialog,confirmation modal,confirmation popup": "dialog alertdialog",
		"suggestion": "option menuitem", "suggestions,suggestion list": "listbox", "form": "form search", "frame,iframe": "iframe", "table": "table grid", "list": "list listbox",
		"section,region,panel,area,group,column": "region group tabpanel radiogroup complementary", "navigation,nav,navigation bar": "navigation",
		"footer": "contentinfo", "sidebar": "complementary", "alert": "alert alertdialog", "status": "status", "status message": "status",
		"row,item,list item,table row,card,product,entry,line": itemRoles,
	} {
		for noun := range strings.SplitSeq(nouns, ",") {
			table[noun] = strings.Fields(roles)
		}
	}
	return table
})

var (
	determiner = whole(`(?:the |an? )?(?:(?P<position>first|second|third|fourth|fifth|last|1st|2nd|3rd) )?(?P<rest>.+)`)
	namedAs    = whole(`(?:(?:named|labell?ed|called|titled|reading|saying|that says|that reads|with the (?:text|label|name)|with text|for|with|containing|of) )?(?:the )?(?P<name>.+)`)
	placeWord  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i) (?:in|inside|within|for|next to|beside|on|of|under|from) `)
	})
)

func (s sentence) target(text string) target {
	const longest = 300
	if text == "" || len(text) > longest {
		return nil
	}
	readings := s.unscoped(text)
	for _, at := range placeWord().FindAllStringIndex(text, -1) {
		scope := s.unscoped(text[at[1]:])
		for _, r := range s.unscoped(text[:at[0]]) {
			if isAnyList().MatchString(text[at[1]:]) {
				r.listed = true
				readings = append(readings, r)
				continue
			}
			r.scope = scope
			if len(scope) > 0 {
				readings = append(readings, r)
			}
		}
	}
	return readings
}

func (s sentence) unscoped(text string) (readings target) {
	add := func(name, kind string, position int) {
		if !s.mixes(name) {
			readings = append(readings, reading{name: s.phrase(name), kind: kind, position: position})
		}
	}
	found := parts(determiner(), text)
	word := strings.ToLower(found["position"])
	// "First name" is a name before it is the first thing called "name".
	for i, rest := range slices.Compact([]string{strings.TrimSpace(found["position"] + " " + found["rest"]), found["rest"]}) {
		position := i * numberOf(word)
		if word == "last" {
			position = -i
		}
		add(rest, "", position)
		words := strings.Fields(rest)
		if name := nameOfThing(text); name != "" && i == 0 {
			add(name, "", 0)
		}
		for size := min(2, len(words)); size > 0; size-- {
			if kind := strings.ToLower(strings.Join(words[len(words)-size:], " ")); kinds()[kind] != nil {
				add(strings.Join(words[:len(words)-size], " "), kind, position)
			}
			if kind := strings.ToLower(strings.Join(words[:size], " ")); kinds()[kind] != nil && size < len(words) {
				add(parts(namedAs(), strings.Join(words[size:], " "))["name"], kind, position)
			}
		}
	}
	return readings
}

var namedThing = whole(`the (?P<name>.+) (?:` + thingNouns + `)|(?:(?:the|an?) )?(?:new )?(?:` + thingNouns + `) (?:(?:named|called|titled) )?(?P<name>Q|\S*[\d_./-]\S*)|` +
	`(?:an? )?(?P<name>Q) (?:` + thingNouns + `)`)

// nameOfThing gives NAME from "the NAME package" or "version NAME"; empty for any other text.
func nameOfThing(text string) string { return parts(namedThing(), text)["name"] }

// quoted reports whether the author spelt out a name, so that its absence is the page's fault.
func (t target) quoted() bool {
	return slices.ContainsFunc(t, func(r reading) bool { return r.name.quoted })
}

// withKind keeps the readings that say what sort of thing they name.
func (t target) withKind() target {
	return slices.DeleteFunc(slices.Clone(t), func(r reading) bool { return r.kind == "" })
}
