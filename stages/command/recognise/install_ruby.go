package recognise

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/shell"
)

func (i installer) gem() {
	o := shell.Parse(i.Args, "-v --version -s --source -i --install-dir -n --bindir --platform")
	words := slices.DeleteFunc(slices.Clone(o.From(1)), func(word string) bool { return strings.HasSuffix(word, ".gem") })
	if shell.OneOf(o.Operand(0), "install i update exec") {
		i.borrows(ecosystem.RubyGem, named(ecosystem.RubyGem, words, ":", o.Value("-v --version")))
	}
}

func (i installer) bundle() {
	// A first word such as _2.4.0_ picks the version of Bundler.
	args := slices.DeleteFunc(slices.Clone(i.Args), func(arg string) bool { return strings.HasPrefix(arg, "_") && strings.HasSuffix(arg, "_") })
	o := shell.Parse(args, "-v --version -g --group -s --source -r --require --gemfile --git --github --branch --ref -p --path -j --jobs --retry --without --with")
	i = i.from(filepath.Dir(o.Value("--gemfile")))
	switch verb := o.Operand(0); {
	case verb == "add" && !o.Has("--git --github -p --path"):
		i.adds(ecosystem.RubyGem, named(ecosystem.RubyGem, o.From(1), ":", o.Value("-v --version")))
	case shell.OneOf(verb, "install update") || verb == "" && !o.Has("-v --version -h --help"):
		i.syncs(ecosystem.RubyGem)
	}
}
