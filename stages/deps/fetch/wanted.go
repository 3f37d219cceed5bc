package fetch

import (
	"iter"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
)

// wanted is the packages of one type.
type wanted struct {
	kind     ecosystem.Type
	packages []pkg
}

type pkg struct {
	// name is canonical.
	name string
	// spellings are what OSV is asked; none for a name that must not be sent.
	spellings []string
	// onDisk says that it is only ever met in a folder, so that most likely it is no dependency, and no gap.
	onDisk bool
	// claimedElsewhere says that it is used from the usual registry, and kept back for ClaimedElsewhere.
	claimedElsewhere bool
	// namedIndex says that a Python or Cargo manifest takes it from a named index, which often serves public packages.
	namedIndex bool
}

func isKeptBack(p *pkg) bool { return len(p.spellings) == 0 }

// gather groups the references by type and name, in the order in which they come, leaving out the types that OSV lacks.
func gather(refs iter.Seq[dep.Reference], privacy func(dep.Reference) Privacy) []wanted {
	var all []wanted
	places := map[ecosystem.Type]map[string]int{}
	for ref := range refs {
		name := ref.Canonical().Name
		if ref.Type.OSV() == "" || name == "" {
			continue
		}
		i := slices.IndexFunc(all, func(w wanted) bool { return w.kind == ref.Type })
		if i < 0 {
			i = len(all)
			all = append(all, wanted{kind: ref.Type})
			places[ref.Type] = map[string]int{}
		}
		place, seen := places[ref.Type][name]
		if !seen {
			place = len(all[i].packages)
			all[i].packages = append(all[i].packages, pkg{name: name, onDisk: true})
			places[ref.Type][name] = place
		}
		all[i].packages[place].note(ref, privacy)
	}
	return all
}

func (p *pkg) note(ref dep.Reference, privacy func(dep.Reference) Privacy) {
	if ref.Origin != dep.Folder {
		p.onDisk = false
	}
	switch {
	case ref.Origin == dep.PrivateRegistry && ref.Type != ecosystem.NPMPackage:
		p.namedIndex = true
	case !advisory.Describes(ref):
	case privacy == nil || privacy(ref) == Public:
		p.askAs(ref)
	case privacy(ref) == ClaimedElsewhere:
		p.claimedElsewhere = true
	}
}

// askAs allows for OSV's API, which minds the case of a name. An action's name may also go on into a path.
func (p *pkg) askAs(ref dep.Reference) {
	p.spell(p.name)
	if strings.EqualFold(ref.Name, p.name) {
		p.spell(ref.Name)
	}
	if ref.Type == ecosystem.GitHubAction && ref.Subpath != "" {
		p.spell(ref.Name + "/" + ref.Subpath)
		p.spell(strings.ToLower(ref.Name + "/" + ref.Subpath))
	}
}

func (p *pkg) spell(spelling string) {
	if !slices.Contains(p.spellings, spelling) {
		p.spellings = append(p.spellings, spelling)
	}
}

func (w wanted) only(keep func(*pkg) bool) wanted {
	kept := wanted{kind: w.kind}
	for i := range w.packages {
		if keep(&w.packages[i]) {
			kept.packages = append(kept.packages, w.packages[i])
		}
	}
	return kept
}

// names are sorted, so that their rows are visited in the order of the table.
func (w wanted) names() []string {
	names := make([]string, len(w.packages))
	for i, p := range w.packages {
		names[i] = p.name
	}
	slices.Sort(names)
	return names
}

func (w wanted) spellings() []string {
	spellings := make([]string, 0, len(w.packages))
	for _, p := range w.packages {
		spellings = append(spellings, p.spellings...)
	}
	return spellings
}
