package recognise

import (
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/shell"
)

func (i installer) composer() {
	o := shell.Parse(i.Args, "-d --working-dir --prefer-install --repository -s --stability")
	i = i.from(o.Value("-d --working-dir"))
	words := o.Operands
	isGlobal := o.Operand(0) == "global"
	if isGlobal {
		words = words[1:]
	}
	if len(words) == 0 {
		return
	}
	packages := composerPackages(words[1:])
	switch verb := words[0]; {
	case verb == "create-project" && len(words) > 1:
		i.borrows(ecosystem.ComposerPackage, named(ecosystem.ComposerPackage, words[1:2], ":=", o.Operand(3)))
	case shell.OneOf(verb, "require req r") && isGlobal:
		i.borrows(ecosystem.ComposerPackage, packages)
	case shell.OneOf(verb, "require req r"):
		i.adds(ecosystem.ComposerPackage, packages)
	case shell.OneOf(verb, "install i update u upgrade") && !isGlobal:
		i.syncs(ecosystem.ComposerPackage)
	}
}

// composerPackages also reads a version that follows its package as a word of its own.
func composerPackages(words []string) []dep.Reference {
	var packages []dep.Reference
	for at, word := range words {
		version := ""
		if at+1 < len(words) && !strings.Contains(words[at+1], "/") && !strings.ContainsAny(word, ":= ") {
			version = words[at+1]
		}
		packages = append(packages, named(ecosystem.ComposerPackage, []string{word}, ":= ", version)...)
	}
	return packages
}
