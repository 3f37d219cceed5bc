package recognise

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/shell"
)

func (i installer) cargo() {
	const valued = "-C -Z --config --color --manifest-path -F --features -p --package --rename --path --git --branch --tag --rev " +
		"--version --vers --precise --registry --index --target --target-dir --root --bin --example --profile -j --jobs"
	isToolchain := func(arg string) bool { return strings.HasPrefix(arg, "+") }
	o := shell.Parse(slices.DeleteFunc(slices.Clone(i.Args), isToolchain), valued)
	i = i.from(o.Value("-C")).from(filepath.Dir(o.Value("--manifest-path")))
	switch verb := o.Operand(0); {
	case o.Has("--git"):
	case o.Has("--path"):
		i.from(o.Value("--path")).syncs(ecosystem.CargoCrate)
	case shell.OneOf(verb, "add install binstall"):
		i.adds(ecosystem.CargoCrate, crates(o.From(1), o.Value("--version --vers"), o))
	case verb == "update" && o.Has("--precise"):
		i.adds(ecosystem.CargoCrate, crates(append(o.Values("-p --package"), o.From(1)...), "="+o.Value("--precise"), o))
	case shell.OneOf(verb, "fetch vendor"):
		i.syncs(ecosystem.CargoCrate)
	}
}

// crates reads NAME@VERSION, unless an option gives the version.
func crates(words []string, version string, o shell.Options) []dep.Reference {
	return packagesIn(words, func(word string) (dep.Reference, bool) {
		ref := dep.Reference{Artifact: dep.Artifact{Type: ecosystem.CargoCrate}}
		ref.Name, ref.Spec, _ = strings.Cut(word, "@")
		if version != "" {
			ref.Spec = version
		}
		if o.Has("--registry --index") && o.Value("--registry") != "crates-io" {
			ref.Origin = dep.PrivateRegistry
		}
		return ref, !strings.ContainsAny(ref.Name, "/.:")
	})
}
