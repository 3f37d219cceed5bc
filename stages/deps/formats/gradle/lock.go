package gradle

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/internal/tree"
)

// readLock reads lines of GROUP:ARTIFACT:VERSION=CONFIGURATIONS. Before Gradle 7 each configuration had a file, named after it.
func readLock(b *lockfile.Builder) error {
	b.Lock.Scoped = true
	name := path.Base(b.Path)
	isPerConfiguration := !strings.HasSuffix(name, "gradle.lockfile")
	isForBuild := strings.HasPrefix(name, "buildscript-") || strings.HasPrefix(name, "settings-")
	hasEnd := isPerConfiguration
	for line := range tree.Whole(b.Text).Split("\n") {
		line = line.TrimSpace()
		notation, configurations, hasConfigurations := line.Cut("=")
		hasEnd = hasEnd || notation.Text == "empty"
		if line.Text == "" || line.Text[0] == '#' || notation.Text == "empty" {
			continue
		}
		if isPerConfiguration {
			configurations.Text = strings.TrimSuffix(name, ".lockfile")
		}
		locked := parseNotation(notation)
		if !locked.HasName() || locked.Version == "" || !hasConfigurations && !isPerConfiguration {
			b.Missing(line.Line)
			continue
		}
		isProduction := func(configuration string) bool { return scopeOf(configuration) == dep.Production }
		scope := lockfile.ScopeOf(isForBuild || !slices.ContainsFunc(strings.Split(configurations.Text, ","), isProduction))
		index := b.Add(locked.name, locked.version, dep.Package{Name: locked.Name(), Version: locked.Version, Scope: scope})
		// The lock of the build's plugins says nothing of the project's own dependencies.
		if !isForBuild {
			// Gradle may raise any request, so the lock decides whatever was asked for.
			b.Lock.Offers = append(b.Lock.Offers, dep.Need{Package: index, Scope: scope, Forced: true})
		}
	}
	if !hasEnd {
		b.Facts.Unreadable(0, "it lacks the line `empty=` that Gradle writes last: the file is truncated, so generate it again")
	}
	return nil
}
