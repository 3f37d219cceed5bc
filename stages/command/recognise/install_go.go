package recognise

import (
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/shell"
)

func (i installer) goTool() {
	const valued = "-C -o -p -tags -ldflags -gcflags -asmflags -mod -modfile -overlay -buildmode -exec -toolexec -pgo"
	operands, dir := goOperands(i.Args, valued)
	if len(operands) == 0 {
		return
	}
	i = i.from(dir)
	verb, words := operands[0], operands[1:]
	if verb == "run" {
		words = words[:min(len(words), 1)] // What follows is the program's own arguments.
	}
	packages := packagesIn(words, goPackage)
	switch {
	case verb == "get" && len(packages) > 0:
		i.adds(ecosystem.GoModule, packages)
		i.borrows(ecosystem.GoModule, enclosingModules(packages))
	case shell.OneOf(verb, "install run") && len(packages) > 0:
		i.borrows(ecosystem.GoModule, append(packages, enclosingModules(packages)...))
	case shell.OneOf(verb, "get install") || verb == "mod" && hasAny(words, "download tidy vendor"):
		i.syncs(ecosystem.GoModule)
	}
}

// goOperands reads flags as Go's own package does: with one dash or two, and never in a cluster.
func goOperands(args []string, valued string) (operands []string, dir string) {
	for n := 0; n < len(args); n++ {
		if !strings.HasPrefix(args[n], "-") {
			operands = append(operands, args[n])
			continue
		}
		name, value, attached := strings.Cut("-"+strings.TrimLeft(args[n], "-"), "=")
		if !attached && shell.OneOf(name, valued) && n+1 < len(args) {
			n++
			value = args[n]
		}
		if name == "-C" {
			dir = value
		}
	}
	return operands, dir
}

// goPackage is ok for an import path that starts with a host.
func goPackage(word string) (dep.Reference, bool) {
	name, version, _ := strings.Cut(word, "@")
	name = strings.TrimSuffix(name, "/...")
	host, _, hasPath := strings.Cut(name, "/")
	ref := dep.Reference{Artifact: dep.Artifact{Type: ecosystem.GoModule, Name: name}, Spec: version}
	return ref, hasPath && strings.Index(host, ".") > 0 && !strings.HasSuffix(name, ".go") && version != "none"
}

// enclosingModules lists the shorter paths, since only the network could tell which of them is a package's module.
func enclosingModules(packages []dep.Reference) []dep.Reference {
	var modules []dep.Reference
	for _, ref := range packages {
		for strings.Count(ref.Name, "/") > 1 {
			ref.Name = path.Dir(ref.Name)
			modules = append(modules, ref)
		}
	}
	return modules
}
