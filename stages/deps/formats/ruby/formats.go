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
	lock.Version++
	lock.Match = func(file string) bool {
		name, isLock := strings.CutSuffix(path.Base(file), ".lock")
		return isLock && isGemfile(name) || name == "gems.locked"
	}
	gemfile := manifest.Format("Gemfile", 3, ecosystem.RubyGem, parseGemfile)
	gemfile.Match = isGemfile
	gemspec := manifest.Format("gemspec", 2, ecosystem.RubyGem, parseGemspec)
	gemspec.Match = func(file string) bool { return strings.HasSuffix(file, ".gemspec") }
	return []dep.Format{lock, gemfile, gemspec}
}

func isGemfile(file string) bool {
	kind, _ := ecosystem.OfManifest(file)
	return kind == ecosystem.RubyGem && !strings.HasSuffix(file, ".gemspec")
}
