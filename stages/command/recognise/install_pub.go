package recognise

import (
	"strings"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/shell"
)

func (i installer) pub() {
	o := shell.Parse(i.Args, "-C --directory -s --source --hosted-url --git-url --git-ref --git-path --path --sdk")
	if o.Operand(0) != "pub" || o.Has("--git-url --path --sdk -s --source") {
		return
	}
	i = i.from(o.Value("-C --directory"))
	switch verb := o.Operand(1); {
	case verb == "add":
		var words []string
		for _, word := range o.From(2) {
			if !strings.Contains(word, "{") {
				words = append(words, strings.TrimPrefix(strings.TrimPrefix(word, "dev:"), "override:"))
			}
		}
		i.adds(ecosystem.PubPackage, named(ecosystem.PubPackage, words, ":@", ""))
	case verb == "global" && o.Operand(2) == "activate":
		i.borrows(ecosystem.PubPackage, named(ecosystem.PubPackage, []string{o.Operand(3)}, ":", o.Operand(4)))
	case shell.OneOf(verb, "get upgrade downgrade"):
		i.syncs(ecosystem.PubPackage)
	}
}
