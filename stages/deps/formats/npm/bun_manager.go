package npm

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/relock"
	"github.com/blastradius/blastradius/internal/text"
	"github.com/blastradius/blastradius/internal/tomldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

var bunHost = text.LazyRegexp(`", "https?://([^/"]+)`)

func bunManager() relock.Manager {
	return relock.Manager{
		Name: "Bun", Owns: relock.Named("bun.lock"),
		Command: func(move relock.Move) string { return "bun update " + move.Name },
		Check:   checkBun, Write: writeBun, Releases: releases,
		Format: relock.FormatIn(jsonLockFormat), Hosts: relock.Matches(bunHost),
	}
}

func checkBun(ctx context.Context, c *relock.Copy) error {
	if err := checkSources(c, "Bun"); err != nil {
		return err
	}
	if err := c.AskVersion(ctx, nil, "bun", "--version"); err != nil {
		return err
	}
	if !isVersion(c, ">=1.2") {
		return fmt.Errorf("the installed Bun is %s, and bun.lock needs 1.2 or later", c.Version)
	}
	return nil
}

// writeBun overrides a package by its name where only one version is locked. Otherwise Bun takes the newest in each range.
func writeBun(ctx context.Context, c *relock.Copy, moves []relock.Move) error {
	// bunfig.toml is left out, as it can name a security scanner, which is code.
	npmrc := allowedNpmrc(c.Source(".npmrc") + "\n" + bunRegistries(c.Source("bunfig.toml")))
	if err := errors.Join(fill(c), c.Put(".npmrc", npmrc)); err != nil {
		return err
	}
	run := func(args ...string) error {
		_, err := c.Run(ctx, []string{noGit}, "bun", append(args, "--lockfile-only", "--ignore-scripts", "--no-progress")...)
		return err
	}
	exact := map[string]string{}
	var newest []relock.Move
	for _, move := range moves {
		if slices.ContainsFunc(c.Lock().Packages, func(p dep.Package) bool { return p.Name == move.Name && p.Version != move.From }) {
			newest = append(newest, move)
		} else {
			exact[move.Name] = move.To
		}
	}
	err := overriding(c, moves, []string{"overrides"}, exact, func() error {
		if err := run("install"); err != nil || len(newest) == 0 {
			return err
		}
		return run(append([]string{"update"}, relock.Names(newest)...)...)
	})
	if err != nil {
		return err
	}
	if err := run("install"); err != nil {
		return err
	}
	return keepBunRegistry(c)
}

var bunArchive = text.LazyRegexp(`", "https?://[^"]+/-/[^"]+", `)

// keepBunRegistry is keepRegistry, for a lockfile that leaves the address empty where the registry is the usual one.
func keepBunRegistry(c *relock.Copy) error {
	if bunArchive().MatchString(c.Source(c.Name())) {
		return keepRegistry(c)
	}
	return c.Put(c.Name(), bunArchive().ReplaceAllString(c.Get(c.Name()), `", "", `))
}

func bunRegistries(bunfig string) string {
	root, _ := tomldoc.Parse(bunfig) // The loader reports one that is broken.
	var lines strings.Builder
	lines.WriteString(registryLine("", manifest.ScalarOrField(root.Get("install", "registry"), "url").Text()))
	for _, scope := range root.Get("install", "scopes").Entries() {
		lines.WriteString(registryLine(scope.Key, manifest.ScalarOrField(scope.Value, "url").Text()))
	}
	return lines.String()
}
