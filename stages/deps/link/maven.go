package link

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
)

// jvmBuilds are the files of Maven and Gradle whose indirect dependencies are not all known.
type jvmBuilds struct{ poms, scripts []string }

func isPOM(file string) bool { return path.Base(file) == "pom.xml" }

func isGradle(file string) bool {
	return strings.HasSuffix(file, ".gradle") || strings.HasSuffix(file, ".gradle.kts") || strings.HasSuffix(file, ".versions.toml")
}

// linkJVM is linkFile for Maven and Gradle. They may share a folder, and neither decides the other's versions.
func (l *linker) linkJVM(file *dep.File) {
	governors := l.jvmGovernors(file)
	isLocked := len(governors) > 0
	isPartial := false
	for _, gap := range file.Gaps {
		switch {
		case gap.UnlessLocked && isLocked:
		case gap.Kind == report.GapUnlocked:
			isPartial = true
		default:
			l.gap(file.Path, gap)
		}
	}
	var unknown []dep.Reference
	for _, ref := range file.References {
		result := undecided
		for _, g := range governors {
			result = max(result, g.answer(&ref, false))
		}
		l.References = append(l.References, ref)
		if result != undecided {
			continue
		}
		// An entry of a catalog that no lockfile has is most likely not used.
		isUsed := !ref.Catalog || !isLocked
		isPartial = isPartial || isUsed
		if !strings.Contains(ref.Spec, "${") {
			l.Pins = append(l.Pins, dep.Pin{Reference: ref, Users: []dep.Reference{ref}})
		} else if isUsed {
			unknown = append(unknown, ref)
		}
	}
	switch {
	case isPOM(file.Path): // Its reader has reported the unknown versions, and knows why.
		if file.Lock != nil && file.Lock.Incomplete {
			l.jvm.poms = append(l.jvm.poms, file.Path)
		}
	case isPartial:
		l.jvm.scripts = append(l.jvm.scripts, file.Path)
		l.reportUnknownVersions(unknown)
	}
}

// jvmGovernors gives a POM its own graph, and a Gradle project the lockfiles of its folder.
// A catalog, a shared script or a root project without one may serve any project below.
func (l *linker) jvmGovernors(file *dep.File) []governor {
	var own, below []governor
	folder := gradleProjectOf(file.Path)
	for _, g := range l.graphs {
		switch {
		case g.Type != ecosystem.MavenPackage:
		case g.path == file.Path:
			requests, _ := g.requestsOf(".", &dep.Project{})
			return []governor{{graph: g, requests: requests}}
		case isPOM(file.Path) || !isGradleLock(g.path) || len(g.Offers) == 0:
		case gradleProjectOf(g.path) == folder:
			own = append(own, governor{graph: g, requests: g.offered()})
		case folder == "." || strings.HasPrefix(g.path, folder+"/"):
			below = append(below, governor{graph: g, requests: g.offered()})
		}
	}
	if len(own) > 0 && strings.HasPrefix(path.Base(file.Path), "build.gradle") {
		return own
	}
	return append(own, below...)
}

func isGradleLock(file string) bool {
	return strings.HasSuffix(file, ".lockfile") || path.Base(file) == "dependencies.lock"
}

// gradleProjectOf is the folder of the project that a script, catalog or lockfile belongs to.
func gradleProjectOf(file string) string {
	folder := strings.TrimSuffix(path.Dir(file), "/dependency-locks")
	if path.Base(folder) == "gradle" && !strings.HasPrefix(path.Base(file), "build.gradle") && path.Base(file) != "gradle.lockfile" {
		return path.Dir(folder)
	}
	return folder
}

func (l *linker) reportUnknownVersions(unknown []dep.Reference) {
	if len(unknown) == 0 {
		return
	}
	first := unknown[0]
	reason := "the version of " + report.NameAndOthers(first.Name, len(unknown)-1) +
		" is decided when Gradle runs: lock the dependencies, and run `gradle dependencies --write-locks`"
	l.gap(first.File, dep.Gap{Line: first.Span.Line, Kind: report.GapUnreadable, Types: dep.SetOf(first.Type), Reason: reason, Decisive: true})
}

// reportUnresolvedJVM gives one gap for each tool, as reportUnlocked does for each type.
func (l *linker) reportUnresolvedJVM() {
	name := func(files []string, before, joint, after string) {
		if len(files) == 0 {
			return
		}
		subject := "it"
		if len(files) > 1 {
			subject += joint + report.Count(len(files)-1, "other manifest", "other manifests")
		}
		shortest := slices.MinFunc(files, func(a, b string) int { return len(a) - len(b) })
		l.gap(shortest, dep.Gap{Kind: report.GapUnlocked, Types: dep.SetOf(ecosystem.MavenPackage), Reason: before + subject + after})
	}
	name(l.jvm.poms, "POMs are missing for ", " and ", ", so some indirect dependencies are not examined: pass --download, or build the project once")
	name(l.jvm.scripts, "no Gradle lockfile covers ", " or ", ", so indirect dependencies are not examined")
}
