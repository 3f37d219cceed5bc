package images

import (
	"slices"
	"strings"
	"testing"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/text"
)

func TestBuildImages(t *testing.T) {
	for content, want := range map[string]string{
		"FROM a": "",
		"# syntax=s/s\nFROM a AS x\nFROM b\nCOPY --from=x /o /o":                    "s/s a",
		"FROM a\nFROM b\nCOPY --from=0 /o /o":                                       "a",
		"FROM a AS x\nFROM x AS y\nFROM x\nCOPY --from=y /o /o":                     "",
		"FROM a AS prod\nFROM b AS dev":                                             "",
		"FROM a AS x\nFROM scratch\nCOPY --from=x / /":                              "",
		"FROM a\nCOPY --from=b /o /o\nRUN --mount=from=c,target=/c true":            "b c",
		"FROM a AS x-amd64\nFROM x-${TARGETARCH} AS y\nFROM b\nCOPY --from=y /o /o": "a",
	} {
		building := slices.DeleteFunc(imagesOf(t, content), func(ref dep.Reference) bool { return ref.Scope != dep.Development })
		if got := names(building); got != want {
			t.Errorf("%q: only %q build, want %q", content, got, want)
		}
	}
}

func TestBases(t *testing.T) {
	for _, c := range []struct{ content, target, want string }{
		{"FROM a AS run\nFROM b AS lint\nFROM run", "", "a"},
		{"FROM a AS run\nFROM b AS lint\nFROM run", "lint", "b"},
		{"FROM a AS Slim\nFROM b\nCOPY --from=slim /o /o", "slim", "a"},
		{"FROM a AS test\nFROM scratch", "", ""},
		{"FROM a AS test\nFROM ${BASE}", "", ""},
		{"FROM a AS x\nFROM scratch AS y\nCOPY --from=x / /\nFROM y", "", "a"},
		{"FROM scratch\nCOPY --from=a / /", "", "a"},
		{"FROM a AS overlay\nFROM b\nCOPY --from=overlay / /\nCOPY --from=c / /", "", "b"},
	} {
		bases := slices.DeleteFunc(imagesOf(t, c.content), func(ref dep.Reference) bool { return !ref.IsBaseOf(c.target) })
		if got := names(bases); got != c.want {
			t.Errorf("%q with the target %q: built on %q, want %q", c.content, c.target, got, c.want)
		}
	}
}

func imagesOf(t *testing.T, content string) []dep.Reference {
	t.Helper()
	facts := dep.Facts{Locator: &dep.Locator{File: text.Decode(content)}}
	if err := parseDockerfile(dep.Source{Path: "Dockerfile", Text: content}, &facts); err != nil {
		t.Fatal(err)
	}
	return facts.References
}

func names(refs []dep.Reference) string {
	return strings.Join(lists.Map(refs, func(ref dep.Reference) string { return ref.Name }), " ")
}
