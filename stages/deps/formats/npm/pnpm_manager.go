package npm

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/jsondoc"
	"github.com/blastradius/blastradius/internal/relock"
	"github.com/blastradius/blastradius/internal/text"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
)

const pnpmWorkspace = "pnpm-workspace.yaml"

var (
	pnpmLockFormat = text.LazyRegexp(`(?m)^lockfileVersion: *['"]?([\d.]+)`)
	tarballHost    = text.LazyRegexp(`\btarball: *['"]?https?://([^/'"]+)`)
)

func pnpmManager() relock.Manager {
	return relock.Manager{
		Name: "pnpm", Owns: relock.Named("pnpm-lock.yaml"),
		Command: func(move relock.Move) string { return "pnpm update --recursive " + move.Name },
		Check:   checkPNPM, Write: writePNPM, Releases: releases,
		Format: relock.FormatIn(pnpmLockFormat), Hosts: relock.Matches(tarballHost),
	}
}

// pnpmVariables stop pnpm from downloading and running the version of itself that a repository names.
func pnpmVariables() []string {
	return []string{
		noGit, "npm_config_manage_package_manager_versions=false", "npm_config_package_manager_strict=false",
		"pnpm_config_pm_on_fail=ignore", "npm_config_update_notifier=false",
	}
}

func checkPNPM(ctx context.Context, c *relock.Copy) error {
	lock := c.Source(c.Name())
	manifest, _ := jsondoc.Parse(c.Source("package.json"))
	workspace := firstDocument(c.Source(pnpmWorkspace))
	switch {
	case c.Has(".pnpmfile.cjs") || c.Has(".pnpmfile.mjs") || strings.Contains(lock, "\npnpmfileChecksum:"):
		return errors.New("a pnpmfile takes part in resolving, and is the repository's own code")
	case workspace.Get("configDependencies") != nil || manifest.Get("pnpm", "configDependencies") != nil:
		return errors.New("configDependencies may hold hooks, which pnpm would run")
	}
	if err := errors.Join(checkSources(c, "pnpm"), fill(c)); err != nil {
		return err
	}
	if err := c.AskVersion(ctx, pnpmVariables(), "pnpm", "--version"); err != nil {
		return err
	}
	// Another major would resolve everything again, and write its own format.
	format := relock.FormatIn(pnpmLockFormat)(lock)
	writer, known := map[string]string{"5.3": "6", "5.4": "7", "6.0": "8", "6.1": "8", "9.0": ">=9"}[format]
	if known && !isVersion(c, writer) {
		return fmt.Errorf("pnpm %s is installed, and a lockfile of version %s needs pnpm %s", c.Version, format, writer)
	}
	return nil
}

// writePNPM overrides each version, and then drops the overrides. pnpm prefers the locked versions when it resolves again.
func writePNPM(ctx context.Context, c *relock.Copy, moves []relock.Move) error {
	workspace := firstDocument(c.Source(pnpmWorkspace))
	settings := allowedWorkspace(workspace)
	install := func(settings map[string]any) error {
		if len(settings) > 0 {
			if err := c.Put(pnpmWorkspace, asJSON(settings)); err != nil {
				return err
			}
		}
		_, err := c.Run(ctx, pnpmVariables(), "pnpm", "install", "--lockfile-only", "--no-frozen-lockfile", "--ignore-scripts", "--ignore-pnpmfile")
		return err
	}
	if err := fill(c); err != nil {
		return err
	}
	inManifest, pinned := pnpmOverrides(c, moves), settings
	if workspace.Get("overrides") != nil || isVersion(c, ">=11") {
		overrides, _ := relock.Plain(workspace.Get("overrides")).(map[string]any)
		if overrides == nil {
			overrides = map[string]any{}
		}
		for selector, to := range inManifest {
			overrides[selector] = to
		}
		settings["ignoreScripts"] = true // This has the file written again even where the repository has none.
		inManifest, pinned = nil, maps.Clone(settings)
		pinned["overrides"] = overrides
	}
	if err := overriding(c, moves, []string{"pnpm", "overrides"}, inManifest, func() error { return install(pinned) }); err != nil {
		return err
	}
	if err := install(settings); err != nil {
		return err
	}
	return keepRegistry(c)
}

// pnpmOverrides also holds each parent to a later version that it has, since pnpm overrides every range that overlaps a selector.
func pnpmOverrides(c *relock.Copy, moves []relock.Move) map[string]string {
	overrides, packages := overridesOf(c, moves), c.Lock().Packages
	for _, parent := range packages {
		for _, index := range parent.Needs {
			child := packages[index]
			isCaught := func(move relock.Move) bool { return move.Name == child.Name && admits(">"+move.To, child.Version) }
			isMoved := func(move relock.Move) bool { return move.Name == child.Name && move.From == child.Version }
			if slices.ContainsFunc(moves, isCaught) && admits("*", parent.Version) {
				kept := child.Version
				if at := slices.IndexFunc(moves, isMoved); at >= 0 {
					kept = moves[at].To
				}
				overrides[parent.Name+"@"+parent.Version+">"+child.Name] = kept
			}
		}
	}
	return overrides
}

func allowedWorkspace(workspace *tree.Node) map[string]any {
	return relock.Allowed(workspace, strings.Fields(`packages catalog catalogs overrides packageExtensions patchedDependencies
		peerDependencyRules allowedDeprecatedVersions ignoredOptionalDependencies autoInstallPeers strictPeerDependencies dedupePeerDependents
		dedupePeers resolutionMode resolvePeersFromWorkspaceRoot linkWorkspacePackages preferWorkspacePackages excludeLinksFromLockfile
		sharedWorkspaceLockfile lockfileIncludeTarballUrl peersSuffixMaxLength injectWorkspacePackages minimumReleaseAge
		minimumReleaseAgeExclude trustPolicy trustPolicyExclude blockExoticSubdeps`)...)
}

// firstDocument is nil for a file that is missing or broken, which the loader reports.
func firstDocument(yaml string) *tree.Node {
	if documents, _ := yamldoc.Parse(yaml); len(documents) > 0 {
		return documents[0]
	}
	return nil
}
