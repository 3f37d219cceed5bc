package reporters

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestEveryDocumentHasAView(t *testing.T) {
	table, err := os.ReadFile("views.go")
	if err != nil {
		t.Fatal(err)
	}
	// A document has the method, or embeds the Report that has it.
	declared := regexp.MustCompile(`(?m)^func \((?:\w+ )?(\w+)\) Unexamined\(|^type (\w+) struct \{\n\tReport\n`)
	sources, _ := filepath.Glob("../internal/report/*.go")
	documents := 0
	for _, source := range sources {
		code, err := os.ReadFile(source)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range declared.FindAllStringSubmatch(string(code), -1) {
			documents++
			if name := match[1] + match[2]; !strings.Contains(string(table), "case report."+name+":") {
				t.Errorf("report.%s has no view", name)
			}
		}
	}
	if documents == 0 {
		t.Error("no document was found")
	}
}
