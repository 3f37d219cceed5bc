package swift

import (
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/version"
	"github.com/blastradius/blastradius/stages/deps/formats/script"
)

// parsePackage reads each call of .package. See https://developer.apple.com/documentation/packagedescription/package/dependency.
func parsePackage(source dep.Source, facts *dep.Facts) error {
	code := script.Lex(source.Text, script.Syntax{Comment: "//", Block: [2]string{"/*", "*/"}, Quotes: `"`, Expression: `\(`})
	for i := range code {
		if !code.From(i).StartsWith(".", "package", "(") && !code.From(i).StartsWith(".", "Package", "(") {
			continue
		}
		inside, _ := code.From(i + 2).Inside()
		arguments := inside.Arguments()
		options := script.Options(arguments)
		if options["path"] != nil || len(arguments) == 0 {
			continue
		}
		address := options["url"]
		if len(address) != 1 || address[0].Kind != script.String {
			facts.UnreadableUnlessLocked(code[i].Line, "a package's address is computed, and no lockfile has it: run `swift package resolve`")
			continue
		}
		isAboutVersion := func(argument script.Code) bool { return !argument.At(0).Is("name", "url", "traits") }
		addPackage(facts, address[0].Token, arguments[max(slices.IndexFunc(arguments, isAboutVersion), 0)])
	}
	return code.CheckBrackets()
}

func addPackage(facts *dep.Facts, address tree.Token, wanted script.Code) {
	name, origin, isRemote := nameOf(address.Text)
	if !isRemote {
		return
	}
	ref := dep.Reference{Artifact: dep.Artifact{Type: ecosystem.SwiftPackage, Name: name}, Origin: origin}
	spec, isRef, ok := requirement(wanted)
	if !ok {
		facts.UnreadableUnlessLocked(address.Line, "the version of a package is computed, and no lockfile has it: run `swift package resolve`")
		spec.Text = dep.UnknownVersion
	}
	if isRef {
		ref.Origin = dep.Git
	}
	ref.Spec = spec.Text
	facts.Add(address, spec, ref)
}

// requirement writes a range as comparisons. An exact version, a branch or a commit stays as it is written.
func requirement(code script.Code) (spec tree.Token, isRef, ok bool) {
	literals := slices.DeleteFunc(slices.Clone(code), func(lexeme script.Lexeme) bool { return lexeme.Kind != script.String })
	if len(literals) == 0 {
		return tree.Token{}, false, false
	}
	from := literals[0].Token
	has := func(words ...string) bool {
		return slices.ContainsFunc(code, func(lexeme script.Lexeme) bool { return lexeme.Is(words...) })
	}
	computed := func(text string) tree.Token { return tree.Token{Text: text, Line: from.Line} }
	switch {
	case has("branch", "revision"):
		return from, true, true
	case has("exact"):
		return from, false, true
	case has("upToNextMinor"):
		return computed("~> " + from.Text), false, true
	case has("from"):
		return computed(">=" + from.Text + " <" + version.NextMajor([]string{from.Text})), false, true
	case len(literals) == 2 && has("<"):
		return computed(">=" + from.Text + " <" + literals[1].Text), false, true
	case len(literals) == 2:
		return computed(">=" + from.Text + " <=" + literals[1].Text), false, true
	default:
		return tree.Token{}, false, false
	}
}
