package routes

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/glob"
	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/source"
)

// Diff is a change, and what a project has said and seen of its own pages.
type Diff struct {
	// Changed are sorted paths from the top of the repository.
	Changed []string
	// Bumped lists the packages that each changed manifest or lockfile moves.
	Bumped map[string][]Bump
	Config journey.Config
	// Folder is the path of the journey folder from the top of the repository; empty for none.
	Folder   string
	Observed journey.Observed
}

// Result is the routes that a diff reaches.
type Result struct {
	report.Routes
	// Files lists the changed files behind each route.
	Files map[string][]string
	// Pages maps every route that a change could yield to the files that define it, if any do.
	Pages map[string][]string
}

// mapper gathers the result.
type mapper struct {
	*site
	Diff
	because, causes map[string][]string
}

// Map sorts each changed file into mapped, ignored or unmapped. When in doubt it selects more.
func (p *Project) Map(diff Diff) Result {
	m := mapper{newSite(p), diff, map[string][]string{}, map[string][]string{}}
	m.addObserved(diff.Observed)
	if len(diff.Changed) > 0 {
		m.addGlobs()
	}
	result := Result{Routes: report.Routes{Applies: true}, Files: m.causes, Pages: m.known()}
	for _, file := range diff.Changed {
		ignored := m.ignores(file)
		switch {
		case !ignored && m.mapFile(file):
		// Declarations that nothing imports only inform the type checker.
		case ignored || strings.HasSuffix(file, ".d.ts"):
			result.Ignored = append(result.Ignored, file)
		default:
			result.Unmapped = append(result.Unmapped, file)
		}
	}
	for _, route := range slices.Sorted(maps.Keys(m.because)) {
		result.Routes.Routes = append(result.Routes.Routes, report.Route{Route: route, Because: m.because[route]})
	}
	result.Gaps = m.gaps
	if len(m.pages) == 0 && len(m.Config.Routes) == 0 {
		result.Gaps = append(result.Gaps, NoPages(result.Unmapped)...)
	}
	return result
}

func (m mapper) known() map[string][]string {
	pages := maps.Clone(m.pages)
	others := slices.Clone(m.visited)
	for _, mapping := range m.Config.Routes {
		others = append(others, mapping.Routes...)
	}
	for _, route := range others {
		pages[route] = m.pages[route]
	}
	return pages
}

// addGlobs joins each route of the config to the source files that its glob matches, so that their imports are followed.
func (m mapper) addGlobs() {
	for _, mapping := range m.Config.Routes {
		files := slices.DeleteFunc(slices.Clone(m.Paths), func(file string) bool {
			return !source.IsModule(file) && !source.IsStyle(file) || !slices.ContainsFunc(m.spellings(file), mapping.Files.Match)
		})
		for _, route := range mapping.Routes {
			m.linkFiles(node{pageNode, route}, fmt.Sprintf("is mapped by the glob %s to", mapping.Files), files)
		}
	}
}

// spellings are a file's paths from the top of the repository, and from the folder that holds the journeys.
func (m mapper) spellings(file string) []string {
	if project := path.Dir(m.Folder); project != "." && within(project, file) {
		return []string{file, relative(project, file)}
	}
	return []string{file}
}

// ignores includes the journeys' own files, which change no page.
func (m mapper) ignores(file string) bool {
	return m.Folder != "" && within(m.Folder, file) ||
		slices.ContainsFunc(m.Config.Ignore, func(pattern glob.Picomatch) bool { return slices.ContainsFunc(m.spellings(file), pattern.Match) })
}

func (m mapper) mapFile(file string) bool {
	m.expand()
	found := m.reachOf(node{fileNode, file})
	declared := false
	for _, mapping := range m.Config.Routes {
		if slices.ContainsFunc(m.spellings(file), mapping.Files.Match) {
			declared = true
			for _, route := range mapping.Routes {
				found.because[route] = fmt.Sprintf("%s matches the glob %s", file, mapping.Files)
			}
		}
	}
	if len(found.because) == 0 {
		m.addUnnamed(file, found)
	}
	if len(found.uncalled) > 0 && !declared {
		m.gap(file, "no page is known to call "+someOf(found.uncalled)+", which this reaches: `journey run` records the calls that it sees")
	}
	reached := m.record(file, found.because)
	for _, bump := range m.Bumped[file] {
		reached = m.record(file, m.reachOfBump(file, bump)) || reached
	}
	return reached || declared
}

// addUnnamed selects every page for a file that Nuxt imports by a name that nothing spells out.
func (m mapper) addUnnamed(file string, found reach) {
	for _, auto := range m.auto {
		for i, a := range m.apps {
			if a.dir == auto.dir && auto.all()[file] && !within(a.join("server"), file) {
				for _, route := range m.routesOf[i] {
					found.because[route] = file + " is imported automatically, so any page may use it"
				}
			}
		}
	}
}

func (m mapper) reachOfBump(file string, bump Bump) map[string]string {
	because := m.reachOf(node{packageNode, bump.Name}).because
	for i, a := range m.apps {
		if a.runsOn(bump.Name) && (within(path.Dir(file), a.join("package.json"))) {
			for _, route := range m.routesOf[i] {
				because[route] = "the page runs on " + bump.Name
			}
		}
	}
	for route := range because {
		if bump.Through != "" {
			because[route] += ", which needs " + bump.Through
		}
		because[route] += ", which " + file + " changes"
	}
	return because
}

// record keeps one reason for each file and route.
func (m mapper) record(file string, because map[string]string) bool {
	for route, sentence := range because {
		if !slices.Contains(m.causes[route], file) {
			m.because[route] = append(m.because[route], sentence)
			m.causes[route] = append(m.causes[route], file)
		}
	}
	return len(because) > 0
}

func someOf(names []string) string {
	const most = 3
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}
