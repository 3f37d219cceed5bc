package browser

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/blastradius/blastradius/internal/journey"
)

// describe fills in what a node says of itself.
func describe(node *journey.Node, ax *axNode, e *element) {
	node.Role, node.Name, node.Value = roleOf(ax), ax.Name.String(), ax.Value.String()
	if node.Role == journey.TextRole {
		return
	}
	node.Placeholder = e.attributes["placeholder"]
	node.Submits = e.submits()
	switch e.tag {
	case "input":
		node.Input = cmp.Or(strings.ToLower(e.attributes["type"]), "text")
	case "select":
		node.Input = "select"
	}
	if node.IsField() && (e.tag == "input" || e.tag == "textarea") {
		node.Value = e.text
	}
	if node.IsField() && e.isPassword() {
		node.Input = "password"
		if node.Value != "" {
			node.Value = journey.Hidden
		}
	}
	if node.HasRole("option", "menuitem") {
		node.FirstLine = e.firstLine()
	}
	// A cell is named after all that it holds, the text of its fields included.
	if node.HasRole("row", "cell", "gridcell") {
		node.Name = ""
	}
	for _, property := range ax.Properties {
		addProperty(node, property.Name, property.Value.String())
	}
}

func addProperty(node *journey.Node, name, value string) {
	states := []journey.State{
		journey.Checked, journey.Selected, journey.Expanded, journey.Pressed, journey.Disabled, journey.ReadOnly, journey.Invalid, journey.Modal,
	}
	switch {
	case name == "level" && node.Role == "heading":
		node.Level, _ = strconv.Atoi(value)
	case name == "url" && node.Role == "link":
		node.Value = value
	case value == "true" && slices.Contains(states, journey.State(name)):
		node.States = append(node.States, journey.State(name))
	}
}

// roleOf turns Chromium's own roles into ARIA's.
func roleOf(ax *axNode) string {
	switch role := ax.Role.String(); role {
	case "StaticText", "LineBreak":
		return journey.TextRole
	case "Date", "DateTime", "InputTime", "ColorWell":
		return "textbox"
	case "DisclosureTriangle", "DisclosureTriangleGrouped", "ToggleButton", "PopUpButton":
		return "button"
	case "IframePresentational":
		return "iframe"
	case "LayoutTableRow":
		return "row"
	case "generic":
		if isEditable(ax) {
			return "textbox"
		}
		return role
	default:
		return strings.ToLower(role)
	}
}

func isEditable(ax *axNode) bool {
	for _, property := range ax.Properties {
		if property.Name == "editable" {
			return true
		}
	}
	return false
}
