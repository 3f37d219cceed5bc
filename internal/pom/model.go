package pom

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
)

// maxLineage bounds a chain of parents, and one of imported BOMs.
const maxLineage = 40

// Finder gives the POMs that a project refers to.
type Finder interface {
	// Parent and Find give nil for a POM that cannot be had.
	Parent(child *dep.POM) *dep.POM
	Find(dep.Coordinates) *dep.POM
	// Versions lists the releases of a package; none when they are not known.
	Versions(dep.Coordinates) []string
}

// Model is a project with its parents and profiles merged, its properties substituted and its BOMs imported, in that order.
type Model struct {
	dep.Coordinates
	// Dependencies have what dependencyManagement gives them. A property that is not known stays as ${name}.
	Dependencies []dep.POMDependency
	// Imports are the BOMs that the project or its parents name.
	Imports []dep.POMDependency
	// Missing are the parents and BOMs that could not be had.
	Missing []dep.Coordinates
	Deploys dep.Audience
	// Path is as in dep.POM.
	Path string

	movedTo dep.Coordinates
	managed map[key]dep.POMDependency
}

// key is what makes two entries the same dependency.
type key struct{ group, artifact, kind, classifier string }

func keyOf(d dep.POMDependency) key {
	return key{d.Group, d.Artifact, cmp.Or(d.Type, "jar"), d.Classifier}
}

// Builder makes models, and remembers those of the libraries and BOMs. It is not safe for concurrent use.
type Builder struct {
	Finder Finder
	// Defined are the properties that the command line gives to the repository's own projects.
	Defined map[string]string
	models  map[dep.Coordinates]*Model
	depth   int
}

// modelAt gives nil for a POM that cannot be had, and for a BOM that imports itself.
func (b *Builder) modelAt(at dep.Coordinates) *Model {
	if model, known := b.models[at]; known || b.depth > maxLineage {
		return model
	}
	if b.models == nil {
		b.models = map[dep.Coordinates]*Model{}
	}
	b.models[at] = nil
	if found := b.Finder.Find(at); found != nil {
		b.depth++
		b.models[at] = b.Model(found)
		b.depth--
	}
	return b.models[at]
}

// Model builds a project's effective model.
func (b *Builder) Model(p *dep.POM) *Model {
	lineage, missing := b.lineage(p)
	values := b.properties(lineage)
	model := &Model{
		Coordinates: values.coordinates(p.Coordinates), Missing: missing, Path: p.Path,
		movedTo: values.coordinates(p.MovedTo), managed: map[key]dep.POMDependency{},
	}
	for _, ancestor := range lineage {
		model.Deploys = cmp.Or(model.Deploys, ancestor.Deploys)
	}
	for _, entry := range inherit(lineage, values, func(s dep.POMSection) []dep.POMDependency { return s.Managed }) {
		if entry.Scope == "import" {
			model.Imports = append(model.Imports, entry)
		} else {
			model.managed[keyOf(entry)] = entry
		}
	}
	for _, bom := range model.Imports {
		model.importBOM(bom.Coordinates, b.modelAt(bom.Coordinates))
	}
	for _, d := range inherit(lineage, values, func(s dep.POMSection) []dep.POMDependency { return s.Dependencies }) {
		managed := model.managed[keyOf(d)]
		d.Version, d.Scope = cmp.Or(d.Version, managed.Version), cmp.Or(d.Scope, managed.Scope, "compile")
		if len(d.Exclusions) == 0 {
			d.Exclusions = managed.Exclusions
		}
		model.Dependencies = append(model.Dependencies, d)
	}
	return model
}

// Coordinates gives a project's own, with their properties substituted.
func (b *Builder) Coordinates(p *dep.POM) dep.Coordinates {
	if !strings.Contains(p.String(), "${") {
		return p.Coordinates
	}
	lineage, _ := b.lineage(p)
	return b.properties(lineage).coordinates(p.Coordinates)
}

// lineage lists a POM and its parents, nearest first.
func (b *Builder) lineage(p *dep.POM) (lineage []*dep.POM, missing []dep.Coordinates) {
	lineage = []*dep.POM{p}
	for p.Parent.Artifact != "" {
		parent := b.Finder.Parent(p)
		if parent == nil || len(lineage) > maxLineage {
			return lineage, []dep.Coordinates{p.Parent.Coordinates}
		}
		lineage, p = append(lineage, parent), parent
	}
	return lineage, nil
}

func (b *Builder) properties(lineage []*dep.POM) properties {
	values := properties{}
	for _, ancestor := range slices.Backward(lineage) {
		for _, section := range ancestor.Sections {
			if section.Active {
				maps.Copy(values, section.Properties)
			}
		}
	}
	own := lineage[0]
	if own.Path != "" {
		maps.Copy(values, b.Defined)
	}
	values.addProject("", own.Coordinates)
	values.addProject("parent.", own.Parent.Coordinates)
	return values
}

// inherit lists a project's own entries, and then those of its parents that it does not replace.
// Within one POM a later entry replaces an earlier one, in its place.
func inherit(lineage []*dep.POM, values properties, list func(dep.POMSection) []dep.POMDependency) []dep.POMDependency {
	var merged []dep.POMDependency
	position := map[key]int{}
	for _, ancestor := range lineage {
		nearer := len(merged)
		for _, section := range ancestor.Sections {
			if !section.Active {
				continue
			}
			for _, entry := range list(section) {
				entry = values.dependency(entry)
				if at, seen := position[keyOf(entry)]; !seen {
					position[keyOf(entry)] = len(merged)
					merged = append(merged, entry)
				} else if at >= nearer {
					merged[at] = entry
				}
			}
		}
	}
	return merged
}

func (m *Model) importBOM(at dep.Coordinates, bom *Model) {
	if bom == nil {
		m.Missing = append(m.Missing, at)
		return
	}
	for _, missing := range bom.Missing {
		if !slices.Contains(m.Missing, missing) {
			m.Missing = append(m.Missing, missing)
		}
	}
	for id, entry := range bom.managed {
		if _, decided := m.managed[id]; !decided {
			m.managed[id] = entry
		}
	}
}
