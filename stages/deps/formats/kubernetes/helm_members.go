package kubernetes

import (
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

func ParseMembers(source dep.Source, facts *dep.Facts) error {
	if strings.Contains("/"+source.Path, "/templates/") && path.Base(source.Path) != "values.yaml" && path.Base(source.Path) != "Chart.yaml" {
		addTemplateReads(source, facts)
		return nil
	}
	docs, err := yamldoc.Parse(source.Text)
	for _, doc := range docs {
		if path.Base(source.Path) == "values.yaml" {
			eachValueKey(doc, "", func(name string, field tree.Field) {
				isEmpty := field.Value.Is(tree.Null) || field.Value.Is(tree.Map) && len(field.Value.Fields) == 0
				manifest.AddMember(facts, source, dep.Member{Kind: dep.Input, Name: name, Line: field.Line, Open: isEmpty})
			})
			continue
		}
		manifest.AddMember(facts, source, dep.Member{Kind: dep.Entry, Line: 1})
		// A subchart's values go to the subchart, whatever defaults its parent gives them.
		for _, dependency := range doc.Get("dependencies").Elements() {
			manifest.AddMember(facts, source, dep.Member{Kind: dep.Passed, Name: manifest.FirstText(dependency, "alias", "name").Text(), Open: true})
		}
	}
	return err
}

// addTemplateReads finds the values that a template reads. One that it copies out or loops over may hold any keys.
// A comment, or a line that only tells the user that a value is no longer supported, is no reading of it.
func addTemplateReads(source dep.Source, facts *dep.Facts) {
	if path.Base(source.Path) == "NOTES.txt" {
		return
	}
	text := manifest.ReplaceBetween(strings.ReplaceAll(source.Text, "{{- /*", "{{/*"), "{{/*", "*/", func(string) string { return "" })
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		near := strings.Join(lines[i:min(i+3, len(lines))], " ")
		if manifest.Mentions(near, "fail ", "fail(") || strings.HasPrefix(strings.TrimSpace(line), "#") && !strings.Contains(line, "{{") {
			continue
		}
		copies := manifest.Mentions(line, "toYaml", "toJson", "range ") || strings.Contains(line, "with ") && manifest.Mentions(near, "toYaml .)", "toYaml . ", "toYaml .}")
		for _, rest := range strings.Split(line, ".Values.")[1:] {
			name := rest[:len(rest)-len(strings.TrimLeft(rest, manifest.NameBytes+"."))]
			manifest.AddMember(facts, source, dep.Member{Kind: dep.Passed, Name: name, Open: copies})
		}
	}
}
