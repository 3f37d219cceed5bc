package browser

import (
	"strings"

	"github.com/chromedp/cdproto/cdp"
)

// element is a DOM node.
type element struct {
	id cdp.BackendNodeID
	// order is its place in its document.
	order  int
	parent *element
	// next follows it in its document.
	next       *element
	tag        string
	class      string
	attributes map[string]string
	// text is what it draws itself: a text node's content, or a field's value.
	text string
	// inline is false for what starts a run of text of its own: a block, or something to click.
	inline, transparent, offPage bool
	// collapsed clips all that it holds to nothing, as a closed accordion does. What floats may escape that.
	collapsed, floats bool
	// inParentLine is true for what is laid out within a line of its parent, even as a box of its own or something to click.
	inParentLine, clickable bool
	// dims is true for a backdrop that covers the viewport with a translucent colour. modal is true for what is drawn as a dialog.
	dims, modal bool
}

// closest is the nearest element at or above this one that passes a test; nil for none.
func (e *element) closest(wanted func(*element) bool) *element {
	for e != nil && !wanted(e) {
		e = e.parent
	}
	return e
}

func (e *element) block() *element { return e.closest(func(e *element) bool { return !e.inline }) }

func (e *element) unseen() bool {
	clip := e.closest(func(e *element) bool { return e.collapsed || e.floats })
	return clip != nil && clip.collapsed || e.closest(func(e *element) bool { return e.transparent || e.offPage }) != nil
}

// submits gives the words that the form goes by, if the element is its submit button.
func (e *element) submits() string {
	form, kind := e.closest(func(e *element) bool { return e.tag == "form" }), strings.ToLower(e.attributes["type"])
	if form == nil || kind != "submit" && (e.tag != "button" || kind != "") {
		return ""
	}
	return strings.Join([]string{"form", form.attributes["aria-label"], form.attributes["id"], form.attributes["name"], form.attributes["action"]}, " ")
}

// isPassword is still true once a "show" button has made the field plain text.
func (e *element) isPassword() bool {
	about := strings.ToLower(e.attributes["type"] + " " + e.attributes["autocomplete"] + " " + e.attributes["name"] + " " + e.attributes["id"])
	return e.tag == "input" && strings.Contains(about, "password")
}
