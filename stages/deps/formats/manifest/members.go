package manifest

import (
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
)

// KeysOf gives a mention of one kind for each key of a map.
func KeysOf(node *tree.Node, kind dep.MemberKind) []dep.Mention {
	var keys []dep.Mention
	for _, field := range node.Entries() {
		keys = append(keys, dep.Mention{Kind: kind, Name: field.Key, Line: field.Line})
	}
	return keys
}

// AddMember records a member that the source file offers or asks for.
func AddMember(facts *dep.Facts, source dep.Source, member dep.Member) {
	member.File = source.Path
	facts.Members = append(facts.Members, member)
}
