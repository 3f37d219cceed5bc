package recognise

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// pathspec selects paths, which are relative to the top of the checkout.
type pathspec struct{ include, exclude []func(string) bool }

// pathspec takes an unknown word for all paths, if the caller destroys them, and else for none.
func (g gitCall) pathspec(words []string, destroys bool) (spec pathspec) {
	for _, word := range words {
		magic, name := "", word
		if rest, ok := strings.CutPrefix(word, ":("); ok {
			magic, name, _ = strings.Cut(rest, ")")
		} else if rest, ok := strings.CutPrefix(word, ":"); ok {
			name = strings.TrimLeft(rest, "/!^")
			magic = strings.NewReplacer("/", "top", "!", "exclude", "^", "exclude").Replace(rest[:len(rest)-len(name)])
		}
		if !strings.Contains(magic, "top") {
			name = g.fromTop(name)
		}
		matches := pathMatcher(name)
		if !world.Known(word) {
			g.Step.Guessed, matches = true, func(string) bool { return destroys }
		}
		if strings.Contains(magic, "exclude") {
			spec.exclude = append(spec.exclude, matches)
		} else {
			spec.include = append(spec.include, matches)
		}
	}
	return spec
}

func (g gitCall) fromTop(name string) string {
	if !filepath.IsAbs(name) {
		name = filepath.Join(g.Follow(g.Dir).Path(), name)
	} else if folder := g.Follow(filepath.Dir(name)); folder != nil {
		name = filepath.Join(folder.Path(), filepath.Base(name))
	}
	relative, _ := filepath.Rel(g.t.Dir, name) // Both are absolute.
	return filepath.ToSlash(relative)
}

func pathMatcher(name string) func(string) bool {
	matches := shell.Matcher(name)
	return func(path string) bool {
		return name == "." || name == "" || path == name || strings.HasPrefix(path, name+"/") || matches(path)
	}
}

func (p pathspec) matches(path string) bool {
	fits := func(matches func(string) bool) bool { return matches(path) }
	return (len(p.include) == 0 || slices.ContainsFunc(p.include, fits)) && !slices.ContainsFunc(p.exclude, fits)
}

// among picks out paths, and says whether every word found one, as git requires.
func (p pathspec) among(paths []string) (chosen []string, all bool) {
	all = !slices.ContainsFunc(p.include, func(matches func(string) bool) bool { return !slices.ContainsFunc(paths, matches) })
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !p.matches(path) }), all
}

func (g gitCall) fromHere(paths []string) []string {
	for i, path := range paths {
		paths[i], _ = filepath.Rel(g.fromTop("."), path) // Both are relative to the top.
	}
	return paths
}
