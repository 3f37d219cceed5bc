package recognise

import (
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/shell"
)

func (i installer) swift() {
	o := shell.Parse(i.Args, "--package-path --exact --from --up-to-next-minor-from --to --branch --revision --type")
	if o.Operand(0) != "package" {
		return
	}
	i = i.from(o.Value("--package-path"))
	switch verb := o.Operand(1); {
	case verb == "add-dependency":
		host, repository, isRemote := git.SplitRemote(o.Operand(2))
		if isRemote {
			version := o.Value("--exact --from --up-to-next-minor-from")
			i.adds(ecosystem.SwiftPackage, named(ecosystem.SwiftPackage, []string{host + "/" + repository}, "", version))
		}
	case shell.OneOf(verb, "resolve update"):
		i.syncs(ecosystem.SwiftPackage)
	}
}
