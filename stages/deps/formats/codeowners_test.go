package formats

import (
	"strings"
	"testing"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/owners"
)

func TestOwnersOfAFile(t *testing.T) {
	for content, want := range map[string]string{
		"* @all\n/web/ @web\t# The shop\n":                       "@web",
		"* @all\n/web/\n":                                        "",
		"* @all\n[Front end][2] @web\nweb/\n^[Docs]\n*.md @docs": "@all @web",
		"[Web]\nweb/ @web\n[Locks] @security\n*.lock\n":          "@web @security",
		"[Web]\nweb/ @old\n[Other]\n[web]\n*.lock @new\n":        "@new",
	} {
		var file dep.File
		if err := parseCodeowners(dep.Source{Text: content}, &file.Facts); err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(owners.Of([]dep.File{file}).File("web/yarn.lock"), " "); got != want {
			t.Errorf("%q gives %q, want %q", content, got, want)
		}
	}
}
