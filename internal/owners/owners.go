// Package owners says whom a repository's CODEOWNERS file gives a path to.
package owners

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/lists"
)

// Rules are those of one repository. They remember their answers, and so are for one goroutine. Nil has none.
type Rules struct {
	rules    []dep.Ownership
	matchers []git.Ignores
	known    map[string][]string
}

// Of takes the first CODEOWNERS file, as the forges do. The files are sorted by path.
func Of(files []dep.File) *Rules {
	i := slices.IndexFunc(files, func(file dep.File) bool { return len(file.Owners) > 0 })
	if i < 0 {
		return nil
	}
	return &Rules{rules: files[i].Owners, known: map[string][]string{}}
}

// File takes the last rule that fits the file or a folder above it. Each of GitLab's sections gives its own owners.
func (r *Rules) File(name string) []string {
	if r == nil {
		return nil
	}
	owners, isKnown := r.known[name]
	if !isKnown {
		owners = r.find(name)
		r.known[name] = owners
	}
	return owners
}

func (r *Rules) find(name string) []string {
	for _, rule := range r.rules[len(r.matchers):] {
		r.matchers = append(r.matchers, git.Ignores{}.With("", rule.Pattern))
	}
	var owners, decided []string
	for i, rule := range slices.Backward(r.rules) {
		if !slices.Contains(decided, rule.Section) && r.fits(i, name) {
			decided = append(decided, rule.Section)
			owners = slices.Concat(rule.Owners, owners)
		}
	}
	return lists.Distinct(owners)
}

func (r *Rules) fits(rule int, name string) bool {
	// Unlike git's, the pattern "docs/*" leaves the folders below docs alone.
	isShallow := strings.HasSuffix(r.rules[rule].Pattern, "/*")
	for above := name; above != "." && (above == name || !isShallow); above = path.Dir(above) {
		if r.matchers[rule].Match(above, above != name) {
			return true
		}
	}
	return false
}

// All lists every owner that a rule names, with repeats.
func (r *Rules) All() (all []string) {
	if r == nil {
		return nil
	}
	for _, rule := range r.rules {
		all = append(all, rule.Owners...)
	}
	return all
}
