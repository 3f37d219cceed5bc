package extract

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
)

// Interface reads the members that any file of a published artifact adds to its interface.
func Interface(t ecosystem.Type) dep.Format {
	parsers := map[ecosystem.Type]func(dep.Source, *dep.Facts) error{
		ecosystem.TerraformModule: parseModuleMembers, ecosystem.GitHubAction: parseActionMembers,
		ecosystem.GitLabInclude: parseTemplateMembers, ecosystem.HelmChart: parseChartMembers,
	}
	return dep.Format{Name: "interface", Match: func(string) bool { return true }, Parse: parsers[t]}
}

func addMember(facts *dep.Facts, source dep.Source, member dep.Member) {
	member.File = source.Path
	facts.Members = append(facts.Members, member)
}

func parseModuleMembers(source dep.Source, facts *dep.Facts) error {
	addMember(facts, source, dep.Member{Kind: dep.Entry, Line: 1})
	body, err := parseHCL(source.Path, source.Text, func(name, _ string) bool { return name == "variable" || name == "output" })
	for _, variable := range hclBlocks(body, "variable", 1) {
		required := hclAttribute(variable.Body, "default") == nil
		addMember(facts, source, dep.Member{Kind: dep.Input, Name: variable.Labels[0], Line: variable.DefRange.Start.Line, Required: required})
	}
	for _, output := range hclBlocks(body, "output", 1) {
		addMember(facts, source, dep.Member{Kind: dep.Output, Name: output.Labels[0], Line: output.DefRange.Start.Line})
	}
	var used dep.Facts
	err = cmp.Or(err, parseTerraform(source, &used))
	for _, ref := range used.References {
		if ref.Type == ecosystem.TerraformProvider {
			addMember(facts, source, dep.Member{Kind: dep.Provider, Name: ref.Canonical().Name, Line: ref.Span.Line, Spec: ref.Spec})
		}
	}
	return err
}

// parseActionMembers reads an action, or a workflow that others may call.
func parseActionMembers(source dep.Source, facts *dep.Facts) error {
	docs, err := yamldoc.Parse(source.Text)
	for _, doc := range docs {
		callable := isAction(source.Path)
		if events := doc.Get("on"); !callable {
			doc = events.Get("workflow_call")
			callable = doc != nil || slices.ContainsFunc(events.OneOrMany(), func(event *tree.Node) bool { return event.Value == "workflow_call" })
		}
		if !callable {
			continue
		}
		addMember(facts, source, dep.Member{Kind: dep.Entry, Line: 1})
		for key, kind := range map[string]dep.MemberKind{"inputs": dep.Input, "secrets": dep.Secret, "outputs": dep.Output} {
			for _, field := range doc.Get(key).Entries() {
				// A workflow's required input must be passed even if it has a default.
				hasDefault := isAction(source.Path) && field.Value.Get("default") != nil
				required := strings.EqualFold(field.Value.Get("required").Text(), "true") && !hasDefault
				addMember(facts, source, dep.Member{Kind: kind, Name: field.Key, Line: field.Line, Required: required})
			}
		}
	}
	return err
}

func parseTemplateMembers(source dep.Source, facts *dep.Facts) error {
	addMember(facts, source, dep.Member{Kind: dep.Entry, Line: 1})
	docs, err := yamldoc.Parse(source.Text)
	for _, header := range docs[:min(len(docs), 1)] {
		for _, field := range header.Get("spec", "inputs").Entries() {
			required := field.Value.Get("default") == nil && field.Value.Get("rules") == nil
			addMember(facts, source, dep.Member{Kind: dep.Input, Name: field.Key, Line: field.Line, Required: required})
		}
	}
	return err
}

func parseChartMembers(source dep.Source, facts *dep.Facts) error {
	if strings.Contains("/"+source.Path, "/templates/") && path.Base(source.Path) != "values.yaml" && path.Base(source.Path) != "Chart.yaml" {
		addTemplateReads(source, facts)
		return nil
	}
	docs, err := yamldoc.Parse(source.Text)
	for _, doc := range docs {
		if path.Base(source.Path) == "values.yaml" {
			eachValueKey(doc, "", func(name string, field tree.Field) {
				isEmpty := field.Value.Is(tree.Null) || field.Value.Is(tree.Map) && len(field.Value.Fields) == 0
				addMember(facts, source, dep.Member{Kind: dep.Input, Name: name, Line: field.Line, Open: isEmpty})
			})
			continue
		}
		addMember(facts, source, dep.Member{Kind: dep.Entry, Line: 1})
		// A subchart's values go to the subchart, whatever defaults its parent gives them.
		for _, dependency := range doc.Get("dependencies").Elements() {
			addMember(facts, source, dep.Member{Kind: dep.Passed, Name: firstText(dependency, "alias", "name").Text(), Open: true})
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
	text := replaceBetween(strings.ReplaceAll(source.Text, "{{- /*", "{{/*"), "{{/*", "*/", func(string) string { return "" })
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		near := strings.Join(lines[i:min(i+3, len(lines))], " ")
		if mentions(near, "fail ", "fail(") || strings.HasPrefix(strings.TrimSpace(line), "#") && !strings.Contains(line, "{{") {
			continue
		}
		copies := mentions(line, "toYaml", "toJson", "range ") || strings.Contains(line, "with ") && mentions(near, "toYaml .)", "toYaml . ", "toYaml .}")
		for _, rest := range strings.Split(line, ".Values.")[1:] {
			name := rest[:len(rest)-len(strings.TrimLeft(rest, pythonNameBytes))]
			addMember(facts, source, dep.Member{Kind: dep.Passed, Name: name, Open: copies})
		}
	}
}
