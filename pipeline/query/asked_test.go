package query

import (
	"fmt"
	"testing"
)

func TestListsAsPeoplePasteThem(t *testing.T) {
	for line, want := range map[string]string{
		"lodash":                           "[{lodash  []}]",
		"@acme/ui@^1.2 || 2.x":             "[{@acme/ui  [^1.2 || 2.x]}]",
		"- `@acme/ui@4.1.1, @4.1.2` # bad": "[{@acme/ui  [4.1.1 4.1.2]}]",
		"12. @acme/ui (4.1.1, 4.1.2)":      "[{@acme/ui  [4.1.1 4.1.2]}]",
		"| ui | 1.0.0, 1.0.1 |":            "[{ui  [1.0.0 1.0.1]}]",
		"|---|---|":                        "[]",
		`"ui","= 1.0.0 || = 1.0.1"`:        "[{ui  [1.0.0 1.0.1]}]",
		"ui\t1.0.0":                        "[{ui  [1.0.0]}]",
		"ui: 1.0.0":                        "[{ui  [1.0.0]}]",
		`["a@1.0.0", "@b/c@2.0.0"]`:        "[{a  [1.0.0]} {@b/c  [2.0.0]}]",
		"requests==2.0":                    "[{requests  [2.0]}]",
		"requests>=2.0,<3":                 "[{requests  [>=2.0,<3]}]",
		"org.acme:core:2.14.1":             "[{org.acme:core  [2.14.1]}]",
		"org.acme:core@[2.0,2.15)":         "[{org.acme:core  [[2.0,2.15)]}]",
		"pkg:npm/%40acme/ui@1.0.0":         "[{@acme/ui npm_package [1.0.0]}]",
		"@acme/{a,b}@1.0.0":                "[{@acme/{a,b}  [1.0.0]}]",
		"git@git.example:acme/net.git":     "[{git@git.example:acme/net.git  []}]",
		"registry.example:5000/app:1.2":    "[{registry.example:5000/app:1.2  []}]",
	} {
		if got, err := ParseList(line); fmt.Sprint(got) != want || err != nil {
			t.Errorf("%s gave %v (%v), want %s", line, got, err, want)
		}
	}
}
