package index

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/share"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/internal/text"
	"github.com/blastradius/blastradius/stages/deps/link"
	"github.com/blastradius/blastradius/stages/deps/load"
)

// DivergenceAfter says how a checkout's rows will differ from what others know, once a change is stored.
func (x Index) DivergenceAfter(ctx context.Context, repo store.Repository, change load.Change) (store.Divergence, error) {
	checkout, ok := git.At(repo.Folder)
	if !ok {
		return store.Divergence{}, nil
	}
	divergence := repo.Divergence
	divergence.Edited = x.isEdited(ctx, checkout)
	if divergence.Newer == "" || !x.isBehind(ctx, checkout, divergence.Newer, time.Unix(divergence.NewerAt, 0)) {
		return store.Divergence{Edited: divergence.Edited}, nil
	}
	// The stored files are the newer commit's if the checkout is only now taking their place.
	stored, err := x.Store.Files(ctx, repo.ID)
	divergence.Hidden = hiddenTypes(stored, dep.Merge(stored, change.Read, change.Gone), strings.Fields(divergence.Hidden))
	return divergence, err
}

// isEdited reports whether a dependency file of the default branch is different or absent on disk. A new file hides nothing.
func (x Index) isEdited(ctx context.Context, checkout git.Checkout) bool {
	entries, err := checkout.DefaultEntries(ctx)
	if err != nil {
		return false // It has no commit to differ from.
	}
	root, err := os.OpenRoot(checkout.Dir)
	if err != nil {
		return true
	}
	defer root.Close()
	loader := x.Loader
	return slices.ContainsFunc(entries, func(entry git.Entry) bool {
		isFile := entry.Mode != git.LinkMode && entry.Mode != git.SubmoduleMode
		return isFile && len(loader.Select([]string{entry.Path})) > 0 && differs(root.FS(), entry)
	})
}

// differs allows for line endings that git converted. A file too large to read is a gap already.
func differs(files fs.FS, entry git.Entry) bool {
	info, err := fs.Stat(files, entry.Path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > text.MaxSize {
		return err != nil
	}
	raw, err := fs.ReadFile(files, entry.Path)
	content := string(raw)
	return err != nil || git.BlobID(content, entry.Blob) != entry.Blob && git.BlobID(strings.ReplaceAll(content, "\r\n", "\n"), entry.Blob) != entry.Blob
}

// isBehind reports whether a commit of the default branch is later than what is checked out.
func (x Index) isBehind(ctx context.Context, checkout git.Checkout, commit string, committedAt time.Time) bool {
	if checkout.Precedes(ctx, commit, "HEAD") {
		return false
	}
	// A shallow clone has no history to show that it is ahead, so the dates decide.
	tip, err := checkout.DefaultTip(ctx, git.Tip{})
	isLater := err == nil && !tip.Local && tip.CommittedAt.After(committedAt) && !tip.CommittedAt.After(x.Now)
	return !isLater || !checkout.Precedes(ctx, tip.Commit, "HEAD")
}

// noteNewer records whether the team's or the forge's copy of a checked-out repository is newer, and what it has that the rows lack.
func (x Index) noteNewer(ctx context.Context, stored store.Repository, checkout git.Checkout, head share.Head, files func() ([]dep.File, error)) error {
	was := stored.Divergence
	if !head.HasFacts() || head.IsUnpushed() || head.Commit == was.Newer && was.Hidden == "" {
		return nil
	}
	if !x.isBehind(ctx, checkout, head.Commit, head.CommittedAt) {
		// What is known of a still newer commit stands. Reading the checkout again is what ends that.
		return nil
	}
	theirs, err := files()
	if err != nil {
		return err
	}
	ours, err := x.Store.Files(ctx, stored.ID)
	if err != nil {
		return err
	}
	stored.Divergence = store.Divergence{Edited: was.Edited, Newer: head.Commit, NewerAt: head.CommittedAt.Unix(), Hidden: hiddenTypes(theirs, ours, nil)}
	return x.Store.Put(ctx, stored)
}

// hiddenTypes adds, to some types, those of the pins that their files have and ours lack.
func hiddenTypes(theirs, ours []dep.File, types []string) string {
	type pinned struct {
		dep.Artifact
		spec, resolved string
	}
	have := map[pinned]bool{}
	for _, pin := range link.Repository(dep.Repository{Files: ours}).Pins {
		have[pinned{pin.Artifact, pin.Spec, pin.Resolved}] = true
	}
	for _, pin := range link.Repository(dep.Repository{Files: theirs}).Pins {
		if !have[pinned{pin.Artifact, pin.Spec, pin.Resolved}] && !slices.Contains(types, string(pin.Type)) {
			types = append(types, string(pin.Type))
		}
	}
	slices.Sort(types)
	return strings.Join(types, " ")
}
