package load

import (
	"context"
	"slices"
)

// DiscoverAll finds the trees at the paths, less those that are excluded, each folder once.
func (l Loader) DiscoverAll(ctx context.Context, paths []string) ([]Tree, error) {
	var trees []Tree
	position := map[string]int{}
	for _, path := range paths {
		found, err := l.Discover(ctx, path)
		if err != nil {
			return nil, err
		}
		for _, tree := range found {
			if l.Exclude.Repository(tree.Identity.Key, tree.Identity.Name, tree.Dir) {
				continue
			}
			if i, seen := position[tree.Dir]; seen {
				trees[i].Join(tree)
				continue
			}
			position[tree.Dir] = len(trees)
			trees = append(trees, tree)
		}
	}
	return trees, nil
}

// Name is the repository's, as owner/name where it has a remote.
func (t Tree) Name() string { return t.Identity.Name }

// Labels names each folder by the shortest of its name, identity and path that no other one has.
func Labels(trees []Tree) map[string]string {
	names, keys := map[string]int{}, map[string]int{}
	for _, tree := range trees {
		names[tree.Identity.Name]++
		keys[tree.Identity.Key]++
	}
	labels := map[string]string{}
	for _, tree := range trees {
		switch {
		case names[tree.Identity.Name] == 1:
			labels[tree.Dir] = tree.Identity.Name
		case keys[tree.Identity.Key] == 1:
			labels[tree.Dir] = tree.Identity.Key
		default:
			labels[tree.Dir] = tree.Dir
		}
	}
	return labels
}

// Primaries maps each repository's identity to the folder of its primary checkout. A second clone is no second consumer.
func Primaries(trees []Tree) map[string]string {
	primaries := map[string]string{}
	for _, tree := range slices.SortedFunc(slices.Values(trees), ComparePrimacy) {
		if _, taken := primaries[tree.Identity.Key]; !taken {
			primaries[tree.Identity.Key] = tree.Dir
		}
	}
	return primaries
}
