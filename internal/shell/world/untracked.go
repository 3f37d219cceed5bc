package world

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/text"
)

// Other is a path that the index lacks.
type Other struct {
	Path    string
	Node    *Node
	Ignored bool
}

// Excludes is the ignore rules that come from outside the work tree.
func (t *Worktree) Excludes() git.Ignores {
	settings := cmp.Or(t.w.Getenv("XDG_CONFIG_HOME"), Join(t.w.Home, ".config"))
	file := cmp.Or(t.Settings().Get("core.excludesfile"), Join(settings, "git/ignore"))
	if rest, ok := strings.CutPrefix(file, "~/"); ok {
		file = Join(t.w.Home, rest)
	}
	global, _ := t.w.Read(file)
	rules := git.Ignores{}.With("", text.Normal(global))
	if t.Own.Dir != "" {
		rules = rules.With("", t.Own.Excludes())
	}
	return rules
}

// Listing says how to look for untracked files.
type Listing struct {
	// Extra holds ignore patterns that outrank all files, and OnlyExtra leaves those files unread.
	Extra     []string
	OnlyExtra bool
	// Visit hears of each file, and of each folder with nothing tracked in it, for which it says whether to go in.
	Visit func(Other) bool
}

// Others walks what the index lacks, by the ignore files as they are by now.
func (t *Worktree) Others(listing Listing) {
	walk := othersWalk{t, listing, git.Ignores{}.With("", strings.Join(listing.Extra, "\n")), map[string]bool{}}
	for file := range t.Index() {
		for dir := path.Dir(file); dir != "." && !walk.tracked[dir]; dir = path.Dir(dir) {
			walk.tracked[dir] = true
		}
	}
	var rules git.Ignores
	if !listing.OnlyExtra {
		rules = t.Excludes()
	}
	walk.folder(t.w.Follow(t.Dir), "", rules, false)
}

type othersWalk struct {
	*Worktree
	Listing
	extra git.Ignores
	// tracked holds the folders with something of the index in them.
	tracked map[string]bool
}

func (o othersWalk) folder(folder *Node, prefix string, rules git.Ignores, ignored bool) {
	if file := folder.Child(".gitignore"); file.IsFile() && !o.OnlyExtra {
		rules = rules.With(prefix, text.Normal(o.textOf(file.Content())))
	}
	all := slices.Concat(rules, o.extra)
	for _, node := range folder.Children() {
		other := Other{Path: prefix + node.Name, Node: node}
		staged := o.index[other.Path]
		if node.Name == ".git" || staged != nil && (!node.IsDir() || staged.Mode == git.SubmoduleMode) || o.w.Stopped() {
			continue
		}
		other.Ignored = ignored || all.Match(other.Path, node.IsDir())
		if (node.IsDir() && o.tracked[other.Path] || o.Visit(other)) && node.IsDir() {
			o.folder(node, other.Path+"/", rules, other.Ignored)
		}
	}
}

// textOf also reads what git has just checked out.
func (t *Worktree) textOf(content *Content) string {
	if content.Origin != "" || content.Blob == "" || !Known(content.Blob) || content.Text != Unknown {
		return Text(content)
	}
	return t.Blobs(t.w.ctx, content.Blob)[content.Blob]
}

// IsRepository reports whether a folder is a checkout of its own.
func (n *Node) IsRepository() bool { return n.Child(".git") != nil }
