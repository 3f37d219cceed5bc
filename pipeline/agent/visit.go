// Package agent answers for the hooks: it reads the folder that an agent works in, and says what the agent should know.
package agent

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/config"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/ledger"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/pipeline"
	"github.com/blastradius/blastradius/pipeline/impact"
	"github.com/blastradius/blastradius/pipeline/index"
	"github.com/blastradius/blastradius/stages/deps/load"
)

// Services are what a visit needs.
type Services struct {
	Index      index.Index
	Advisories pipeline.Advisories
	Settings   config.Inject
	// Packages never has a downloader.
	Packages impact.Packages
	// Ledger holds what was said to agents.
	Ledger ledger.Folder
	// ReadOnly keeps anything from being stored, as while the user's exclusions cannot be read.
	ReadOnly bool
}

// Visit is the repository that an agent works in, as it is on disk now.
type Visit struct {
	Services
	// Repository has no ID while it is not in the index, and another Folder if this is not its primary checkout.
	Repository store.Repository
	// Top is this checkout's folder, and within the visited one, relative to it.
	Top, within string
	// kept says that the index keeps it: a folder that is neither a checkout nor indexed may be anything, such as /tmp.
	kept  bool
	files []dep.File
	// edited is the content that one file is taken to have; nil when all are as on disk.
	edited *edit
	// linked is made from the files when first needed.
	linked *pipeline.Subject
}

type edit struct{ path, content string }

// IsManifest tells from an absolute path alone whether a file may hold references.
func IsManifest(loader load.Loader, path string) bool {
	return len(load.Loader{Formats: loader.Formats}.Select([]string{strings.TrimPrefix(filepath.ToSlash(path), "/")})) > 0
}

// VisitFolder reads what bears on an absolute folder, and brings that into the index if it can.
// A first visit reads the whole repository. Outside any repository, the working folder stands in for one.
func VisitFolder(ctx context.Context, s Services, workingDir, dir string) (*Visit, error) {
	v := &Visit{Services: s}
	if err := v.locate(ctx, load.RealPath(workingDir), load.RealPath(dir)); err != nil {
		return nil, err
	}
	near := s.Index.Loader.WalkTo(ctx, v.Top, v.within)
	if s.Index.Loader.Exclude.Repository(near.Identity.Key, near.Identity.Name, near.Dir) {
		return nil, index.ErrExcluded
	}
	// The near files are stored first, so that a repository too large for one hook's time is not tried whole again and again.
	first, err := v.read(ctx, near, func(path string) bool { return load.OnTheWay(path, v.within) })
	if first && err == nil {
		err = v.Refresh(ctx)
	}
	return v, err
}

// Refresh reads all that changed anywhere in the repository.
func (v *Visit) Refresh(ctx context.Context) error {
	if !v.kept {
		return nil
	}
	tree, _ := v.Index.Loader.Walk(ctx, v.Top)
	_, err := v.read(ctx, tree, nil)
	return err
}

func (v *Visit) locate(ctx context.Context, workingDir, dir string) error {
	var above []string
	for folder := dir; !slices.Contains(above, folder); folder = filepath.Dir(folder) {
		above = append(above, folder)
	}
	// A home folder that is a checkout holds someone's dotfiles, and everything else besides.
	if checkout, ok := git.Enclosing(dir); ok && checkout.Dir != load.RealPath(v.Advisories.UserFolder) {
		v.Top, v.kept = checkout.Dir, true
	} else {
		indexed, err := v.Index.Store.RepositoriesIn(ctx, above)
		if err != nil {
			return err
		}
		v.Top, v.kept = looseTop(above, indexed, workingDir)
	}
	within, err := filepath.Rel(v.Top, dir)
	v.within = filepath.ToSlash(within)
	return err
}

func looseTop(above []string, indexed []store.Repository, workingDir string) (top string, kept bool) {
	for _, folder := range above {
		if slices.ContainsFunc(indexed, func(repo store.Repository) bool { return repo.Folder == folder }) {
			return folder, true
		}
	}
	if slices.Contains(above, workingDir) {
		return workingDir, false
	}
	return above[0], false
}

// read lays the tree's changes over the stored files. Covers says which paths the tree can tell about; nil for all.
func (v *Visit) read(ctx context.Context, tree load.Tree, covers func(string) bool) (first bool, err error) {
	if v.Repository, err = v.Index.Claim(ctx, tree, covers != nil || v.ReadOnly); err != nil {
		return false, err
	}
	known, knownErr := v.Index.Store.Inputs(ctx, v.Repository.ID)
	stored, err := v.Index.Store.Files(ctx, v.Repository.ID)
	if err := errors.Join(knownErr, err); err != nil {
		return false, err
	}
	if covers != nil {
		maps.DeleteFunc(known, func(path string, _ dep.Inputs) bool { return !covers(path) })
	}
	change, err := v.Index.Loader.Tree(tree, known)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	v.files, v.linked = dep.Merge(stored, dep.Inherit(change.Read, stored), change.Gone), nil
	first = v.Repository.IndexedAt.IsZero()
	if err == nil && v.writes() {
		v.store(ctx, change, covers == nil)
	}
	return first, err
}

func (v *Visit) writes() bool { return v.kept && !v.ReadOnly && v.Repository.Folder == v.Top }

// store drops the write when it fails, as behind another writer: the next visit finds the same change.
func (v *Visit) store(ctx context.Context, change load.Change, whole bool) {
	var err error
	repo := v.Repository
	if whole {
		repo, err = v.Index.Save(ctx, repo, change)
	} else if len(change.Read)+len(change.Gone) > 0 {
		// Re-reading some files does not update the repository's indexed time.
		repo.IndexedAt = time.Unix(max(repo.IndexedAt.Unix(), 0), 0)
		if repo.Divergence, err = v.Index.DivergenceAfter(ctx, repo, change); err == nil {
			err = v.Index.UpdateFiles(ctx, repo, change.Read, change.Gone)
		}
	}
	v.Repository.Divergence = repo.Divergence
	if err == nil && repo.ID == 0 {
		var rows []store.Repository
		rows, err = v.Index.Store.RepositoriesAt(ctx, repo.Identity, "")
		if len(rows) > 0 {
			v.Repository.ID = rows[0].ID
		}
	}
	if err != nil {
		v.Index.Log.Debug("a write was dropped", "error", err)
	}
}

// Path is the path in the repository of a file in the visited folder.
func (v *Visit) Path(name string) string { return strings.TrimPrefix(v.within+"/"+name, "./") }

// With is the visit as it would be if a file had this content.
func (v *Visit) With(path, content string) (*Visit, error) {
	root, err := os.OpenRoot(v.Top)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	changed := *v
	changed.edited = &edit{path, content}
	read := append(v.projectsWith(root.FS(), path, content), v.Index.Loader.FileAs(root.FS(), path, content))
	changed.files, changed.linked = dep.Merge(v.files, read, nil), nil
	return &changed, nil
}
