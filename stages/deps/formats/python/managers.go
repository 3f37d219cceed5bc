package python

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/relock"
	"github.com/blastradius/blastradius/internal/text"
	"github.com/blastradius/blastradius/internal/tomldoc"
)

const projectFile = "pyproject.toml"

var (
	uvLockFormat     = text.LazyRegexp(`(?m)^version = (\d+)$`)
	uvLockHost       = text.LazyRegexp(`\b(?:registry|url) = "\w+://([^/"]*)`)
	poetryLockFormat = text.LazyRegexp(`(?m)^lock-version = "([^"]*)"`)
	poetryLockHost   = text.LazyRegexp(`(?m)^url = "\w+://([^/"]*)`)
)

// Managers lists the programs that write this family's lockfiles. Pipenv, PDM and pip-compile cannot be kept from building packages.
func Managers() []relock.Manager {
	command := func(start string) func(relock.Move) string {
		return func(move relock.Move) string { return start + " " + move.Name }
	}
	return []relock.Manager{
		{
			Name: "uv", Owns: relock.Named("uv.lock"), Command: command("uv lock --upgrade-package"),
			Check: checkUV, Write: lockUV("=="), Loosely: lockUV(">="),
			Format: relock.FormatIn(uvLockFormat), Hosts: relock.Matches(uvLockHost),
		},
		{
			Name: "Poetry", Owns: relock.Named("poetry.lock"), Command: command("poetry update --lock"),
			Check: checkPoetry, Write: writePoetry, Loosely: updatePoetry,
			Format: relock.FormatIn(poetryLockFormat), Hosts: relock.Matches(poetryLockHost),
		},
		{Name: "Pipenv", Owns: relock.Named("Pipfile.lock"), Command: command("pipenv upgrade")},
		{Name: "PDM", Owns: relock.Named("pdm.lock"), Command: command("pdm update --no-sync")},
	}
}

// Generated gives the command for a requirements file that a program wrote, and that an edit would put out of step; empty for any other.
func Generated(file dep.File, content, name string) string {
	isCompiled := file.Project != nil && len(file.Project.CompiledFrom) > 0
	switch {
	case !isRequirementsFile(file.Path) || !isCompiled && !strings.Contains(content, "--hash"):
		return ""
	case strings.Contains(content, "uv export"):
		return "uv lock --upgrade-package " + name + " && uv export"
	case strings.Contains(content, "uv pip compile"):
		return "uv pip compile --upgrade-package " + name
	default:
		return "pip-compile --upgrade-package " + name
	}
}

func checkUV(ctx context.Context, c *relock.Copy) error {
	if !c.Has(projectFile) {
		return errors.New("there is no pyproject.toml beside uv.lock")
	}
	for _, importer := range c.Lock().Importers {
		if name := path.Join(importer.Dir, projectFile); computedField(c.Source(name)) != "" {
			return fmt.Errorf("%s has its %s computed by a build backend, which uv would run", name, computedField(c.Source(name)))
		}
	}
	return c.AskVersion(ctx, nil, "uv", "--version")
}

// computedField names what uv could learn of a project only by building it; empty for nothing.
// It builds the repository's own projects in spite of --no-build.
func computedField(pyproject string) string {
	root, _ := tomldoc.Parse(pyproject) // uv reports one that is broken.
	for _, field := range root.Get("project", "dynamic").Texts() {
		if slices.Contains([]string{"version", "dependencies", "optional-dependencies", "requires-python"}, field) {
			return field
		}
	}
	switch {
	case root.Get("project") == nil && root.Get("build-system") != nil:
		return "metadata"
	case root.Get("tool", "poetry") != nil && root.Get("project", "dependencies") == nil:
		return "dependencies"
	default:
		return ""
	}
}

