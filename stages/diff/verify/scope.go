package verify

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/journey"
)

const containerRoles = "dialog alertdialog form search region group radiogroup iframe table grid list navigation tabpanel menu article"

// containers are the parts of the page that a scope names. Of nested rows or items, the innermost counts.
func (t target) containers(root *journey.Node) []*journey.Node {
	for _, r := range t {
		if slices.Contains(kinds()[r.kind], "row") && !r.isUnnamed() && r.position == 0 && r.scope == nil {
			if rows := rowsSaying(root, r.name.text); len(rows) > 0 {
				return unlessAll(rows, isSiteFrame)
			}
		}
	}
	found := t.all(root, [][]string{strings.Fields(containerRoles)})
	return slices.DeleteFunc(slices.Clone(found), func(n *journey.Node) bool {
		return n.HasRole(strings.Fields(controlRoles+" heading")...) ||
			slices.ContainsFunc(found, func(other *journey.Node) bool { return other != n && n.Holds(other) })
	})
}

// narrow keeps the candidates that lie in the scope, or that belong to its text.
func (t target) narrow(root *journey.Node, candidates []*journey.Node) []*journey.Node {
	if len(candidates) == 0 {
		return nil
	}
	for _, r := range t {
		if r.position == 0 && (r.kind == "" || slices.Contains(kinds()[r.kind], "row")) {
			if found := belonging(root, candidates, r.name.text, same); len(found) > 0 {
				return found
			}
		}
	}
	if containers := t.containers(root); len(containers) > 0 {
		return slices.DeleteFunc(slices.Clone(candidates), func(n *journey.Node) bool {
			return !slices.ContainsFunc(containers, func(container *journey.Node) bool { return container.Holds(n) })
		})
	}
	for _, r := range t {
		if r.position == 0 && (r.name.quoted || r.kind == "") {
			if found := belonging(root, candidates, r.name.text, says); len(found) > 0 {
				return found
			}
		}
	}
	return nil
}

// belonging gives the candidates nearest to a text. A mention that lies far from them, as in a status line, yields to a near one.
func belonging(root *journey.Node, candidates []*journey.Node, text string, matches func(text, wanted string) bool) (best []*journey.Node) {
	var vague []*journey.Node
	for _, anchor := range root.Runs() {
		if text == "" || !matches(anchor.Name, text) {
			continue
		}
		near := nearest(anchor, candidates)
		if len(near) == 1 && !slices.Contains(best, near[0]) {
			best = append(best, near[0])
		} else if len(near) > 1 {
			vague = near
		}
	}
	if len(best) == 0 {
		return vague
	}
	return best
}

// nearest widens from a text until it meets candidates, and never into the next row or card.
func nearest(anchor *journey.Node, candidates []*journey.Node) []*journey.Node {
	for part := anchor; part != nil; part = part.Parent {
		held := slices.DeleteFunc(slices.Clone(candidates), func(n *journey.Node) bool { return !part.Holds(n) })
		if len(held) > 0 {
			return slices.DeleteFunc(held, func(n *journey.Node) bool { return inAnotherItem(n, anchor, part) })
		} else if part.HasRole(strings.Fields(itemRoles)...) {
			break
		}
	}
	return nil
}

// inAnotherItem reports whether, below the part that holds both, the candidate has an item of its own that the anchor is not in.
func inAnotherItem(candidate, anchor, shared *journey.Node) bool {
	own := anchor
	for own != shared && own.Parent != shared {
		own = own.Parent
	}
	for n := candidate; n != shared; n = n.Parent {
		twin := n.Parent == shared && n != candidate && len(n.Children) > 0 && len(own.Children) > 0 && n.Role == own.Role &&
			n.Children[0].Role == own.Children[0].Role && n.Children[0].HasRole("heading", journey.TextRole, "link", "image")
		if twin || n != candidate && n.HasRole(strings.Fields(itemRoles)...) {
			return true
		}
	}
	return false
}
