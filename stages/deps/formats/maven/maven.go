// Package maven reads pom.xml. Maven has no lockfile, so the reader resolves the graph, and records it as the POM's own lock.
package maven

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/internal/pom"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// maxProfiles bounds the inactive profiles of one POM that are resolved, since each is a whole resolution.
const maxProfiles = 50

// Formats lists the one format.
func Formats() []dep.Format {
	format := manifest.Format("pom.xml", 4, ecosystem.MavenPackage, parse)
	isPOM := format.Match
	format.Match = func(file string) bool { return isPOM(file) && !isTemplateOrCopy(file) }
	return []dep.Format{format}
}

// isTemplateOrCopy knows an archetype's template, and the copy that a build puts beside its classes.
func isTemplateOrCopy(file string) bool {
	return strings.Contains(file, "archetype-resources/") || strings.Contains(file, "META-INF/maven/")
}

// reader turns one POM into facts.
type reader struct {
	*finder
	facts   *dep.Facts
	written *dep.POM
	lock    *lockfile.Builder
	direct  []dep.Need
	// unknown are the dependencies whose name or version could not be worked out.
	unknown []dep.POMDependency
	seen    map[*dep.POMPlace]bool
}

func parse(source dep.Source, facts *dep.Facts) error {
	written, err := pom.Parse(source.Text, source.Path)
	if err != nil {
		return err
	}
	r := reader{
		finder: newFinder(source, written), facts: facts, written: written,
		lock: lockfile.NewBuilder(ecosystem.MavenPackage), seen: map[*dep.POMPlace]bool{},
	}
	model := r.builder.Model(written)
	r.declare(model)
	r.addParent()
	r.addModel(model)
	r.addInactiveProfiles()
	r.finishLock()
	r.reportUnknown(model)
	if manifest.Mentions(source.Text, "<plugin>", "<extension>") {
		manifest.ReportBuildPlugins(facts)
	}
	return nil
}

func (r *reader) declare(model *pom.Model) {
	own := model.Package()
	if !model.HasName() {
		own.Name = ""
	}
	isPrivate := model.Deploys == dep.Organisation
	manifest.DeclareProject(r.facts, own, model.Version, isPrivate)
	if isPrivate && own.Name != "" {
		// It is published, though only within the organisation.
		r.facts.Publishes = []dep.Publication{{Artifact: own, Line: 1, Folder: path.Dir(r.source.Path), Version: model.Version}}
	}
	if len(modulesOf(r.written)) > 0 {
		r.facts.Project.Members = []string{"**"}
	}
	r.facts.POM = pom.ForStorage(r.written)
}

func (r *reader) addParent() {
	if r.written.Parent.Artifact == "" {
		return
	}
	if parent := r.Parent(r.written); parent == nil || parent.Path == "" {
		r.addReference(r.written.Parent)
	}
}

func (r *reader) addModel(model *pom.Model) {
	for _, d := range slices.Concat(model.Imports, model.Dependencies) {
		if d.Written != nil && r.seen[d.Written] || r.isOwn(d.Coordinates) {
			continue
		}
		r.seen[d.Written] = true
		if r.isWrittenHere(d) {
			r.addReference(d)
		}
		if (!d.HasName() || !isKnown(d.Version)) && (d.Scope != "import" || r.isWrittenHere(d)) {
			r.unknown = append(r.unknown, d)
		}
	}
	r.addGraph(r.builder.Resolve(model))
}

// addInactiveProfiles examines each profile that adds dependencies as if it were chosen, since any build may choose it.
func (r *reader) addInactiveProfiles() {
	examined := 0
	for i, section := range r.written.Sections {
		if section.Active || len(section.Dependencies) == 0 {
			continue
		}
		examined++
		if examined > maxProfiles {
			r.facts.Unreadable(r.lineOf(section.Dependencies[0]), "only the first %d profiles with dependencies are examined", maxProfiles)
			return
		}
		chosen := *r.written
		chosen.Sections = slices.Clone(chosen.Sections)
		chosen.Sections[i].Active = true
		model := r.builder.Model(&chosen)
		model.Dependencies = slices.DeleteFunc(model.Dependencies, func(d dep.POMDependency) bool { return d.Written == nil || r.seen[d.Written] })
		r.addModel(model)
	}
}

func (r *reader) isWrittenHere(d dep.POMDependency) bool {
	return d.Written != nil && d.Written.Path == r.source.Path
}

// lineOf points at the parent for what is inherited.
func (r *reader) lineOf(d dep.POMDependency) int {
	if !r.isWrittenHere(d) {
		d = r.written.Parent
	}
	if d.Written == nil {
		return 1
	}
	return d.Written.Artifact.Line
}

func isKnown(version string) bool { return version != "" && !strings.Contains(version, "${") }

func (r *reader) addReference(d dep.POMDependency) {
	if !d.HasName() {
		return
	}
	ref := dep.Reference{Artifact: d.Package(), Spec: cmp.Or(d.Version, dep.UnknownVersion), Scope: lockfile.ScopeOf(d.Scope == "test")}
	r.facts.Add(d.Written.Artifact, d.Written.Version, ref)
}

// reportUnknown gives one gap for all the versions, since one missing parent is the cause of many.
func (r *reader) reportUnknown(model *pom.Model) {
	if r.failure != nil {
		r.facts.Unreadable(0, "a POM that it needs cannot be read: %v", r.failure)
	}
	r.unknown = slices.DeleteFunc(r.unknown, func(d dep.POMDependency) bool { return r.isExcluded(d.Coordinates) })
	if len(r.unknown) == 0 {
		return
	}
	first := r.unknown[0]
	subject := report.NameAndOthers(first.Name(), len(r.unknown)-1)
	switch {
	case len(model.Missing) > 0 && r.isExcluded(model.Missing[0]):
		r.facts.Unreadable(r.lineOf(first), "the version of %s is not known without a POM that you have excluded from downloads", subject)
	case len(model.Missing) > 0:
		r.facts.Unreadable(r.lineOf(first), "the version of %s is not known without the POM of %s: pass --download, or build the project once",
			subject, report.NameAndOthers(model.Missing[0].String(), len(model.Missing)-1))
	case first.HasName() && first.Version == "":
		r.facts.Unreadable(r.lineOf(first), "no POM gives a version for %s", subject)
	default:
		r.facts.Unreadable(r.lineOf(first), "no POM defines a property in %s", report.NameAndOthers(first.String(), len(r.unknown)-1))
	}
}
