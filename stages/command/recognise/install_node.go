package recognise

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/npmspec"
	"github.com/blastradius/blastradius/internal/shell"
)

// nodeInstallVerbs has every spelling that the manager accepts. Yarn installs when it is given no verb.
func nodeInstallVerbs(manager string) string {
	return map[string]string{
		"npm": "install add i in ins inst insta instal isnt isnta isntal isntall install-test it link ln update up upgrade udpate " +
			"ci clean-install ic install-clean isntall-clean install-ci-test cit clean-install-test sit",
		"pnpm": "install i add update up upgrade install-test it fetch ci",
		"yarn": "install add up upgrade focus",
		"bun":  "install i add a update ci",
	}[manager]
}

// node is npm, pnpm, Yarn and Bun.
func (i installer) node() {
	command := i.nodeCommand()
	i = i.from(command.dir)
	operands := shell.Parse(command.rest, command.valued).Operands
	isBareYarn := i.Name == "yarn" && command.verb == "" && !i.has("-v --version -h --help")
	switch {
	case isBareYarn || shell.OneOf(command.verb, nodeInstallVerbs(i.Name)):
		if command.verb == "focus" {
			command.members, operands = operands, nil
		}
		i.nodeInstall(command.members, operands)
	case shell.OneOf(command.verb, "dlx x") || i.Name == "npm" && command.verb == "exec":
		i.over(without(i.Args, command.verb)).npx()
	case command.verb == "create" || i.Name == "npm" && shell.OneOf(command.verb, "init innit"):
		i.borrows(ecosystem.NPMPackage, packagesIn(operands[:min(len(operands), 1)], npmInitializer))
	}
}

// nodeInstall notes the named packages once, and a whole install for each member that it reaches.
func (i installer) nodeInstall(selectors, operands []string) {
	root, isProject := i.enclosingProject()
	var members []project
	if isProject && len(selectors) > 0 {
		members = i.members(root, selectors)
	}
	if len(operands) > 0 {
		if len(members) == 1 {
			i.from(members[0].dir).adds(ecosystem.NPMPackage, packagesIn(operands, npmPackage))
		} else {
			i.adds(ecosystem.NPMPackage, packagesIn(operands, npmPackage))
		}
		i.syncFolders(ecosystem.NPMPackage, operands)
		return
	}
	i.syncs(ecosystem.NPMPackage)
	for _, member := range members {
		i.from(member.dir).syncs(ecosystem.NPMPackage)
	}
}

// npx runs its first operand, which is also the package unless options name others.
func (i installer) npx() {
	o := shell.Leading(i.Args, executeValued)
	if o.Has("--no-install --no") {
		return
	}
	words := o.Values("-p --package")
	if len(words) == 0 {
		words = firstOperand(o)
	}
	i.borrows(ecosystem.NPMPackage, packagesIn(words, npmPackage))
}

// deno names npm's packages as npm:NAME@RANGE.
func (i installer) deno() {
	var words []string
	for _, arg := range i.Args {
		if word, ok := strings.CutPrefix(arg, "npm:"); ok {
			words = append(words, word)
		}
	}
	verb := i.options("-c --config").Operand(0)
	switch {
	case !shell.OneOf(verb, "add install i"):
		i.borrows(ecosystem.NPMPackage, packagesIn(words, npmPackage))
	case len(words) > 0:
		i.adds(ecosystem.NPMPackage, packagesIn(words, npmPackage))
	case verb != "add":
		i.syncs(ecosystem.NPMPackage)
	}
}

// npmPackage is not ok for a folder, an archive or an address.
func npmPackage(word string) (dep.Reference, bool) {
	name, value := npmspec.Split(strings.TrimPrefix(word, "npm:"))
	spec := npmspec.Parse(name, value)
	ref := dep.Reference{Artifact: dep.Artifact{Type: ecosystem.NPMPackage, Name: spec.Name}, Spec: spec.Range, Origin: spec.Origin}
	isAddress := !strings.HasPrefix(name, "@") && npmspec.Parse("", name) != npmspec.Spec{Range: name}
	return ref, !spec.Local && !isAddress
}

// npmInitializer is the package that `npm create WORD` runs: create-WORD, @scope/create or @scope/create-NAME.
func npmInitializer(word string) (dep.Reference, bool) {
	ref, ok := npmPackage(word)
	switch scope, name, hasName := strings.Cut(ref.Name, "/"); {
	case hasName:
		ref.Name = scope + "/create-" + name
	case strings.HasPrefix(scope, "@"):
		ref.Name = scope + "/create"
	default:
		ref.Name = "create-" + scope
	}
	return ref, ok
}

// without drops the first occurrence of a word.
func without(args []string, word string) []string {
	at := slices.Index(args, word)
	if at < 0 {
		return args
	}
	return slices.Concat(args[:at], args[at+1:])
}
