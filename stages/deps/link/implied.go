package link

import (
	"path"
	"strings"
	"sync"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
)

// addImplied adds the pins that no manifest asks for: the components of SBOMs, and the releases of Go that build the modules.
// It also gathers the runtimes.
func (l *linker) addImplied(files []*dep.File) {
	imaged, origins := l.addGoImages(), sync.OnceValue(l.privateOrigins)
	for _, file := range files {
		for _, runtime := range file.Runtimes {
			runtime.File = file.Path
			l.Runtimes = append(l.Runtimes, runtime)
		}
		name := path.Base(file.Path)
		for _, ref := range file.Implied {
			switch {
			case name != "go.mod" && name != "go.work":
				ref.Origin = origins()[ref.Canonical()]
				l.Pins = append(l.Pins, dep.Pin{Reference: ref, Listed: true})
			case ref.Scope != dep.Peer:
				l.addGoRelease(ref)
			case name == "go.mod" && !imaged[file.Path] && !l.hasWorkspaceToolchain(file):
				l.addGoRelease(ref)
			}
		}
	}
}

// privateOrigins has the packages that the repository takes only from git, a URL or a registry of its own.
// An SBOM does not say so, and their names must be kept back all the same.
func (l *linker) privateOrigins() map[dep.Artifact]dep.Origin {
	origins := map[dep.Artifact]dep.Origin{}
	note := func(artifact dep.Artifact, origin dep.Origin) {
		if known, isKnown := origins[artifact.Canonical()]; !isKnown || known != dep.Registry {
			origins[artifact.Canonical()] = origin
		}
	}
	for _, g := range l.graphs {
		for _, locked := range g.Packages {
			note(dep.Artifact{Type: g.Type, Name: locked.Name}, locked.Origin)
		}
	}
	// A Python lockfile does not tell a private index from a mirror, as the manifest does.
	for _, ref := range l.References {
		if ref.Origin == dep.PrivateRegistry {
			origins[ref.Canonical()] = ref.Origin
		} else if ref.Resolved == "" {
			note(ref.Artifact, ref.Origin)
		}
	}
	return origins
}

func (l *linker) hasWorkspaceToolchain(module *dep.File) bool {
	work := goWorkspaceOf(module, l.files)
	return work != nil && len(work.Implied) > 0 && work.Implied[0].Scope != dep.Peer
}

// addGoImages adds the release of each golang image that a Dockerfile builds on. It returns the go.mod nearest to each.
func (l *linker) addGoImages() map[string]bool {
	modules := map[string]bool{}
	for _, image := range l.References {
		if image.Type != ecosystem.DockerImage || path.Base(image.Name) != "golang" || !dep.IsDockerfile(image.File) {
			continue
		}
		release, ok := goReleaseOf(image)
		if !ok {
			continue
		}
		l.addGoRelease(release)
		for at := range (site{dir: path.Dir(image.File)}).upwards() {
			if module := path.Join(at.dir, "go.mod"); l.files[module] != nil {
				modules[module] = true
				break
			}
		}
	}
	return modules
}

// goReleaseOf reads a tag such as 1.22.3-alpine. The tag 1.22 moves with each patch, so it selects no one version.
func goReleaseOf(image dep.Reference) (dep.Reference, bool) {
	tag, _, _ := strings.Cut(image.Spec, "@")
	tag, _, _ = strings.Cut(tag, "-")
	version := ecosystem.GoReleaseVersion(tag)
	release := dep.Reference{Artifact: dep.Artifact{Type: ecosystem.GoModule}, Spec: tag, Resolved: version, File: image.File, Span: image.Span}
	if version == tag+".0" {
		release.Resolved = ""
	}
	return release, version != ""
}

func (l *linker) addGoRelease(ref dep.Reference) {
	for _, name := range []string{ecosystem.GoStdlib, ecosystem.GoToolchain} {
		ref.Name = name
		l.Pins = append(l.Pins, dep.Pin{Reference: ref})
	}
}
