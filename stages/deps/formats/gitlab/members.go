package gitlab

import (
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// ParseMembers reads the inputs of an included file or a component, and the local files that it includes.
func ParseMembers(source dep.Source, facts *dep.Facts) error {
	manifest.AddMember(facts, source, dep.Member{Kind: dep.Entry, Line: 1})
	docs, err := yamldoc.Parse(source.Text)
	if len(docs) == 0 {
		return err
	}
	header, body := docs[0].Get("spec"), docs[len(docs)-1]
	addInputs(source, facts, header.Get("inputs"), dep.Input)
	// A file for spec:include has nothing but inputs. Those who include it read them, and pass nothing.
	if len(body.Entries()) == 1 {
		addInputs(source, facts, body.Get("inputs"), dep.Output)
	}
	addLocalIncludes(source, docs, facts)
	for _, include := range header.Get("include").OneOrMany() {
		if localFile(include) == "" {
			manifest.AddMember(facts, source, dep.Member{Kind: dep.Passed, Open: true})
			facts.Unresolved(include.Line, "the inputs that spec:include takes from another project or a URL were not compared")
		}
	}
	return err
}

func addInputs(source dep.Source, facts *dep.Facts, inputs *tree.Node, kind dep.MemberKind) {
	for _, field := range inputs.Entries() {
		required := field.Value.Get("default") == nil && field.Value.Get("rules") == nil
		input := dep.Member{Kind: kind, Name: field.Key, Line: field.Line, Required: required, Type: manifest.InputType(field.Value)}
		manifest.AddMember(facts, source, input)
	}
}
