package recognise

import (
	"strings"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/shell"
)

func (i installer) mix() {
	o := shell.Parse(i.Args, "--only --organization --repo --sha512")
	switch task := o.Operand(0); {
	case shell.OneOf(task, "archive.install escript.install") && o.Operand(1) == "hex":
		i.borrows(ecosystem.HexPackage, named(ecosystem.HexPackage, []string{o.Operand(2)}, "@", o.Operand(3)))
	case task == "igniter.install":
		i.adds(ecosystem.HexPackage, named(ecosystem.HexPackage, o.From(1), "@", ""))
	case shell.OneOf(task, "deps.get deps.update") || task == "do" && strings.Contains(strings.Join(o.Operands, " "), "deps.get"):
		i.syncs(ecosystem.HexPackage)
	}
}
