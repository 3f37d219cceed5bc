package kubernetes

import (
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
)

// switchedOn follows Helm: the first condition that is a boolean decides, and else any tag that is true.
// It is not decided where the values set none of them.
func switchedOn(dependency, values, tags *tree.Node) (on, decided bool) {
	for condition := range strings.SplitSeq(dependency.Get("condition").Text(), ",") {
		if on, isBool := boolean(values.Get(strings.Split(strings.TrimSpace(condition), ".")...)); isBool {
			return on, true
		}
	}
	for _, tag := range dependency.Get("tags").Texts() {
		isOn, isBool := boolean(tags.Get(tag))
		on, decided = on || isOn, decided || isBool
	}
	return on, decided
}

func boolean(node *tree.Node) (value, ok bool) {
	return strings.EqualFold(node.Text(), "true"), dep.ScalarShape(node.Text()) == dep.BoolShape
}

// importedTables lists the tables of a subchart's values that import-values copies to the parent.
func importedTables(dependency *tree.Node) []dep.Mention {
	var tables []dep.Mention
	for _, imported := range dependency.Get("import-values").Elements() {
		name := imported.Get("child").Text()
		if imported.Is(tree.Scalar) {
			name = "exports." + imported.Value
		}
		if name != "" {
			tables = append(tables, dep.Mention{Kind: dep.Output, Name: name, Line: imported.Line})
		}
	}
	return tables
}
