package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/stages/command/recognise"
	"github.com/blastradius/blastradius/stages/deps/formats"
)

// TestEveryEcosystemIsWhole fails when a part of an ecosystem has been forgotten.
func TestEveryEcosystemIsWhole(t *testing.T) {
	for _, e := range ecosystem.All() {
		t.Run(string(e.Type), func(t *testing.T) {
			if e.Versions == nil || e.CanName == nil {
				t.Fatal("it has no version scheme, or no rule for names")
			}
			if _, ok := e.Versions.Parse("1.2.3"); !ok {
				t.Error("its scheme reads no version")
			}
			if e.OSV != "" && e.PURL == "" {
				t.Error("it has advisories and no package URL type")
			}
			if len(e.Link.Manifests) > 0 && len(e.Installers) == 0 {
				t.Error("it has manifests and no installer")
			}
			expectReaders(t, e)
			expectInstallers(t, e)
		})
	}
}

func expectReaders(t *testing.T, e *ecosystem.Ecosystem) {
	all := formats.All()
	isOwn := func(format dep.Format) bool { return slices.Contains(format.Types.Names(), string(e.Type)) }
	if !slices.ContainsFunc(all, isOwn) && !e.Type.IsOfImages() {
		t.Error("no format reads it")
	}
	for _, pattern := range e.Link.Manifests {
		name := strings.Replace(pattern, "*", "app", 1)
		first := slices.IndexFunc(all, func(format dep.Format) bool { return format.Match(name) })
		if first < 0 || !isOwn(all[first]) {
			t.Errorf("%s is not given to a format of this type", name)
		}
	}
}

func expectInstallers(t *testing.T, e *ecosystem.Ecosystem) {
	dir := t.TempDir()
	for _, command := range e.Installers {
		installs := recognise.Installs(t.Context(), command, dir, dir)
		if !slices.ContainsFunc(installs, func(install recognise.Install) bool { return install.Type == e.Type }) {
			t.Errorf("the hook does not read `%s` as an install", command)
		}
	}
}
