package cargo

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/blastradius/blastradius/internal/relock"
	"github.com/blastradius/blastradius/internal/text"
	"github.com/blastradius/blastradius/internal/tomldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

var (
	lockFormat = text.LazyRegexp(`(?m)^(version = \d+|\[metadata\])$`)
	lockHost   = text.LazyRegexp(`(?m)^source = "\w+\+\w+://([^/"]*)`)
)

// Managers lists Cargo.
func Managers() []relock.Manager {
	return []relock.Manager{{
		Name: "Cargo", Owns: relock.Named("Cargo.lock"),
		Command: func(move relock.Move) string { return "cargo " + strings.Join(precisely(move), " ") },
		Check:   checkCargo, Write: writeCargo, Loosely: writeWithParents,
		Format: relock.FormatIn(lockFormat), Hosts: relock.Matches(lockHost),
	}}
}

func precisely(move relock.Move) []string {
	return []string{"update", "--package", move.Name + "@" + move.From, "--precise", move.To}
}

func checkCargo(ctx context.Context, c *relock.Copy) error {
	if !c.Has("Cargo.toml") {
		return errors.New("there is no Cargo.toml beside Cargo.lock")
	}
	if _, err := allowedConfig(c); err != nil {
		return err
	}
	return c.AskVersion(ctx, nil, "cargo", "--version")
}

func writeCargo(ctx context.Context, c *relock.Copy, moves []relock.Move) error {
	if err := fill(c); err != nil {
		return err
	}
	for _, move := range moves {
		// An earlier move, or a raised requirement, may have taken this package along.
		if !strings.Contains(c.Get(c.Name()), "name = \""+move.Name+"\"\nversion = \""+move.From+"\"") {
			continue
		}
		if _, err := c.Run(ctx, nil, "cargo", precisely(move)...); err != nil {
			return err
		}
	}
	return nil
}

// writeWithParents takes the packages and their parents to the newest versions that their own ranges admit.
func writeWithParents(ctx context.Context, c *relock.Copy, moves []relock.Move) error {
	args := []string{"update"}
	for _, locked := range c.Lock().Packages {
		if slices.Contains(relock.WithParents(moves), locked.Name) {
			args = append(args, "--package="+locked.Name+"@"+locked.Version)
		}
	}
	if err := fill(c); err != nil {
		return err
	}
	_, err := c.Run(ctx, nil, "cargo", args...)
	return err
}

// fill leaves out rust-toolchain.toml, which can name a program. Cargo wants each crate to have a target, so its sources are there, empty.
func fill(c *relock.Copy) error {
	manifests := c.Manifests("Cargo.toml")
	config, err := allowedConfig(c)
	if err := errors.Join(err, c.Take(append(manifests, c.Name())...), c.Put(".cargo/config.toml", config)); err != nil {
		return err
	}
	for _, name := range manifests {
		if err := c.Put(path.Join(path.Dir(name), "src/lib.rs"), ""); err != nil {
			return err
		}
	}
	for _, file := range c.Paths() {
		if path.Ext(file) == ".rs" {
			if err := c.Put(c.Relative(file), ""); err != nil {
				return err
			}
		}
	}
	return nil
}

// allowedConfig keeps the addresses of registries from the nearest configuration. Its other keys can name programs.
func allowedConfig(c *relock.Copy) (string, error) {
	var written string
	for dir := range manifest.FoldersAbove(c.Lockfile) {
		for _, name := range []string{".cargo/config", ".cargo/config.toml"} {
			if written == "" {
				written = c.Source(c.Relative(path.Join(dir, name)))
			}
		}
	}
	root, _ := tomldoc.Parse(written) // Without its settings Cargo fails, or writes other hosts, which is noticed.
	sources, registries := map[string]any{}, map[string]any{}
	for _, source := range root.Get("source").Entries() {
		if source.Value.Get("directory") != nil || source.Value.Get("local-registry") != nil {
			return "", errors.New("the crates are vendored, and the new versions would be missing there")
		}
		sources[source.Key] = relock.Allowed(source.Value, "replace-with", "registry")
	}
	for _, registry := range root.Get("registries").Entries() {
		registries[registry.Key] = relock.Allowed(registry.Value, "index")
	}
	resolver := relock.Allowed(root.Get("resolver"), "incompatible-rust-versions")
	config, err := toml.Marshal(map[string]any{"source": sources, "registries": registries, "resolver": resolver})
	return string(config), err
}
