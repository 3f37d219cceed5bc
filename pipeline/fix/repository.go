package fix

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/replace"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/text"
)

// trailer ends the message of each commit, so that a later run knows a branch that it may add to.
const trailer = "Generated-by: blastradius fix"

// outcome is what is kept of one repository.
type outcome struct {
	report.FixedRepository
	gaps []report.Gap
}

// run is the work on one repository.
type run struct {
	Fixer
	Request
	checkout
	// base is the files as they were, and paths lists them all.
	base  fs.FS
	paths func() []string
	// scratch holds the temporary copies; empty until one is needed.
	scratch string
	writers map[string]*writer

	// now is the files with every step so far.
	now     *state
	steps   []report.FixStep
	blocked map[identity]report.Remaining
	// stuck says why an image could not be moved.
	stuck map[imageUse]error
	gaps  []report.Gap
}

// fixOne turns any failure into a gap, so that one repository never ends a run.
func (f Fixer) fixOne(ctx context.Context, request Request, c checkout) outcome {
	r := &run{Fixer: f, Request: request, checkout: c, writers: map[string]*writer{}, blocked: map[identity]report.Remaining{}}
	r.Checker.Index.Loader.Details = true // For the ranges that parents ask for.
	fix := r.inWorkTree
	if request.Branch != "" {
		fix = r.onBranch
	}
	result, err := fix(ctx)
	if r.scratch != "" {
		err = errors.Join(err, os.RemoveAll(r.scratch))
	}
	result.Name, result.Folder = c.name, c.Dir
	if err != nil {
		r.gaps = append(r.gaps, report.Gap{At: report.Location{Repository: c.name}, Reason: "nothing was changed: " + err.Error(), Decisive: true})
		result.Failed = !result.Applied
	}
	return outcome{result, r.gaps}
}

func (r *run) inWorkTree(ctx context.Context) (result report.FixedRepository, err error) {
	root, err := os.OpenRoot(r.Dir)
	if err != nil {
		return result, err
	}
	defer root.Close()
	// The files are held from the start, so that the plan is of one content, and any later edit is noticed.
	files := newOverlay(root.FS())
	for _, name := range r.Tree.Paths {
		if info, err := root.Stat(name); err == nil && info.Mode().IsRegular() && info.Size() <= text.MaxSize {
			files.original(name)
		}
	}
	read := r.Checker.Index.Loader.Files(files, r.Tree.Paths, r.Skipped, nil)
	r.base, r.paths = root.FS(), sync.OnceValue(func() []string { return r.pathsOnDisk(ctx) })
	result, err = r.plan(ctx, files, read.Read, git.Files{})
	if err != nil || !r.Write || len(result.Steps) == 0 {
		return result, err
	}
	var changes []replace.Change
	for _, name := range slices.Sorted(maps.Keys(r.now.files.changed)) {
		changes = append(changes, replace.Change{
			Path: filepath.Join(r.Dir, filepath.FromSlash(name)), Before: r.now.files.original(name), After: r.now.files.changed[name],
		})
	}
	err = replace.Files(changes)
	result.Applied = err == nil
	return result, err
}

// pathsOnDisk lists what git does not ignore; in a folder that is no checkout, all but installed packages.
func (r *run) pathsOnDisk(ctx context.Context) (paths []string) {
	if repo, ok := git.At(r.Dir); ok {
		paths, _ = repo.WorkPaths(ctx) // A package manager will name any file that it lacks.
		return paths
	}
	_ = fs.WalkDir(r.base, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && (entry.Name() == "node_modules" || entry.Name() == ".git"):
			return fs.SkipDir
		case !entry.IsDir():
			paths = append(paths, name)
		}
		return nil
	})
	return paths
}

// onBranch starts from HEAD, or from the branch where an earlier run made it.
func (r *run) onBranch(ctx context.Context) (result report.FixedRepository, err error) {
	repo, ok := git.At(r.Dir)
	if !ok {
		return result, errors.New("it is no git checkout, so it can have no branch: use --write")
	}
	tip, err := repo.Resolve(ctx, "refs/heads/"+r.Branch)
	if err != nil {
		return result, err
	}
	parent, err := r.parentFor(ctx, repo, tip)
	if err != nil {
		return result, err
	}
	facts, err := r.Checker.Index.Loader.Commit(ctx, repo, parent, r.Skipped...)
	if err != nil {
		return result, err
	}
	files, err := repo.Files(ctx, parent)
	if err != nil {
		return result, err
	}
	r.base, r.paths = files.FS, func() []string { return files.Paths }
	result, err = r.plan(ctx, newOverlay(files.FS), facts, files)
	// Closing tells of a file that a partial clone lacks, and that the plan was made without.
	err = errors.Join(err, files.Close())
	result.Commit = tip
	if err != nil || len(result.Steps) == 0 {
		return result, err
	}
	if repo.IsCheckedOut(r.Branch) {
		return result, fmt.Errorf("the branch %s is checked out: use --write there", r.Branch)
	}
	commit := git.NewCommit{Parent: parent, Message: r.Message(result) + "\n" + trailer + "\n", Files: r.now.files.changed}
	made, err := repo.CommitTo(ctx, r.Branch, tip, commit)
	if err == nil {
		result.Commit, result.Applied = made, true
	}
	return result, err
}

func (r *run) parentFor(ctx context.Context, repo git.Checkout, tip string) (string, error) {
	if tip == "" {
		if head, err := repo.Resolve(ctx, "HEAD"); head != "" || err != nil {
			return head, err
		}
		return "", errors.New("it has no commit yet")
	}
	message, err := repo.Message(ctx, tip)
	if err == nil && !strings.Contains(message, trailer) {
		err = fmt.Errorf("it has a branch called %s already, with other work on it: choose another name", r.Branch)
	}
	return tip, err
}

// plan makes every step on files in memory. Code is the source that a new major may break; the zero value for the work tree.
func (r *run) plan(ctx context.Context, files overlay, facts []dep.File, code git.Files) (result report.FixedRepository, err error) {
	first, err := r.examine(ctx, files, facts)
	if err != nil {
		return result, err
	}
	r.now, r.gaps = first, slices.Concat(first.Unfetched, first.Gaps)
	r.Checker.Images = nil // The later checks find the images in the index.
	r.moveImages(ctx)
	if r.Pin {
		if err := r.pinActions(ctx); err != nil {
			return result, err
		}
	}
	if err := r.upgrade(ctx); err != nil {
		return result, err
	}
	r.settleImages(ctx, first)
	if err := r.findBreaks(ctx, first, code); err != nil {
		return result, err
	}
	return report.FixedRepository{Steps: r.steps, Remaining: append(r.remaining(first), r.remainingInImages()...)}, ctx.Err()
}

// folder gives a new temporary folder. It is never inside the repository, where a manager would find the settings above it.
func (r *run) folder() (string, error) {
	if r.scratch == "" {
		parent, _ := filepath.EvalSymlinks(os.TempDir())
		if inside, _ := filepath.Rel(r.Dir, parent); filepath.IsLocal(inside) {
			parent = "/var/tmp"
		}
		scratch, err := os.MkdirTemp(parent, "blastradius-fix")
		if err != nil {
			return "", err
		}
		r.scratch = scratch
	}
	return os.MkdirTemp(r.scratch, "")
}
