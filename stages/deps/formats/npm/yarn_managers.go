package npm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/blastradius/blastradius/internal/relock"
	"github.com/blastradius/blastradius/internal/text"
)

var (
	berryLockFormat = text.LazyRegexp(`(?m)^__metadata:\n +(version: .*(?:\n +cacheKey: .*)?)`)
	berryHost       = text.LazyRegexp(`__archiveUrl=https?%3A%2F%2F([\w.-]+)`)
)

func yarnVariables() []string { return []string{noGit, "YARN_IGNORE_PATH=1"} }

func classicYarnManager() relock.Manager {
	return relock.Manager{
		Name: "Yarn", Owns: relock.Named("yarn.lock"),
		Command: func(move relock.Move) string {
			return "yarn upgrade " + strings.Join(relock.WithParents([]relock.Move{move}), " ")
		},
		Check: checkClassicYarn, Write: writeClassicYarn, Releases: releases,
		Format: func(lock string) string { return fmt.Sprint(isBerry(lock)) }, Hosts: relock.Matches(resolvedHost),
	}
}

func checkClassicYarn(ctx context.Context, c *relock.Copy) error {
	if strings.Contains(c.Source(".yarnrc"), "yarn-offline-mirror") {
		return errors.New("the offline mirror would lack the new archives")
	}
	return checkYarn(ctx, c, "1")
}

func checkYarn(ctx context.Context, c *relock.Copy, wanted string) error {
	if err := errors.Join(checkSources(c, "Yarn"), fill(c)); err != nil {
		return err
	}
	if err := c.AskVersion(ctx, yarnVariables(), "yarn", "--version"); err != nil {
		return err
	}
	if !isVersion(c, wanted) {
		return fmt.Errorf("the installed Yarn is %s, and this lockfile needs Yarn %s (a copy in the repository is never run)", c.Version, wanted)
	}
	return nil
}

// writeClassicYarn has to install, as Yarn 1 cannot write a lockfile alone.
func writeClassicYarn(ctx context.Context, c *relock.Copy, moves []relock.Move) error {
	return writeYarn(c, moves, false, func() error {
		var yarnrc strings.Builder
		registries := allowedNpmrc(classicRegistries(c.Source(".yarnrc")))
		for line := range strings.Lines(registries) {
			key, address, _ := strings.Cut(strings.TrimSpace(line), "=")
			fmt.Fprintf(&yarnrc, "%q %q\n", key, address)
		}
		err := errors.Join(c.Put(".yarnrc", yarnrc.String()), c.Put(".npmrc", allowedNpmrc(c.Source(".npmrc"))))
		if err != nil {
			return err
		}
		_, err = c.Run(ctx, yarnVariables(), "yarn", "install", "--ignore-scripts", "--ignore-engines", "--ignore-platform",
			"--non-interactive", "--no-progress", "--no-bin-links", "--production=false", "--silent")
		return err
	})
}

func classicRegistries(yarnrc string) string {
	var lines strings.Builder
	for line := range strings.Lines(yarnrc) {
		if words := strings.Fields(strings.ReplaceAll(line, `"`, " ")); len(words) == 2 && strings.HasSuffix(words[0], "registry") {
			fmt.Fprintf(&lines, "%s=%s\n", words[0], words[1])
		}
	}
	return lines.String()
}

func berryManager() relock.Manager {
	return relock.Manager{
		Name: "Yarn", Owns: func(lockfile, lock string) bool { return relock.Named("yarn.lock")(lockfile, lock) && isBerry(lock) },
		Command: func(move relock.Move) string { return "yarn up --recursive " + move.Name },
		Check:   checkBerry, Write: writeBerry, Releases: releases,
		Format: relock.FormatIn(berryLockFormat), Hosts: relock.Matches(berryHost),
	}
}

