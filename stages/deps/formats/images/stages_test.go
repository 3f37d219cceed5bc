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
		facts := dep.Facts{Locator: &dep.Locator{File: text.Decode(content)}}
		if err := parseDockerfile(dep.Source{Path: "Dockerfile", Text: content}, &facts); err != nil {
			t.Fatal(err)
		}
		building := slices.DeleteFunc(facts.References, func(ref dep.Reference) bool { return ref.Scope != dep.Development })
		if got := strings.Join(lists.Map(building, func(ref dep.Reference) string { return ref.Name }), " "); got != want {
			t.Errorf("%q: only %q build, want %q", content, got, want)
		}
	}
}
