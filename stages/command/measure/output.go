package measure

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

// isOutput reports whether a folder is one that a build or an install fills. A name that people also use needs more evidence.
func (m *measurer) isOutput(p *place) bool {
	const (
		usual    = "dist coverage target .cache .output .serverless storybook-static playwright-report test-results _site _build .build Pods"
		possible = "build out bin obj lib vendor deps gen generated site public cache pkg esm cjs"
	)
	name := filepath.Base(p.path)
	switch home := m.w.Follow(m.w.Home); {
	case world.IsCache(name) || slices.Contains([]string{"/var/cache", "/var/lib/apt/lists"}, p.path):
		return true
	case home != nil && shell.OneOf(filepath.ToSlash(strings.TrimPrefix(p.path, world.Join(home.Path(), ""))),
		".cache .npm .pnpm-store .m2/repository .cargo/registry .yarn/cache go/pkg Library/Caches"):
		return true
	case shell.OneOf(name, usual):
		return p.parent.ignores(p.path, true) || isProject(p.parent.path) && !p.tracked(p.path)
	case shell.OneOf(name, possible) || strings.HasPrefix(name, "cmake-build-"):
		return p.parent.ignores(p.path, true) && (name == "build" || name == "obj" || isProject(p.parent.path)) ||
			name == "build" && p.tree == nil && isProject(p.parent.path) || holdsAny(p.path, "CMakeCache.txt build.ninja")
	}
	return strings.Contains(name, "env") && holdsAny(p.path, "pyvenv.cfg")
}

func isProject(folder string) bool {
	return holdsAny(folder, "package.json pyproject.toml setup.py Cargo.toml go.mod Makefile CMakeLists.txt pom.xml build.gradle build.gradle.kts "+
		"composer.json Gemfile mix.exs Package.swift Podfile mkdocs.yml conf.py")
}

func holdsAny(folder, names string) bool {
	return slices.ContainsFunc(strings.Fields(names), func(name string) bool {
		_, err := os.Lstat(filepath.Join(folder, name))
		return err == nil
	})
}

// isBuilt reports whether an untracked file is a tool's product.
func (m *measurer) isBuilt(file *File, where *place) bool {
	name := file.Node.Name
	if world.IsCache(name) || file.Step.Builds == file.Path {
		return true
	}
	if shell.OneOf(filepath.Ext(name), ".so .a .dylib .dll .exe .jar .wasm .map .whl .test .lcov") || shell.OneOf(name, "coverage.out coverage.xml") {
		return where.ignores(file.Path, false)
	}
	info := file.Node.Info()
	return where.tree != nil && file.Node.IsFile() && info != nil && info.Mode()&0o100 != 0 && isProgram(file.Path) && where.ignores(file.Path, false)
}

func isProgram(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var magic [4]byte
	_, err = io.ReadFull(file, magic[:])
	return err == nil && slices.Contains([]string{"\x7fELF", "\xcf\xfa\xed\xfe"}, string(magic[:]))
}
