package imports

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
)

// IsOfGo reports whether an import graph can tell something about a finding. Malware is bad wherever it lies, and the go command is not imported.
func IsOfGo(finding report.Finding) bool {
	flaw := finding.Vulnerability()
	return flaw.Artifact.Type == string(ecosystem.GoModule) && flaw.Artifact.Name != ecosystem.GoToolchain && !flaw.Malware
}

// NoteGo says of each Go finding whether the module's packages import what the advisory lists, on any platform.
// Where the graph is not whole it says only what is imported, and gives a gap. The files are the repository's Go files.
func (f Finder) NoteGo(ctx context.Context, code Code, files []string, inventory dep.Inventory, findings []report.Finding) []report.Gap {
	own := newOwnCode(code.Files, files)
	graphs := map[string]*goGraph{}
	graphOf := func(goMod string) *goGraph {
		if graphs[goMod] == nil {
			graphs[goMod] = f.graphOf(ctx, own, inventory.GoSources(goMod))
		}
		return graphs[goMod]
	}
	required := requirementsOf(findings)
	var gaps []report.Gap
	for i, finding := range findings {
		goMod := goModOf(finding, inventory)
		if goMod == "" {
			continue
		}
		flaw, graph := finding.Vulnerability(), graphOf(goMod)
		found, isKnown := graph.importOf(flaw)
		for _, member := range graph.borrowers(flaw.Artifact.Name, required) {
			if found.By == report.Imported {
				break
			}
			// That member's go.mod says that it does not need the module, so only an import that is seen counts against it.
			if borrowed, _ := graphOf(member).importOf(flaw); borrowed.By == report.Imported {
				found, isKnown = borrowed, true
			}
		}
		if isKnown {
			code.note(&findings[i], found)
		} else if gap := graph.gap(inventory.Repository, goMod); gap.Reason != "" && finding.Certainty == report.Affected && !slices.Contains(gaps, gap) {
			gaps = append(gaps, gap)
		}
	}
	return gaps
}

// goModOf is empty for a finding that no one module answers for, such as one in an SBOM or a build image.
func goModOf(finding report.Finding, inventory dep.Inventory) string {
	if !IsOfGo(finding) || path.Base(finding.At.File) != "go.mod" || inventory.GoSources == nil {
		return ""
	}
	return finding.At.File
}

// requirement is a module in one go.mod.
type requirement struct{ goMod, module string }

func requirementsOf(findings []report.Finding) map[requirement]bool {
	required := map[requirement]bool{}
	for _, finding := range findings {
		if IsOfGo(finding) {
			required[requirement{finding.At.File, finding.Artifact().Name}] = true
		}
	}
	return required
}

// borrowers lists the go.mod files of the workspace that have no finding of their own for a module.
// A workspace lets their code import it all the same.
func (g *goGraph) borrowers(module string, required map[requirement]bool) []string {
	var goMods []string
	for _, s := range g.sources {
		if !s.InWorkspace || module == ecosystem.GoStdlib {
			continue
		}
		if goMod := path.Join(s.Folder, "go.mod"); !required[requirement{goMod, module}] {
			goMods = append(goMods, goMod)
		}
	}
	slices.Sort(goMods)
	return goMods
}

// importOf reports false where the graph cannot tell.
func (g *goGraph) importOf(flaw report.Vulnerability) (report.Import, bool) {
	isStandard := flaw.Artifact.Name == ecosystem.GoStdlib
	packages := flaw.Packages
	if len(packages) == 0 {
		packages = g.byModule[flaw.Artifact.Name]
	}
	found := report.Import{By: report.NotImported}
	for _, name := range packages {
		if reached, ok := g.reached[g.importPath(flaw.Artifact.Name, name)]; ok && reached.By > found.By {
			found = reached
		}
	}
	if found.By == report.Imported {
		return found, true
	}
	// The standard library's own imports differ between releases.
	knowsRelease := len(flaw.Packages) > 0 && sameRelease(g.release, cmp.Or(flaw.Artifact.Version, flaw.Artifact.Spec))
	return found, g.isWhole() && (!isStandard || knowsRelease)
}

// importPath turns a package of a module that replaces another into the path under which it is imported.
func (g *goGraph) importPath(module, name string) string {
	for _, s := range g.sources {
		if rest, isWithin := strings.CutPrefix(name, module); s.Module == module && s.Path != module && isWithin && g.reached[s.Path+rest].By != 0 {
			return s.Path + rest
		}
	}
	return name
}

func sameRelease(a, b string) bool {
	return a != "" && semver.MajorMinor("v"+a) == semver.MajorMinor("v"+b)
}

// gap is the zero value for a whole graph, and for a module that has no code here to follow.
func (g *goGraph) gap(repository, goMod string) report.Gap {
	if len(g.missing) == 0 {
		return report.Gap{}
	}
	reason := "Go's imports could not all be followed, so advisories in packages that are not imported fail too: run `go mod download`, or pass --download"
	if g.failure != nil {
		reason = "Go's modules could not be downloaded, so advisories in packages that are not imported fail too: " + g.failure.Error()
	}
	return report.Gap{At: report.Location{Repository: repository, File: goMod}, Kind: report.GapUnresolved, Types: dep.SetOf(ecosystem.GoModule), Reason: reason}
}
