package link

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/version"
)

// governor is a lockfile, with those of its answers that one manifest may use.
type governor struct {
	*graph
	requests map[string][]*request
	// partial says that the lockfile takes the project as a dependency, and so leaves out what it needs for development.
	partial bool
}

// outsider is a lockfile, and the folder under which it lists a project.
type outsider struct {
	*graph
	importer string
}

// installFolder is where a lockfile's paths start. Rush copies the lockfile into common/temp before it installs.
func installFolder(dir string) string {
	if above, isRush := strings.CutSuffix(dir, "common/config/rush"); isRush {
		return above + "common/temp"
	}
	return strings.Replace(dir, "common/config/subspaces/", "common/temp/", 1)
}

// projectFolder is the folder that a manifest or lockfile speaks for. Xcode keeps both inside its bundles.
func projectFolder(file string) string {
	for _, bundle := range []string{".xcodeproj/", ".xcworkspace/"} {
		file, _, _ = strings.Cut(file, bundle)
	}
	return path.Dir(file)
}

// isOfXcode reports whether the lockfile is an app's, which also decides the projects and local packages below it.
func (g *graph) isOfXcode() bool {
	return g.Type == ecosystem.SwiftPackage && g.dir != path.Dir(g.path)
}

// governors finds the lockfiles that decide a manifest: those at or above it, else those that list it from
// elsewhere, else those of the projects that depend on its folder.
func (l *linker) governors(file *dep.File) []governor {
	kind, lockable := ecosystem.OfManifest(file.Path)
	if !lockable {
		return nil
	}
	if found := l.listing(kind, file); len(found) > 0 {
		return found
	}
	var found []governor
	queue, seen := []*dep.File{file}, map[*dep.File]bool{file: true}
	for i := 0; i < len(queue); i++ {
		for _, installer := range l.installers[site{kind, path.Dir(queue[i].Path)}] {
			if seen[installer] {
				continue
			}
			queue, seen[installer] = append(queue, installer), true
			for _, g := range l.listing(kind, installer) {
				if !slices.ContainsFunc(found, func(known governor) bool { return known.graph == g.graph }) {
					found = append(found, governor{graph: g.graph, requests: g.folderRequests(), partial: true})
				}
			}
		}
	}
	return found
}

// listing finds the lockfiles in the nearest folder that has any which knows the manifest, else those that list it from elsewhere.
func (l *linker) listing(kind ecosystem.Type, file *dep.File) []governor {
	own := site{kind, projectFolder(file.Path)}
	project := cmp.Or(file.Project, &dep.Project{})
	for at, below := range own.upwards() {
		var found []governor
		for _, g := range l.graphsIn[at] {
			requests, listed := g.requestsOf(below, project)
			if !listed && (at == own || g.isOfXcode() || len(g.Offers) > 0 && at == l.root(own)) {
				requests, listed = g.offered(), true
			}
			if listed {
				found = append(found, governor{graph: g, requests: requests})
			}
		}
		// Cargo knows members by name, which a crate that is a workspace of its own may share with one above.
		if len(found) > 0 || ecosystem.Of(kind).Link.ProjectsByName && len(project.Members) > 0 {
			return found
		}
	}
	var found []governor
	for _, o := range l.outside[own] {
		requests, _ := o.requestsOf(o.importer, project)
		found = append(found, governor{graph: o.graph, requests: requests})
	}
	return found
}

// answer looks the reference up. sibling says that a workspace would meet it, if the lockfile has no record of it.
func (g governor) answer(ref *dep.Reference, sibling bool) decision {
	requests := g.requests
	if ref.Catalog {
		requests = g.everyRequest()
	}
	candidates := requests[g.canonical(writtenName(*ref))]
	answers := filter(candidates, func(r *request) bool { return r.Forced || r.Spec != "" && r.Spec == ref.Spec && g.isSame(r, *ref) })
	if len(answers) == 0 && !sibling {
		answers = filter(candidates, func(r *request) bool { return g.stillMeets(r, *ref) })
	}
	if len(candidates) == 0 && g.hasProject(*ref) {
		return ownPackage
	}
	locked := filter(answers, func(r *request) bool { return r.Package != dep.Local })
	switch {
	case len(locked) > 0:
		g.use(ref, locked)
		return decided
	case len(answers) > 0:
		return ownPackage
	default:
		return undecided
	}
}