func checkBerry(ctx context.Context, c *relock.Copy) error {
	if len(firstDocument(c.Source(".yarnrc.yml")).Get("plugins").Elements()) > 0 {
		return errors.New("the plugins in .yarnrc.yml may take part in resolving, and are the repository's own code")
	}
	return checkYarn(ctx, c, ">=3")
}

func writeBerry(ctx context.Context, c *relock.Copy, moves []relock.Move) error {
	settings := relock.Allowed(firstDocument(c.Source(".yarnrc.yml")), strings.Fields(`npmRegistryServer npmScopes npmRegistries npmAuthToken
		npmAlwaysAuth unsafeHttpWhitelist compressionLevel packageExtensions catalog catalogs defaultProtocol enableTransparentWorkspaces
		npmMinimalAgeGate npmPreapprovedPackages supportedArchitectures`)...)
	dropVariables(settings)
	variables := append(yarnVariables(), "YARN_ENABLE_SCRIPTS=0", "YARN_ENABLE_TELEMETRY=0", "YARN_ENABLE_IMMUTABLE_INSTALLS=0", "YARN_ENABLE_COLORS=0")
	err := writeYarn(c, moves, true, func() error {
		manifest, err := withoutBuilds(c.Get("package.json"))
		if err := errors.Join(err, c.Put("package.json", manifest), c.Put(".yarnrc.yml", asJSON(settings))); err != nil {
			return err
		}
		_, err = c.Run(ctx, variables, "yarn", "install", "--mode=update-lockfile")
		return err
	})
	if err != nil {
		return err
	}
	return c.Put(c.Name(), withBuildsOf(c.Source(c.Name()), c.Get(c.Name())))
}

// withoutBuilds marks no package as built. That mark outranks the setting that turns scripts off, and lets an exec: dependency run.
func withoutBuilds(manifest string) (string, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal([]byte(manifest), &fields); err != nil || fields["dependenciesMeta"] == nil {
		return manifest, err
	}
	var marks map[string]map[string]any
	if err := json.Unmarshal(fields["dependenciesMeta"], &marks); err != nil {
		return "", fmt.Errorf("dependenciesMeta in package.json: %w", err)
	}
	for _, mark := range marks {
		if mark["built"] != nil {
			mark["built"] = false
		}
	}
	fields["dependenciesMeta"] = json.RawMessage(asJSON(marks))
	return asJSON(fields), nil
}

var rootMarks = text.LazyRegexp(`(?m)^  resolution: ".*@workspace:\."\n(?:  .*\n)*?  dependenciesMeta:\n((?:    .*\n)*)`)

// withBuildsOf gives a new lockfile the marks that withoutBuilds hid, from the old one.
func withBuildsOf(before, after string) string {
	old, at := rootMarks().FindStringSubmatch(before), rootMarks().FindStringSubmatchIndex(after)
	if old == nil || at == nil {
		return after
	}
	return after[:at[2]] + old[1] + after[at[3]:]
}

// dropVariables removes the settings that name an environment variable, as allowedNpmrc does.
func dropVariables(settings map[string]any) {
	for key, value := range settings {
		if nested, isMap := value.(map[string]any); isMap {
			dropVariables(nested)
		} else if strings.Contains(fmt.Sprint(value), "${") {
			delete(settings, key)
		}
	}
}

func berryRegistries(yarnrc string) string {
	root := firstDocument(yarnrc)
	var lines strings.Builder
	lines.WriteString(registryLine("", root.Get("npmRegistryServer").Text()))
	for _, scope := range root.Get("npmScopes").Entries() {
		lines.WriteString(registryLine(scope.Key, scope.Value.Get("npmRegistryServer").Text()))
	}
	return lines.String()
}

// registryLine is a line of .npmrc; empty for no address.
func registryLine(scope, address string) string {
	switch {
	case address == "":
		return ""
	case scope == "":
		return "registry=" + address + "\n"
	default:
		return "@" + strings.TrimPrefix(scope, "@") + ":registry=" + address + "\n"
	}
}
