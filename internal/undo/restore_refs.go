package undo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/report"
)

func (r *restorer) history(ctx context.Context, history History) error {
	checkout, ok := git.At(history.Dir)
	if !ok {
		checkout = git.Bare(history.Dir)
	}
	if !ok && !git.IsGitFolder(history.Dir) {
		return errors.New("it is no longer a repository: clone it again, then repeat the undo")
	}
	pack, err := os.Open(r.object(history.Pack.Object))
	if err != nil {
		return err
	}
	defer pack.Close()
	if err := checkout.Unpack(ctx, pack); err != nil {
		return err
	}
	for _, ref := range slices.Backward(history.Refs) { // The oldest stash goes back first.
		outcome, err := r.ref(ctx, checkout, ref)
		r.fail(ref.Name, err)
		if err == nil {
			r.Restored = append(r.Restored, outcome)
		}
	}
	return nil
}

// ref never moves one that exists. What was on a remote, or on a detached HEAD, comes back as a local branch.
func (r *restorer) ref(ctx context.Context, checkout git.Checkout, ref Ref) (report.Restored, error) {
	refs, err := checkout.Refs(ctx)
	if err != nil {
		return report.Restored{}, err
	}
	objects := map[string]string{}
	for _, existing := range refs {
		objects[existing.Name] = existing.Object
	}
	outcome := report.Restored{Name: ref.Name, Outcome: restored}
	switch {
	case objects[ref.Name] == ref.Object:
		outcome.Outcome = unchanged
		return outcome, nil
	case ref.Name == "refs/stash":
		stashes, _ := checkout.Stashes(ctx) // It fails when there are none.
		if slices.ContainsFunc(stashes, func(stash git.Commit) bool { return stash.ID == ref.Object }) {
			outcome.Outcome = unchanged
			return outcome, nil
		}
		return outcome, checkout.StoreStash(ctx, git.Commit{ID: ref.Object, Subject: ref.Subject})
	case objects[ref.Name] == "" && strings.HasPrefix(ref.Name, "refs/"):
		return outcome, checkout.CreateRef(ctx, ref.Name, ref.Object)
	}
	short := strings.NewReplacer("refs/heads/", "", "refs/", "", ":", "/").Replace(ref.Name)
	outcome.Outcome, outcome.As = beside, "refs/heads/undo-"+r.id+"/"+short
	if objects[outcome.As] == ref.Object {
		return outcome, nil
	}
	return outcome, checkout.CreateRef(ctx, outcome.As, ref.Object)
}

// withoutRegisteredWorktrees leaves out the git folder of a linked worktree that git still has. A second copy would register it twice.
func (r *restorer) withoutRegisteredWorktrees(contents Contents) []File {
	files := contents.Files
	for _, folder := range contents.GitFolders {
		pointer := filepath.Join(folder, "gitdir")
		if slices.ContainsFunc(files, func(file File) bool { return file.Path == pointer && r.isAt(file, pointer) }) {
			files = slices.DeleteFunc(files, func(file File) bool { return strings.HasPrefix(file.Path+separator, folder+separator) })
		}
	}
	return files
}

// stageGitFolders sends each git folder's files beside it, so that they mix with no other repository and git never sees half of them.
func (r *restorer) stageGitFolders(contents Contents) (staged []string) {
	for _, folder := range slices.Sorted(slices.Values(contents.GitFolders)) {
		inside := func(file File) bool { return strings.HasPrefix(file.Path+separator, folder+separator) }
		if !slices.ContainsFunc(contents.Files, func(file File) bool { return inside(file) && !r.isAt(file, file.Path) }) {
			continue
		}
		staged = append(staged, folder)
		for i, file := range contents.Files {
			if inside(file) {
				contents.Files[i].Path = r.besideOf(folder) + strings.TrimPrefix(file.Path, folder)
			}
		}
	}
	return staged
}

func (r *restorer) placeGitFolder(folder string) {
	outcome := report.Restored{Name: folder, Outcome: restored}
	if _, err := os.Lstat(folder); err == nil || os.Rename(r.besideOf(folder), folder) != nil {
		outcome.Outcome, outcome.As = beside, r.besideOf(folder)
	}
	r.Restored = append(r.Restored, outcome)
}
