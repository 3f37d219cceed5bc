package dep

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/ecosystem"
)

// Remove takes artifacts out of the facts, and leaves no trace of their names. A locked package
// stays as a nameless node, so that the packages which it needs are still reached through it.
func (f *Facts) Remove(unwanted func(Artifact) bool) {
	f.References = slices.DeleteFunc(f.References, func(r Reference) bool {
		if !unwanted(r.Artifact) {
			return false
		}
		f.Gaps = slices.DeleteFunc(f.Gaps, func(gap Gap) bool { return gap.Line == r.Span.Line && strings.Contains(gap.Reason, r.Name) })
		return true
	})
	for i, ref := range f.References {
		if ref.Alias != "" && unwanted(Artifact{Type: ref.Type, Name: ref.Alias}) {
			f.References[i].Alias = ""
		}
	}
	f.Implied = slices.DeleteFunc(f.Implied, func(r Reference) bool { return unwanted(r.Artifact) })
	f.removeOverrides(unwanted)
	f.POM = f.POM.without(unwanted)
	f.Reads = slices.DeleteFunc(f.Reads, func(read Mention) bool {
		section, _, _ := strings.Cut(read.Name, ".")
		return read.Kind == Input && unwanted(Artifact{Type: ecosystem.HelmChart, Name: section})
	})
	f.Calls = slices.DeleteFunc(f.Calls, func(c Call) bool { return unwanted(c.Artifact) })
	f.Publishes = slices.DeleteFunc(f.Publishes, func(p Publication) bool { return unwanted(p.Artifact) })
	f.Declares = slices.DeleteFunc(f.Declares, func(d Declaration) bool { return unwanted(d.Artifact) })
	if f.Settings != nil {
		f.Settings.remove(unwanted)
	}
	if f.Project != nil {
		f.Project.remove(named(f.Project.Type, unwanted))
	}
	if f.Lock != nil {
		f.Lock.remove(named(f.Lock.Type, unwanted))
	}
}

// named turns a test of artifacts into one of names, which no empty name passes.
func named(t ecosystem.Type, test func(Artifact) bool) func(string) bool {
	return func(name string) bool { return name != "" && test(Artifact{Type: t, Name: name}) }
}

func (p *Project) remove(unwanted func(string) bool) {
	p.DevInherits = slices.DeleteFunc(p.DevInherits, unwanted)
	if unwanted(p.Name) {
		p.Name, p.Version = "", ""
	}
}

func (l *Lock) remove(unwanted func(string) bool) {
	for i := range l.Packages {
		if locked := &l.Packages[i]; unwanted(locked.Name) {
			locked.Name, locked.Version, locked.Details = "", "", nil
		}
	}
	for i := range l.Importers {
		importer := &l.Importers[i]
		l.blank(importer.Needs, unwanted)
		if unwanted(importer.Name) {
			importer.Name = ""
		}
	}
	l.blank(l.Offers, unwanted)
}

// blank keeps the needs themselves, which say what is direct. A spec goes too: an address holds the name.
func (l *Lock) blank(needs []Need, unwanted func(string) bool) {
	for i, need := range needs {
		if unwanted(need.Name) || need.Package != Local && l.Packages[need.Package].Name == "" {
			needs[i].Name, needs[i].Spec = "", ""
		}
	}
}
