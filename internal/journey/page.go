package journey

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// Snapshot is what a page shows at one moment, as its accessibility tree tells it.
type Snapshot struct {
	URL, Title string
	// Status is that of the response that brought the page; 0 when not known.
	Status int
	// Tabs counts the open tabs.
	Tabs int
	// Dialog is true while an alert, confirm or prompt blocks the page. Root is then that dialog alone.
	Dialog bool
	Root   *Node
}

// Node is an element, or a run of text.
type Node struct {
	// Role is an ARIA role, TextRole, or empty for what only groups its children.
	Role, Name string
	// Value is what a field holds, or where a link leads. A password is Hidden, whatever its length.
	Value       string
	Placeholder string
	// Input is the type of an <input>, "select" for a <select>, and empty for anything else.
	Input string
	// Submits is empty but for a form's submit button, and then holds the words that the form goes by.
	Submits string
	// Level is a heading's.
	Level  int
	States []State
	// Unseen marks what is in the tree but wholly transparent or out of the page.
	Unseen bool
	Markup
	Parent   *Node
	Children []*Node
	// Handle is the browser's own. It is void once the page navigates.
	Handle any
}

// Markup is what the DOM and its styles add to the accessibility tree.
// None of it is in an Outline, whose digest is stored in replay files and must stay the same for the same page.
type Markup struct {
	// ID is the same for an element in every snapshot of its document.
	ID int64
	// Tag and Class are those of the element.
	Tag, Class string
	// DrawnAs is the role that a group with no Role looks like: "dialog" for a modal that is plain markup.
	DrawnAs string
	// FirstLine is the first line of an option or a menu item, whose Name runs all of its lines together.
	FirstLine string
	// Clickable is true for a run of text whose element handles clicks.
	Clickable bool
	// Continues is true for a run of text that goes on with the sentence of the run before it, as a link in a paragraph does.
	Continues bool
}

// TextRole is the role of a run of text, which is its Name.
const TextRole = "text"

// State is something that is true of a control.
type State string

// The states.
const (
	Checked  State = "checked"
	Selected State = "selected"
	Expanded State = "expanded"
	Pressed  State = "pressed"
	Disabled State = "disabled"
	ReadOnly State = "readonly"
	Invalid  State = "invalid"
	Modal    State = "modal"
)

// Is reports whether the node is in a state.
func (n *Node) Is(state State) bool { return slices.Contains(n.States, state) }

// HasRole reports whether the node has one of the roles, or is drawn as one.
func (n *Node) HasRole(roles ...string) bool {
	return slices.Contains(roles, cmp.Or(n.Role, n.DrawnAs))
}

// IsField reports whether text can be typed into the node.
func (n *Node) IsField() bool {
	return n.HasRole("textbox", "searchbox", "spinbutton") || n.HasRole("combobox", "slider") && n.Input != "" && n.Input != "select"
}

// Adopt makes the nodes its children, and returns it.
func (n *Node) Adopt(children ...*Node) *Node {
	for _, child := range children {
		child.Parent = n
	}
	n.Children = append(n.Children, children...)
	return n
}

// All yields the node and those below it, in reading order.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	return yield(n) && !slices.ContainsFunc(n.Children, func(child *Node) bool { return !child.walk(yield) })
}

// Find lists the nodes at or below this one that pass a test.
func (n *Node) Find(wanted func(*Node) bool) (found []*Node) {
	for node := range n.All() {
		if wanted(node) {
			found = append(found, node)
		}
	}
	return found
}

// Closest is the nearest node at or above this one that has one of the roles; nil for none.
func (n *Node) Closest(roles ...string) *Node {
	for n != nil && !n.HasRole(roles...) {
		n = n.Parent
	}
	return n
}

// Holds reports whether another node is this one or lies below it.
func (n *Node) Holds(other *Node) bool {
	for other != nil && other != n {
		other = other.Parent
	}
	return other != nil
}

// Runs lists the visible runs of text. What is typed in a field is not among them.
func (n *Node) Runs() []*Node {
	return n.Find(func(node *Node) bool { return node.Role == TextRole && !node.Unseen })
}

// Text joins the runs.
func (n *Node) Text() string {
	var runs []string
	for _, run := range n.Runs() {
		runs = append(runs, run.Name)
	}
	return strings.Join(runs, " ")
}
