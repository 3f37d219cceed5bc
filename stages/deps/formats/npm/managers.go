package npm

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/jsondoc"
	"github.com/blastradius/blastradius/internal/relock"
	"github.com/blastradius/blastradius/internal/text"
)

// Managers lists the programs that write this family's lockfiles.
func Managers() []relock.Manager {
	return []relock.Manager{npmManager(), pnpmManager(), berryManager(), classicYarnManager(), bunManager()}
}

// noGit keeps git from fetching a dependency, whose scripts a package manager would run in order to pack it.
const noGit = "GIT_ALLOW_PROTOCOL="

var (
	jsonLockFormat = text.LazyRegexp(`"lockfileVersion": *(\d+)`)
	resolvedHost   = text.LazyRegexp(`\bresolved"?:? +"?https?://([^/"]+)`)
)

func npmManager() relock.Manager {
	return relock.Manager{
		Name: "npm", Owns: relock.Named("package-lock.json", "npm-shrinkwrap.json"),
		Command: func(move relock.Move) string { return "npm update " + move.Name },
		Check:   checkNPM, Write: writeNPM, Loosely: updateNPM, Releases: releases,
		Format: relock.FormatIn(jsonLockFormat), Hosts: relock.Matches(resolvedHost),
	}
}

func checkNPM(ctx context.Context, c *relock.Copy) error {
	if err := checkMembers(c); err != nil {
		return err
	}
	if err := c.AskVersion(ctx, nil, "npm", "--version"); err != nil {
		return err
	}
	// Older versions ignore overrides, and may run a git dependency's scripts.
	if !isVersion(c, ">=9") {
		return fmt.Errorf("npm %s is installed, and 9 or later is needed", c.Version)
	}
	if formatOf(c) == firstFormat {
		keepFullFormat(ctx, c)
	}
	return nil
}

// writeNPM overrides each version, and then drops the overrides. npm keeps a locked version that the ranges admit.
func writeNPM(ctx context.Context, c *relock.Copy, moves []relock.Move) error {
	return relockNPM(ctx, c, func(format string) error {
		install := func() error { return runNPM(ctx, c, format, "install") }
		if err := overriding(c, moves, []string{"overrides"}, overridesOf(c, moves), install); err != nil {
			return err
		}
		return install()
	})
}

func updateNPM(ctx context.Context, c *relock.Copy, moves []relock.Move) error {
	return relockNPM(ctx, c, func(format string) error {
		return runNPM(ctx, c, format, append([]string{"update"}, relock.Names(moves)...)...)
	})
}

// Each time that npm reads a lockfile of the first format, it asks the registry about every package in it.
// So the work is done in the full format, and the copy keeps that text for each lockfile that it has stood for.
const firstFormat, fullFormat = "1", "3"

func formatOf(c *relock.Copy) string { return relock.FormatIn(jsonLockFormat)(c.Source(c.Name())) }

// keepFullFormat must see the manifests before any edit.
func keepFullFormat(ctx context.Context, c *relock.Copy) {
	c.Kept = map[string]string{}
	// A lockfile that cannot be installed as it is may still be, once a package has moved.
	if fill(c) == nil && runNPM(ctx, c, fullFormat, "install") == nil {
		c.Kept[c.Source(c.Name())] = c.Get(c.Name())
	}
}

// relockNPM fills the copy, makes a change, and leaves the lockfile with its own format and registries.
func relockNPM(ctx context.Context, c *relock.Copy, change func(format string) error) error {
	if err := fill(c); err != nil {
		return err
	}
	if formatOf(c) != firstFormat {
		if err := change(formatOf(c)); err != nil {
			return err
		}
		return keepRegistry(c)
	}
	if err := c.Put(c.Name(), cmp.Or(c.Kept[c.Source(c.Name())], c.Source(c.Name()))); err != nil {
		return err
	}
	if err := change(fullFormat); err != nil {
		return err
	}
	full := c.Get(c.Name())
	if err := runNPM(ctx, c, firstFormat, "install"); err != nil {
		return err
	}
	err := keepRegistry(c)
	c.Kept[c.Get(c.Name())] = full
	return err
}

// runNPM leaves the format to npm where it is empty.
func runNPM(ctx context.Context, c *relock.Copy, format string, args ...string) error {
	flags := []string{
		"--package-lock-only", "--package-lock", "--ignore-scripts", "--git=git", "--no-audit", "--no-fund", "--no-update-notifier",
		"--loglevel=error", "--prefix", c.OnDisk("."),
		// The user's settings must not change how the lockfile is written.
		fmt.Sprint("--omit-lockfile-registry-resolved=", !resolvedHost().MatchString(c.Source(c.Name()))),
	}
	if format != "" {
		flags = append(flags, "--lockfile-version="+format)
	}
	_, err := c.Run(ctx, []string{noGit}, "npm", slices.Concat(args, flags)...)
	return err
}

// checkMembers refuses a lockfile whose workspaces are not all there, since the manager would drop what they need.
func checkMembers(c *relock.Copy) error {
	if _, err := jsondoc.Parse(c.Source("package.json")); err != nil {
		return fmt.Errorf("there is no package.json beside %s that can be read", c.Name())
	}
	for _, importer := range c.Lock().Importers {
		if importer.Dir != "" && !c.Has(importer.Dir+"/package.json") {
			return fmt.Errorf("%s lists the workspace %s, whose package.json is missing", c.Name(), importer.Dir)
		}
	}
	return nil
}

// checkSources refuses the dependencies that a manager builds with their own scripts before it can lock them.
func checkSources(c *relock.Copy, manager string) error {
	for _, locked := range c.Lock().Packages {
		if locked.Origin == dep.Git {
			return fmt.Errorf("%s comes from git, and %s may run its scripts to pack it", locked.Name, manager)
		}
	}
	for _, name := range append(c.Manifests("package.json"), c.Name()) {
		if found := builtSource().FindStringSubmatch(c.Source(name)); found != nil {
			return fmt.Errorf("%s has a dependency of the kind %q, for which %s runs code", name, found[1], manager)
		}
	}
	return checkMembers(c)
}

var builtSource = text.LazyRegexp(`(?:": *"|@)(exec:|git\+file:)[^"\s]`)
