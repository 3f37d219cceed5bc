package npm

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/jsondoc"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/internal/npmspec"
	"github.com/blastradius/blastradius/internal/relock"
	"github.com/blastradius/blastradius/internal/tree"
)

// releases asks the user's npm, whichever manager writes the lockfile, since no other can list every version's dependencies.
// It works in a folder of its own, because several are asked for at once.
func releases(ctx context.Context, c *relock.Copy, name, from string) ([]relock.Release, error) {
	if !relock.IsPlainWord(name) || !relock.IsPlainWord(from) || !admits(">="+from, from) {
		return nil, nil
	}
	dir, err := os.MkdirTemp(filepath.Dir(c.Root), "view")
	if err != nil {
		return nil, err
	}
	view := relock.Copy{Root: dir, Lockfile: "package.json", Runner: c.Runner}
	if err := view.Put("package.json", "{}"); err != nil {
		return nil, err
	}
	if err := view.Put(".npmrc", allowedNpmrc(c.Source(".npmrc")+"\n"+otherRegistries(c))); err != nil {
		return nil, err
	}
	out, err := view.Run(ctx, []string{noGit}, "npm", "view", "--json", "--no-update-notifier", "--loglevel=error", "--prefix", dir, "--",
		name+"@>="+from, "name", "version", "deprecated", "dependencies", "optionalDependencies", "peerDependencies")
	if err != nil {
		return nil, fmt.Errorf("the versions of %s could not be listed: %w", name, err)
	}
	root, _ := jsondoc.Parse(out) // npm prints nothing when no version matches.
	var found []relock.Release
	for _, entry := range root.OneOrMany() {
		notice := entry.Get("deprecated").Text()
		found = append(found, relock.Release{Version: entry.Get("version").Text(), Ranges: rangesOf(entry), Deprecated: notice != "" && notice != "false"})
	}
	return found, nil
}

// otherRegistries spells the registries of the lockfile's own manager as .npmrc does.
func otherRegistries(c *relock.Copy) string {
	switch {
	case c.Name() == "bun.lock":
		return bunRegistries(c.Source("bunfig.toml"))
	case c.Name() != "yarn.lock":
		return ""
	case isBerry(c.Source(c.Name())):
		return berryRegistries(c.Source(".yarnrc.yml"))
	default:
		return classicRegistries(c.Source(".yarnrc"))
	}
}

// rangesOf is what a package asks of its dependencies, by their own names. A dependency's range outranks a peer's.
func rangesOf(entry *tree.Node) map[string]string {
	ranges := map[string]string{}
	for _, table := range []string{"peerDependencies", "requires", "dependencies", "optionalDependencies"} {
		for _, request := range entry.Get(table).Entries() {
			if request.Value.Is(tree.Scalar) {
				spec := npmspec.Parse(request.Key, request.Value.Text())
				ranges[spec.Name] = spec.Range
			}
		}
	}
	return ranges
}

// describeRanges records rangesOf, if the caller asked for details.
func describeRanges(b *lockfile.Builder, index int32, entry *tree.Node) {
	if !b.Details || index == dep.Local {
		return
	}
	if ranges := rangesOf(entry); len(ranges) > 0 {
		b.Describe(index, "")
		b.Lock.Packages[index].Details.Ranges = ranges
	}
}
