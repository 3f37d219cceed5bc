package recognise

import (
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/blastradius/blastradius/internal/shell/world"
)

// glob expands a pattern as the tools do that take "**".
func (c call) glob(pattern string) (names []string) {
	if !strings.ContainsAny(pattern, "*?[{") || !world.Known(c.Path(pattern)) {
		return []string{pattern}
	}
	c.Step.Matched = true
	base, rest := doublestar.SplitPattern(filepath.ToSlash(pattern))
	depth := strings.Count(rest, "/")
	c.walk(c.Follow(c.Path(base)), "", func(node *world.Node, name string) bool {
		if strings.HasPrefix(node.Name, ".") && !strings.Contains("/"+rest, "/.") {
			return false
		}
		if doublestar.MatchUnvalidated(rest, name) {
			names = append(names, filepath.Join(base, name))
		}
		return strings.Contains(rest, "**") || strings.Count(name, "/") < depth
	})
	return names
}

// walk visits all below a folder, with names that start with a prefix. The visitor says whether to go in.
func (c call) walk(folder *world.Node, prefix string, visit func(node *world.Node, name string) bool) {
	for _, node := range folder.Children() {
		if name := prefix + node.Name; visit(node, name) && node.IsDir() && !c.Stopped() {
			c.walk(node, name+"/", visit)
		}
	}
}
