package composer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/blastradius/blastradius/internal/jsondoc"
	"github.com/blastradius/blastradius/internal/relock"
	"github.com/blastradius/blastradius/internal/text"
)

var (
	lockFormat = text.LazyRegexp(`"plugin-api-version": "(\d+)`)
	lockHost   = text.LazyRegexp(`"(?:source|dist)": \{[^}]*?"url": "\w+://([^/"]*)`)
)

// Managers lists Composer.
func Managers() []relock.Manager {
	return []relock.Manager{{
		Name: "Composer", Owns: relock.Named("composer.lock"),
		Command: func(move relock.Move) string { return "composer update --no-install --with-dependencies " + move.Name },
		Check:   checkComposer, Write: writeComposer, Loosely: updateWithParents,
		Format: relock.FormatIn(lockFormat), Hosts: relock.Matches(lockHost),
	}}
}

func checkComposer(ctx context.Context, c *relock.Copy) error {
	root, err := jsondoc.Parse(c.Source("composer.json"))
	if err != nil {
		return errors.New("there is no composer.json beside composer.lock that can be read")
	}
	repositories := root.Get("repositories").Elements()
	for _, named := range root.Get("repositories").Entries() {
		repositories = append(repositories, named.Value)
	}
	for _, repository := range repositories {
		if kind := repository.Get("type").Text(); kind != "" && kind != "composer" && kind != "package" {
			return fmt.Errorf("composer.json has a repository of the type %q, which Composer reads with other programs", kind)
		}
	}
	return c.AskVersion(ctx, nil, "composer", "--version", "--no-plugins", "--no-interaction")
}

func writeComposer(ctx context.Context, c *relock.Copy, moves []relock.Move) error {
	args := relock.Names(moves)
	for _, move := range moves {
		args = append(args, "--with="+move.Name+":"+move.To)
	}
	return update(ctx, c, args)
}

func updateWithParents(ctx context.Context, c *relock.Copy, moves []relock.Move) error {
	return update(ctx, c, append(relock.WithParents(moves), "--with-all-dependencies"))
}

func update(ctx context.Context, c *relock.Copy, args []string) error {
	manifest, err := disarmed(c.Source("composer.json"))
	if err := errors.Join(err, c.Put("composer.json", manifest), c.Take(c.Name())); err != nil {
		return err
	}
	// The extensions of this machine's PHP say nothing of the one that runs the project.
	flags := []string{"update", "--no-install", "--no-scripts", "--no-plugins", "--no-interaction", "--no-progress", "--ignore-platform-req=ext-*"}
	variables := []string{"COMPOSER=composer.json", "COMPOSER_NO_AUDIT=1", "COMPOSER_ALLOW_SUPERUSER=1", "COMPOSER_NO_SECURITY_BLOCKING=1"}
	_, err = c.Run(ctx, variables, "composer", append(flags, args...)...)
	return err
}

// disarmed drops the scripts and most of the configuration. What the lockfile's content-hash covers stays as it is written.
func disarmed(manifest string) (string, error) {
	var fields, config map[string]json.RawMessage
	if err := json.Unmarshal([]byte(manifest), &fields); err != nil {
		return "", err
	}
	_ = json.Unmarshal(fields["config"], &config) // There may be none.
	allowed := map[string]json.RawMessage{}
	for _, key := range []string{"platform", "secure-http", "preferred-install"} {
		if config[key] != nil {
			allowed[key] = config[key]
		}
	}
	delete(fields, "scripts")
	fields["config"], _ = json.Marshal(allowed) // It holds only what was just parsed.
	written, err := json.Marshal(fields)
	return string(written), err
}
