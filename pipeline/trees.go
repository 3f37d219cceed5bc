package pipeline

import (
	"context"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/deps/link"
	"github.com/blastradius/blastradius/stages/deps/load"
)

// subject is one repository, loaded and linked.
type subject struct {
	dep.Inventory
	settings dep.Settings
	private  []dep.Artifact
	// tree is the zero value for a repository that came from the index.
	tree load.Tree
}

func newSubject(repo dep.Repository, tree load.Tree) subject {
	s := subject{Inventory: link.Repository(repo), settings: repo.Settings(), private: repo.PrivateNames(), tree: tree}
	if len(tree.Within) > 0 {
		s.narrow()
	}
	return s
}

// narrow keeps the part of the tree that was asked for, and the whole of each lockfile that governs it.
func (s *subject) narrow() {
	covered := func(ref dep.Reference) bool { return s.tree.Covers(ref.File) }
	lockfiles := map[string]bool{}
	for _, pin := range s.Pins {
		if pin.Lockfile != "" && (s.tree.Covers(pin.Lockfile) || slices.ContainsFunc(pin.Users, covered)) {
			lockfiles[pin.Lockfile] = true
		}
	}
	s.References = slices.DeleteFunc(s.References, func(ref dep.Reference) bool { return !covered(ref) })
	s.Pins = slices.DeleteFunc(s.Pins, func(pin dep.Pin) bool { return !lockfiles[pin.Lockfile] && !covered(pin.Reference) })
	s.Gaps = slices.DeleteFunc(s.Gaps, func(gap report.Gap) bool {
		governs := gap.Decisive && s.tree.Beneath(gap.At.File) && bearsOnAny(gap, s.References)
		return !governs && !s.tree.Covers(gap.At.File)
	})
}

func bearsOnAny(gap report.Gap, refs []dep.Reference) bool {
	return gap.Types == report.AnyType || slices.ContainsFunc(refs, func(ref dep.Reference) bool { return gap.Types.Includes(string(ref.Type)) })
}

// discover finds the trees at the paths, less those that are excluded, each folder once.
func (e Env) discover(ctx context.Context, paths []string) ([]load.Tree, error) {
	var trees []load.Tree
	position := map[string]int{}
	loader := e.loader()
	for _, path := range paths {
		found, err := loader.Discover(ctx, path)
		if err != nil {
			return nil, err
		}
		for _, tree := range found {
			i, seen := position[tree.Dir]
			switch {
			case e.Config.Exclude.Repository(tree.Identity.Key, tree.Identity.Name, tree.Dir):
				e.Log.Debug("excluded", "folder", tree.Dir)
			case !seen:
				position[tree.Dir], trees = len(trees), append(trees, tree)
			default:
				trees[i].Join(tree)
			}
		}
	}
	return trees, nil
}

// loadTrees reads the repositories at the paths from disk.
func (e Env) loadTrees(ctx context.Context, paths []string) ([]subject, error) {
	trees, err := e.discover(ctx, paths)
	if err != nil {
		return nil, err
	}
	labels := treeLabels(trees)
	return eachRepository(ctx, e, trees, treeName, func(tree load.Tree) (subject, error) {
		return e.loadTree(labels[tree.Dir], tree)
	})
}

func (e Env) loadTree(name string, tree load.Tree) (subject, error) {
	change, err := e.loader().Tree(tree, nil)
	e.Log.Debug("read", "folder", tree.Dir, "files", len(change.Read))
	return newSubject(dep.Repository{Name: name, Files: change.Read}, tree), err
}

func treeName(tree load.Tree) string { return tree.Identity.Name }

// treeLabels names each folder by the shortest of its name, identity and path that no other one has.
func treeLabels(trees []load.Tree) map[string]string {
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

// consumers leaves out every checkout of a repository but its primary one: a second clone is no second consumer.
func consumers(subjects []subject) []subject {
	ordered := slices.Clone(subjects)
	slices.SortStableFunc(ordered, func(a, b subject) int { return load.ComparePrimacy(a.tree, b.tree) })
	seen := map[string]bool{}
	return slices.DeleteFunc(ordered, func(s subject) bool {
		repeated := seen[s.tree.Identity.Key]
		seen[s.tree.Identity.Key] = s.tree.Identity.Key != ""
		return repeated
	})
}
