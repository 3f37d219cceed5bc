package actions

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// ParseMembers reads an action, or a workflow that others may call.
func ParseMembers(source dep.Source, facts *dep.Facts) error {
	docs, err := yamldoc.Parse(source.Text)
	for _, whole := range docs {
		doc := whole
		callable := isAction(source.Path)
		if events := doc.Get("on"); !callable {
			doc = events.Get("workflow_call")
			callable = doc != nil || slices.ContainsFunc(events.OneOrMany(), func(event *tree.Node) bool { return event.Value == "workflow_call" })
		}
		if !callable {
			continue
		}
		manifest.AddMember(facts, source, dep.Member{Kind: dep.Entry, Line: 1})
		addNeededPermissions(source, whole, facts)
		for key, kind := range map[string]dep.MemberKind{"inputs": dep.Input, "secrets": dep.Secret, "outputs": dep.Output} {
			for _, field := range doc.Get(key).Entries() {
				// A workflow's required input must be passed even if it has a default.
				hasDefault := isAction(source.Path) && field.Value.Get("default") != nil
				required := strings.EqualFold(field.Value.Get("required").Text(), "true") && !hasDefault
				member := dep.Member{Kind: kind, Name: field.Key, Line: field.Line, Required: required}
				member.Purpose = crc32.ChecksumIEEE([]byte(field.Value.Get("description").Text()))
				if kind == dep.Input && !isAction(source.Path) {
					member.Type = manifest.InputType(field.Value)
				}
				manifest.AddMember(facts, source, member)
			}
		}
	}
	parse := parseWorkflow
	if isAction(source.Path) {
		parse = parseAction
	}
	used := dep.Facts{Locator: facts.Locator}
	err = cmp.Or(err, parse(source, &used))
	facts.Locals = used.Locals
	return err
}
