// Package ruby reads Gemfiles, gemspecs and Bundler's lockfiles.
package ruby

import (
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// Formats lists the lockfiles and manifests.
func Formats() []dep.Format {
	lock := lockfile.Format("Gemfile.lock", ecosystem.RubyGem, readLock)
	lock.Match = func(file string) bool {
		name, isLock := strings.CutSuffix(path.Base(file), ".lock")
		return isLock && (isGemfile(name) || strings.HasPrefix(name, "Gemfile.") || strings.HasPrefix(name, "Gemfile_")) || name == "gems.locked"
	}
	gemfile := manifest.Format("Gemfile", 1, ecosystem.RubyGem, parseGemfile)
	gemfile.Match = func(file string) bool { return isGemfile(path.Base(file)) }
	gemspec := manifest.Format("gemspec", 1, ecosystem.RubyGem, parseGemspec)
	gemspec.Match = func(file string) bool { return strings.HasSuffix(file, ".gemspec") }
	return []dep.Format{lock, gemfile, gemspec}
}

func isGemfile(name string) bool {
	return name == "Gemfile" || name == "gems.rb" || strings.HasSuffix(name, ".gemfile")
}
