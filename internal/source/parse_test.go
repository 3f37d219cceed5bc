package source

import (
	"slices"
	"strings"
	"testing"
)

func TestImportsAnywhereInAScript(t *testing.T) {
	for script, want := range map[string]string{
		"import a from 'a'\nconst b = (":                   "a",
		"import 'a'\nf()\nexport {\n b,\n} from 'b';\nf()": "a b",
		"import 'a'\nexport * from\n 'b'\nf()":             "a b",
		"import 'a'\nf(() => {\n import(\n'b')\n})":        "a b",
		"f(() => {\n require('a')\n})":                     "a",
		"import 'a'\nf(`\nimport 'b'\n`)":                  "a",
		"f()":                                              "",
	} {
		if got, parsed := ParseImports(map[string]string{"x.ts": script})["x.ts"]; !parsed || strings.Join(slices.DeleteFunc(got, func(s string) bool { return s == "<runtime>" }), " ") != want {
			t.Errorf("%q imports %q", script, got)
		}
	}
}