// lockUV builds nothing: a package whose metadata is computed by its own code is an error. uv moves a parent where it has to.
func lockUV(operator string) func(context.Context, *relock.Copy, []relock.Move) error {
	return func(ctx context.Context, c *relock.Copy, moves []relock.Move) error {
		// The lockfile need not list every project that uv would find.
		projects := slices.DeleteFunc(c.Manifests(projectFile), func(name string) bool { return computedField(c.Source(name)) != "" })
		if err := c.Take(append(projects, c.Name())...); err != nil {
			return err
		}
		if c.Has("uv.toml") {
			if err := putUVSettings(c); err != nil {
				return err
			}
		}
		// The flags outrank [tool.uv], in which a repository could choose a cache of its own, or a program for credentials.
		// Without isolation, uv installs no build backend from an index of the repository's choice.
		args := []string{
			"lock", "--no-build", "--no-build-isolation", "--no-python-downloads", "--keyring-provider=disabled", "--no-progress",
			"--cache-dir", path.Join(c.Root, "../uv"),
		}
		for _, move := range moves {
			args = append(args, "--upgrade-package="+move.Name+operator+move.To)
		}
		_, err := c.Run(ctx, nil, "uv", args...)
		return err
	}
}

func putUVSettings(c *relock.Copy) error {
	root, err := tomldoc.Parse(c.Source("uv.toml"))
	if err != nil {
		return errors.New("uv.toml cannot be read")
	}
	settings, err := toml.Marshal(relock.Allowed(root,
		"index", "index-url", "extra-index-url", "index-strategy", "resolution", "prerelease", "fork-strategy", "exclude-newer", "exclude-newer-package"))
	return errors.Join(err, c.Put("uv.toml", string(settings)))
}

// runPoetry leaves Poetry unable to make the environment in which it would build a source archive to learn its dependencies.
func runPoetry(ctx context.Context, c *relock.Copy, args ...string) error {
	variables := []string{"POETRY_VIRTUALENVS_CREATE=false", "VIRTUALENV_CREATOR=none", "POETRY_KEYRING_ENABLED=false"}
	_, err := c.Run(ctx, variables, "poetry", append(args, "--no-plugins", "--no-interaction", "--no-ansi")...)
	return err
}

var builtSource = text.LazyRegexp(`(?m)^type = "(git|directory|file)"`)

func checkPoetry(ctx context.Context, c *relock.Copy) error {
	root, err := tomldoc.Parse(c.Source(projectFile))
	switch source := builtSource().FindStringSubmatch(c.Source(c.Name())); {
	case err != nil || !c.Has(projectFile):
		return errors.New("there is no pyproject.toml beside poetry.lock that can be read")
	case source != nil:
		return fmt.Errorf("a dependency has a source of the type %s, which Poetry builds with its own code", source[1])
	case root.Get("tool", "poetry", "requires-plugins") != nil:
		return errors.New("the project requires plugins, which Poetry would run")
	}
	return c.AskVersion(ctx, nil, "poetry", "--version", "--no-plugins")
}

// writePoetry asks for the exact versions in a group of its own, and then drops the group. Poetry keeps what is locked.
func writePoetry(ctx context.Context, c *relock.Copy, moves []relock.Move) error {
	var pinned strings.Builder
	pinned.WriteString(c.Source(projectFile) + "\n[tool.poetry.group.blastradius.dependencies]\n")
	for _, move := range slices.CompactFunc(slices.Clone(moves), func(a, b relock.Move) bool { return a.Name == b.Name }) {
		fmt.Fprintf(&pinned, "%q = %q\n", move.Name, "=="+move.To)
	}
	lock := []string{"lock"}
	if strings.HasPrefix(c.Version, "1.") {
		lock = append(lock, "--no-update")
	}
	if err := errors.Join(c.Take(c.Name()), c.Put(projectFile, pinned.String())); err != nil {
		return err
	}
	if err := runPoetry(ctx, c, lock...); err != nil {
		return err
	}
	if err := c.Take(projectFile); err != nil {
		return err
	}
	return runPoetry(ctx, c, lock...)
}

func updatePoetry(ctx context.Context, c *relock.Copy, moves []relock.Move) error {
	if err := c.Take(c.Name(), projectFile); err != nil {
		return err
	}
	return runPoetry(ctx, c, append([]string{"update", "--lock"}, relock.WithParents(moves)...)...)
}
