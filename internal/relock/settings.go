package relock

import (
	"slices"
	"strconv"

	"github.com/blastradius/blastradius/internal/tree"
)

// Allowed gives the named settings of a map as plain values, to be written again for a manager.
func Allowed(settings *tree.Node, keys ...string) map[string]any {
	kept := map[string]any{}
	for _, field := range settings.Entries() {
		if slices.Contains(keys, field.Key) {
			kept[field.Key] = Plain(field.Value)
		}
	}
	return kept
}

// Plain gives a node as maps, lists, strings and booleans. A tree does not say which scalars were quoted, so numbers stay strings.
func Plain(node *tree.Node) any {
	switch {
	case node.Is(tree.Map):
		fields := map[string]any{}
		for _, field := range node.Entries() {
			fields[field.Key] = Plain(field.Value)
		}
		return fields
	case node.Is(tree.List):
		items := []any{}
		for _, item := range node.Elements() {
			items = append(items, Plain(item))
		}
		return items
	case node.Text() == "true" || node.Text() == "false":
		value, _ := strconv.ParseBool(node.Text())
		return value
	default:
		return node.Text()
	}
}
