package python

import (
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/internal/tree"
)

// describePackages records the hashes of each package's wheels and source archive, in the layouts of uv, Poetry, PDM and pylock.toml.
func describePackages(packages lockfile.Listing, root *tree.Node) {
	if !packages.Details {
		return
	}
	for _, entry := range packages.Entries {
		// Early versions of Poetry and PDM keep the files in a table at the end.
		name, table := entry.Get("name").Text(), root.Get("metadata", "files")
		lists := []*tree.Node{table.Get(name), table.Get(name + " " + entry.Get("version").Text())}
		for _, key := range []string{"files", "sdist", "wheels", "archive"} {
			lists = append(lists, entry.Get(key))
		}
		for _, list := range lists {
			for _, file := range list.OneOrMany() {
				packages.Describe(entry.Index, "", file.Get("hash").Text())
				for _, hash := range file.Get("hashes").Entries() {
					packages.Describe(entry.Index, "", hash.Key+":"+hash.Value.Text())
				}
			}
		}
	}
}
