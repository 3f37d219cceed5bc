package ruby

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/relock"
	"github.com/blastradius/blastradius/internal/text"
)

var (
	lockFormat = text.LazyRegexp(`(?m)^([A-Z ]+)$`)
	lockHost   = text.LazyRegexp(`(?m)^  remote: \w+://([^/\s]*)`)
	// lockEnding is the versions of Ruby and Bundler, which say who wrote the file, and not what is locked.
	lockEnding = text.LazyRegexp(`(?s)\n(?:RUBY VERSION|BUNDLED WITH)\n.*`)
)

// Managers lists Bundler.
func Managers() []relock.Manager {
	return []relock.Manager{{
		Name: "Bundler", Owns: relock.Named("Gemfile.lock"),
		Command: func(move relock.Move) string { return "bundle lock --conservative --update " + move.Name },
		Check:   checkBundler, Write: writeBundler, Loosely: updateWithParents,
		Format: relock.FormatIn(lockFormat), Hosts: relock.Matches(lockHost),
	}}
}

// The pieces of a Gemfile that only declares. No string has an escape or an expression in it.
const (
	literal  = `(?:"[^"\\#]*"|'[^'\\]*'|:\w+|true|false|nil|%[iw]\[[\w ]*\]|%[iw]\([\w ]*\))`
	value    = `(?:` + literal + `|\[ *` + literal + `(?:, *` + literal + `)* *\])`
	option   = `(?:require|groups?|platforms?|source|optional|force_ruby_platform)`
	argument = `(?:(?:` + option + `: +|:` + option + ` *=> *)?` + value + `)`
	comment  = `(?: *#.*)?$`
)

var (
	declaration = text.LazyRegexp(`^(?:(?:source|gem|group|platforms?) +` + argument + `(?:, *` + argument + `)*(?: +do)?|end|)` + comment)
	// unneeded are the lines that play no part in resolving from a registry.
	unneeded = text.LazyRegexp(`^(?:ruby[ (].*|git_source\(:\w+\) *\{.*\}` + comment + `)`)
	gemName  = text.LazyRegexp(`^gem +["']([^"']+)["']`)
)

// declarations gives a Gemfile's lines, if every one only declares. A Gemfile is Ruby, and Bundler runs it.
func declarations(gemfile string) (lines []string, err error) {
	for i, line := range strings.Split(gemfile, "\n") {
		line = strings.TrimSpace(line)
		switch {
		case unneeded().MatchString(line):
		case !declaration().MatchString(line):
			return nil, fmt.Errorf("line %d of the Gemfile is more than a plain declaration from a registry, and Bundler would run it", i+1)
		case line != "" && line[0] != '#':
			lines = append(lines, line)
		}
	}
	return lines, nil
}

func checkBundler(ctx context.Context, c *relock.Copy) error {
	if !c.Has("Gemfile") {
		return errors.New("there is no Gemfile beside Gemfile.lock")
	}
	if _, err := declarations(c.Source("Gemfile")); err != nil {
		return err
	}
	return c.AskVersion(ctx, nil, "bundle", "--version")
}

// writeBundler asks for the exact versions, and then for the Gemfile's own. Bundler keeps what is locked.
func writeBundler(ctx context.Context, c *relock.Copy, moves []relock.Move) error {
	lines, err := declarations(c.Source("Gemfile"))
	if err != nil {
		return err
	}
	pinned := slices.Clone(lines)
	for _, move := range moves {
		exact, isDirect := fmt.Sprintf("gem %q, %q", move.Name, "= "+move.To), false
		for i, line := range lines {
			if named := gemName().FindStringSubmatch(line); named != nil && named[1] == move.Name {
				pinned[i], isDirect = exact+strings.TrimPrefix(line, named[0]), true
			}
		}
		if !isDirect {
			pinned = append(pinned, exact)
		}
	}
	if err := c.Put(c.Name(), c.Source(c.Name())); err != nil {
		return err
	}
	if err := lock(ctx, c, pinned, append([]string{"--conservative", "--update"}, relock.Names(moves)...)); err != nil {
		return err
	}
	return lock(ctx, c, lines, nil)
}

func updateWithParents(ctx context.Context, c *relock.Copy, moves []relock.Move) error {
	lines, err := declarations(c.Source("Gemfile"))
	if err := errors.Join(err, c.Put(c.Name(), c.Source(c.Name()))); err != nil {
		return err
	}
	return lock(ctx, c, lines, append([]string{"--minor", "--conservative", "--update"}, relock.WithParents(moves)...))
}

// lock hides the lockfile's ending from Bundler, which would otherwise download and run the version of itself that is named there.
func lock(ctx context.Context, c *relock.Copy, gemfile, args []string) error {
	err := errors.Join(c.Put("Gemfile", strings.Join(gemfile, "\n")+"\n"), c.Put(c.Name(), lockEnding().ReplaceAllString(c.Get(c.Name()), "")))
	if err != nil {
		return err
	}
	variables := []string{"BUNDLE_GEMFILE=" + c.OnDisk("Gemfile"), "BUNDLE_FROZEN=false", "BUNDLE_DEPLOYMENT=false", "BUNDLE_PLUGINS=false"}
	if _, err := c.Run(ctx, variables, "bundle", append([]string{"lock"}, args...)...); err != nil {
		return err
	}
	written := lockEnding().ReplaceAllString(c.Get(c.Name()), "")
	// Bundler adds the platform that it runs on.
	written = lockPlatforms().ReplaceAllLiteralString(written, lockPlatforms().FindString(c.Source(c.Name())))
	return c.Put(c.Name(), written+lockEnding().FindString(c.Source(c.Name())))
}

var lockPlatforms = text.LazyRegexp(`(?m)^PLATFORMS\n(?:  .*\n)*`)
