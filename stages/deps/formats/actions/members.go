package actions

import (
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
	for _, doc := range docs {
		callable := isAction(source.Path)
		if events := doc.Get("on"); !callable {
			doc = events.Get("workflow_call")
			callable = doc != nil || slices.ContainsFunc(events.OneOrMany(), func(event *tree.Node) bool { return event.Value == "workflow_call" })
		}
		if !callable {
			continue
		}
		manifest.AddMember(facts, source, dep.Member{Kind: dep.Entry, Line: 1})
		for key, kind := range map[string]dep.MemberKind{"inputs": dep.Input, "secrets": dep.Secret, "outputs": dep.Output} {
			for _, field := range doc.Get(key).Entries() {
				// A workflow's required input must be passed even if it has a default.
				hasDefault := isAction(source.Path) && field.Value.Get("default") != nil
				required := strings.EqualFold(field.Value.Get("required").Text(), "true") && !hasDefault
				manifest.AddMember(facts, source, dep.Member{Kind: kind, Name: field.Key, Line: field.Line, Required: required})
			}
		}
	}
	return err
}
