package recognise

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/shell"
)

func (i installer) dotnet() {
	o := shell.Parse(i.Args, "-v --version -f --framework -s --source --project --package-directory --tool-path --add-source --configfile "+
		"-c --configuration -r --runtime -o --output -a --arch --os --filter -l --logger --verbosity")
	version := o.Value("-v --version")
	verbs := o.Operand(0) + " " + o.Operand(1)
	switch at := slices.Index(o.Operands, "package"); {
	case verbs == "package add":
		i.inProject(o.Value("--project")).adds(ecosystem.NuGetPackage, named(ecosystem.NuGetPackage, o.From(2), "@", version))
	case o.Operand(0) == "add" && at == 2:
		i.inProject(o.Operand(1)).adds(ecosystem.NuGetPackage, named(ecosystem.NuGetPackage, o.From(at+1), "@", version))
	case verbs == "add package":
		i.adds(ecosystem.NuGetPackage, named(ecosystem.NuGetPackage, o.From(2), "@", version))
	case verbs == "tool install" || verbs == "tool update" || verbs == "tool exec" || verbs == "new install":
		i.borrows(ecosystem.NuGetPackage, named(ecosystem.NuGetPackage, o.From(2), "@", version))
	case o.Operand(0) == "restore":
		i.inProject(o.Operand(1)).syncs(ecosystem.NuGetPackage)
	case shell.OneOf(o.Operand(0), "build test publish pack run") && !o.Has("--no-restore --no-build -h --help"):
		project := o.Value("--project")
		if o.Operand(0) != "run" && !strings.Contains(o.Operand(1), "=") {
			project = cmp.Or(project, o.Operand(1))
		}
		i.inProject(project).syncs(ecosystem.NuGetPackage)
	}
}

// inProject works in the folder of a project, which may be named by its file.
func (i installer) inProject(project string) installer {
	if strings.HasSuffix(project, "proj") || strings.Contains(filepath.Ext(project), "sln") {
		project = filepath.Dir(project)
	}
	return i.from(project)
}

// nuget has options with one hyphen and a whole word.
func (i installer) nuget() {
	var version string
	if at := slices.IndexFunc(i.Args, func(arg string) bool { return strings.EqualFold(arg, "-Version") }); at >= 0 && at+1 < len(i.Args) {
		version = i.Args[at+1]
	}
	switch {
	case len(i.Args) > 1 && i.Args[0] == "install" && !strings.HasSuffix(i.Args[1], ".config") && !strings.HasPrefix(i.Args[1], "-"):
		i.borrows(ecosystem.NuGetPackage, named(ecosystem.NuGetPackage, i.Args[1:2], "@", version))
	case len(i.Args) > 0 && shell.OneOf(i.Args[0], "install restore"):
		i.syncs(ecosystem.NuGetPackage)
	}
}
