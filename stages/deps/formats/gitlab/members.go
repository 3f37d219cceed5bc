package gitlab

import (
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/yamldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

func ParseMembers(source dep.Source, facts *dep.Facts) error {
	manifest.AddMember(facts, source, dep.Member{Kind: dep.Entry, Line: 1})
	docs, err := yamldoc.Parse(source.Text)
	for _, header := range docs[:min(len(docs), 1)] {
		for _, field := range header.Get("spec", "inputs").Entries() {
			required := field.Value.Get("default") == nil && field.Value.Get("rules") == nil
			manifest.AddMember(facts, source, dep.Member{Kind: dep.Input, Name: field.Key, Line: field.Line, Required: required})
		}
	}
	return err
}