// hasProject reports whether the lockfile takes a gem from one of the repository's own folders.
// It leaves out what those gems need for development, which is often one another.
func (g *graph) hasProject(ref dep.Reference) bool {
	isNamed := func(importer dep.Importer) bool { return importer.Name == ref.Name }
	return g.Type == ecosystem.RubyGem && ref.Scope == dep.Development && slices.ContainsFunc(g.Importers, isNamed)
}

// writtenName is the name under which a lockfile records the request.
func writtenName(ref dep.Reference) string {
	if ecosystem.Of(ref.Type).Link.KeepsAliases {
		return cmp.Or(ref.Alias, ref.Name)
	}
	return ref.Name
}

// isSame notices an alias that has been pointed at another package, and kept its range.
func (g *graph) isSame(r *request, ref dep.Reference) bool {
	return ref.Alias == "" || r.Package == dep.Local || g.Packages[r.Package].Name == ref.Name
}

// stillMeets reports whether an answer holds for a range that the lockfile did not record, or recorded otherwise.
func (g *graph) stillMeets(r *request, ref dep.Reference) bool {
	if r.Package == dep.Local {
		return r.Spec == ""
	}
	locked := g.Packages[r.Package]
	switch {
	case g.canonical(locked.Name) != g.canonical(ref.Name):
		return false
	case ref.Origin == dep.Git || ref.Origin == dep.URL:
		return r.Spec == "" && (locked.Origin == dep.Git || locked.Origin == dep.URL)
	case ecosystem.Of(g.Type).Link.TakesLowest && asksForLess(ref, r.Spec):
		return false
	}
	answer := admits(ref, locked.Version)
	if strings.Contains(ref.Spec, "$") && answer == version.Unknown && ecosystem.Of(g.Type).Link.TakesLowest {
		return true
	}
	return answer == version.Yes || answer == version.Unknown && r.Spec == "" && locked.Origin == ref.Origin
}

// asksForLess reports whether a range admits a version below the lowest of the one that the lockfile recorded.
func asksForLess(ref dep.Reference, recorded string) bool {
	lowest := func(spec string) string {
		text, _, _ := strings.Cut(strings.Trim(spec, "[]() "), ",")
		return strings.ReplaceAll(strings.TrimSpace(text), "*", "0")
	}
	return recorded != "" && ref.Type.Versions().Admits(lowest(recorded), lowest(ref.Spec)) == version.No
}

func admits(ref dep.Reference, locked string) version.Answer {
	if clause := ecosystem.Of(ref.Type).Link.InvitesPrereleases; clause != "" {
		ref.Spec = cmp.Or(ref.Spec, "*") + clause
	}
	return ref.Type.Versions().Admits(ref.Spec, locked)
}

// use makes the reference a user of its answers, of which there are several where platforms differ.
func (g *graph) use(ref *dep.Reference, answers []*request) {
	if first := g.Packages[answers[0].Package]; g.canonical(first.Name) == g.canonical(ref.Name) {
		ref.Resolved = cmp.Or(ref.Resolved, first.Version)
	}
	for i, r := range answers {
		r.claim(*ref)
		if !slices.ContainsFunc(answers[:i], func(earlier *request) bool { return earlier.Package == r.Package }) {
			g.users[r.Package] = append(g.users[r.Package], *ref)
		}
	}
}

func filter(requests []*request, keep func(*request) bool) []*request {
	return slices.DeleteFunc(slices.Clone(requests), func(r *request) bool { return !keep(r) })
}
