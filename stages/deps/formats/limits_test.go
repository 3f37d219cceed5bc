package formats

import (
	"fmt"
	"strings"
	"testing"
)

// doubling writes 60 definitions, each of which uses the one before it twice.
func doubling(format string) string {
	var out strings.Builder
	for i := 1; i <= 60; i++ {
		fmt.Fprintf(&out, format, i, i-1)
	}
	return out.String()
}

func TestBombsAreRefused(t *testing.T) {
	const (
		service = "services:\n  a:\n    image: "
		module  = "module \"a\" {\n  source = "
		unknown = "depends on a value that cannot be read"
	)
	repeat := strings.Repeat
	loops := repeat("[for a in [1,2,3,4,5,6,7,8,9] : ", 20) + "a" + repeat("]", 20)
	for name, c := range map[string]struct{ file, text, want string }{
		"YAML brackets":    {"compose.yaml", service + repeat("[", 5000), "nested more than"},
		"YAML maps":        {"compose.yaml", service + repeat(`{"a":`, 200_000), "nested more than"},
		"YAML dashes":      {"compose.yaml", service + "\n      " + repeat("- ", 5000), "nested more than"},
		"YAML megabytes":   {"compose.yaml", service + repeat("[", 4<<20), "more than 400000 brackets"},
		"YAML aliases":     {"compose.yaml", "a0: &a0 x\n" + doubling("a%d: &a%[1]d [*a%d, *a%[2]d]\n") + service + "*a60", "aliases expand"},
		"YAML merges":      {"action.yml", "a0: &a0 {uses: x}\n" + doubling("a%d: &a%[1]d {<<: [*a%d, *a%[2]d]}\n"), "aliases expand"},
		"ARG doubling":     {"Dockerfile", "ARG A0=x\n" + doubling("ARG A%d=${A%d}${A%[2]d}\n") + "FROM $A60", "an image depends on"},
		"variable cycle":   {".gitlab-ci.yml", "variables: {A: $B, B: $A}\nimage: $A", "an image depends on A"},
		"matrix":           {".github/workflows/a.yml", "jobs:\n a:\n  container: ${{matrix.a1}}\n  strategy:\n   matrix:\n" + doubling("    a%d: [x, %d]\n"), "depends on matrix.a1"},
		"HCL brackets":     {"main.tf", module + repeat("(", 100_000), "nested more than"},
		"HCL operators":    {"main.tf", module + repeat("!", 100_000) + "a\n}", "nested more than"},
		"HCL conditions":   {"main.tf", module + repeat("a ? {b = 1} : ", 5000) + "a\n}", "nested more than"},
		"HCL templates":    {"main.tf", module + `"` + repeat("%{if a}", 5000) + "\"\n}", "nested more than"},
		"HCL megabytes":    {"terragrunt.hcl", "locals {\na = " + repeat("[", 4<<20), "over the limit"},
		"HCL loops":        {"main.tf", module + loops + "\n}", unknown},
		"HCL doubling":     {"main.tf", "locals {\na0 = \"\"\n" + doubling("a%d = \"${local.a%d}${local.a%[2]d}\"\n") + "}\n" + module + "local.a60\n}", unknown},
		"HCL padding":      {"main.tf", module + "format(\"%99999999999s\", \"a\")\n}", unknown},
		"HCL joins":        {"main.tf", module + repeat("join(", 40) + `"x"` + repeat(`, ["a","b","c","d"])`, 40) + "\n}", unknown},
		"HCL numbers":      {"main.tf", module + "\"a${1e99999999}\"\n}", unknown},
		"YAML documents":   {"a.yaml", repeat("---\n", 100_001) + "apiVersion: v1\nkind: Pod\nimage: a\n", "more than 100000 documents"},
		"YAML lines":       {"a.yaml", repeat("\n", 1_000_001), "more than 1000000 lines"},
		"JSON values":      {"a.json", `["apiVersion", "kind", "image",` + repeat("1,", 2_000_001) + "1]", "too many values"},
		"a large manifest": {"Cargo.toml", "a = [" + repeat("1,", 2_000_001) + "]", "over the limit of 2 MiB"},
		"requirements":     {"requirements.txt", repeat("a\n", 200_001), "more than 200000 lines"},
		"Python brackets":  {"setup.py", "install_requires=" + repeat("[", 100_000), "is computed"},
		"JSON brackets":    {"main.tf.json", `{"module": ` + repeat("[", 100_000), "nested deeper than"},
		"HCL loop in JSON": {"main.tf.json", `{"module": {"a": {"source": "${` + loops + `}"}}}`, unknown},
	} {
		if got := describeFiles(loadTexts(map[string]string{c.file: c.text})); !strings.Contains(got, c.want) {
			t.Errorf("%s: want a gap that says %q, got %.300s", name, c.want, got)
		}
	}
}
