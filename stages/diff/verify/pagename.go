package verify

import (
	"fmt"
	"path"
	"slices"

	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/text"
)

// synonyms are the usual names of the pages and controls that every app words differently.
var synonyms = [][]string{
	{"login", "log in", "sign in", "signin"},
	{"logout", "log out", "sign out", "signout", "log off"},
	{"register", "registration", "sign up", "signup", "create account", "create an account"},
}

// namesFor gives a name, and then its synonyms.
func namesFor(name string) []string {
	name = foldName(name)
	for _, names := range synonyms {
		if slices.Contains(names, name) {
			return append([]string{name}, names...)
		}
	}
	return []string{name}
}

// anyOf is a target that goes by any of several names, of which the first is preferred.
func anyOf(kind string, names ...string) target {
	return lists.Map(names, func(name string) reading { return reading{name: phrase{text: name}, kind: kind} })
}

var titleSeparator = text.LazyRegexp(`\s[-|·•:»]\s`)

// isPageNamed reports whether the end of a page's path, its first heading or the start of its title is the name.
func isPageNamed(page *journey.Snapshot, name string) bool {
	own := []string{path.Base(journey.PagePath(page.URL))}
	// A title with no separator is often the app's name on every page.
	if parts := titleSeparator().Split(fold(page.Title), 2); len(parts) == 2 {
		own = append(own, parts[0])
	}
	headings := page.Root.Find(func(n *journey.Node) bool { return n.Role == "heading" && n.Level == 1 && !n.Unseen && !isSiteFrame(n) })
	if len(headings) > 0 {
		own = append(own, headings[0].Name)
	}
	names := namesFor(name)
	return slices.ContainsFunc(own, func(text string) bool { return slices.Contains(names, foldName(text)) })
}

// pageCheck is "I am on the login page".
type pageCheck struct {
	name    string
	negated bool
}

func (c pageCheck) denies() bool { return c.negated }

func (c pageCheck) on(v view) error {
	isHome := journey.PagePath(v.URL) == journey.PagePath(v.site.Base.String())
	switch named := isPageNamed(v.Snapshot, c.name) || foldName(c.name) == "home" && isHome; {
	case named && c.negated:
		return wrong("this is the " + c.name + " page")
	case named:
		return nil
	default:
		return miss{reason: fmt.Sprintf("the URL is %s, and neither it, the title nor the heading says %q: write `verify the URL is /path`", v.site.Relative(v.URL), c.name)}
	}
}

func pageClaim(s sentence, found map[string]string, negated bool) check {
	if s.mixes(found["name"]) {
		return nil
	}
	return pageCheck{s.phrase(found["name"]).text, negated}
}

// linkToPage finds the link that "go to the login page" follows.
func linkToPage(root *journey.Node, name string) (*journey.Node, error) {
	return anyOf("", namesFor(name)...).one(root, [][]string{{"link"}, {"tab", "menuitem"}})
}
