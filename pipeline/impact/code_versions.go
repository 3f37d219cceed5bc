package impact

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/installed"
	"github.com/blastradius/blastradius/internal/version"
	"github.com/blastradius/blastradius/pipeline/index"
	"github.com/blastradius/blastradius/stages/diff/exports"
)

// Packages says where the versions of a package can be had, beside the consumer's own folders and the index.
type Packages struct {
	// GoCache is the folder of Go's module cache; empty for none.
	GoCache string
	// Downloader is nil unless the user allows downloads.
	Downloader Downloader
	// IsBrief leaves out the gaps of packages that are not known to be imported, as a hook must.
	IsBrief bool
}

// Downloader fetches an npm package or a Go module at a version, or for npm the highest in a range.
// It gives the folder that holds the package, and may use an empty scratch folder for that.
type Downloader interface {
	Download(ctx context.Context, artifact dep.Artifact, version, scratch string) (dir string, err error)
}

// opener finds the source of packages at given versions. The caller closes it.
type opener struct {
	index.Index
	Packages
	consumer Consumer
	closers  []func() error
	// dependencies holds the packages that others re-export, by name and range.
	dependencies map[[2]string]*exports.Package
}

func (o *opener) close() (err error) {
	for _, closer := range o.closers {
		err = errors.Join(err, closer())
	}
	return err
}

// matches reports whether a version is the one that a reference has, or else one that its range admits.
func matches(ref dep.Reference, candidate string) bool {
	if wanted := ref.InUse(); wanted != "" {
		order, ok := ref.Type.Versions().Compare(candidate, wanted)
		return candidate == wanted || ok && order == 0
	}
	return ref.Takes(candidate) == version.Yes
}

// open gives the version of a package that a reference has, under the name by which the consumer now imports it.
func (o *opener) open(ctx context.Context, ref dep.Reference, as dep.Artifact) (*exports.Package, error) {
	return o.openFrom(ctx, filepath.Join(o.consumer.Dir, path.Dir(ref.File)), ref, as)
}

// isShadowed reports whether a package from @types describes one that is installed with types of its own.
func (o *opener) isShadowed(ctx context.Context, ref dep.Reference) bool {
	if !exports.IsTypesOnly(ref.Artifact) {
		return false
	}
	described := dep.Artifact{Type: ref.Type, Name: exports.ImportName(ref.Artifact)}
	place := installed.Place{Top: o.consumer.Dir, Dir: filepath.Join(o.consumer.Dir, path.Dir(ref.File))}
	copies := place.Copies(described, described.Name, "")
	if len(copies) == 0 {
		return false
	}
	opened, err := o.published(ctx, copies[0], described)
	return err == nil && opened.HasTypes()
}

// openFrom looks for an installed copy from a folder upwards.
func (o *opener) openFrom(ctx context.Context, dir string, ref dep.Reference, as dep.Artifact) (*exports.Package, error) {
	place := installed.Place{Top: o.consumer.Dir, Dir: dir, GoCache: o.GoCache}
	for _, found := range place.Copies(ref.Artifact, cmp.Or(ref.Alias, ref.Name), ref.InUse()) {
		if matches(ref, found.Version) {
			return o.published(ctx, found, as)
		}
	}
	tagged, untagged := o.openTag(ctx, ref, as)
	if tagged != nil {
		return tagged, nil
	}
	found, err := o.download(ctx, ref)
	if err != nil {
		return nil, errors.New(cmp.Or(untagged, "that version is neither installed nor indexed") + ", and " + err.Error())
	}
	return o.published(ctx, found, as)
}

func (o *opener) download(ctx context.Context, ref dep.Reference) (installed.Copy, error) {
	names, err := o.Store.PrivateNames(ctx)
	if err != nil {
		return installed.Copy{}, err
	}
	private := dep.PrivateNames{}
	private.Add(append(names, dep.Repository{Files: o.consumer.Facts}.PrivateNames()...))
	switch {
	case ref.Type == ecosystem.PythonPackage:
		return installed.Copy{}, errors.New("Python packages are not downloaded: install it in .venv") //nolint:staticcheck // It starts with a name.
	case ref.Origin != dep.Registry || private.HasPackage(ref.Artifact) || private.HasScope(ref.Artifact) || o.Loader.Exclude.Artifact(ref.Artifact):
		// A repository's own settings never choose the registry, and the public one may have a stranger's package of this name.
		return installed.Copy{}, errors.New("only public packages are downloaded: install it")
	case o.Downloader == nil:
		return installed.Copy{}, errors.New("`blastradius impact --download` would fetch it")
	}
	scratch, err := os.MkdirTemp("", "blastradius-package-")
	if err != nil {
		return installed.Copy{}, err
	}
	o.closers = append(o.closers, func() error { return os.RemoveAll(scratch) })
	dir, err := o.Downloader.Download(ctx, ref.Artifact, versionOf(ref), scratch)
	return installed.Copy{Dir: dir}, err
}

// published opens a package as a registry gives it, with its built files.
func (o *opener) published(ctx context.Context, found installed.Copy, as dep.Artifact) (*exports.Package, error) {
	root, err := os.OpenRoot(found.Dir)
	if err != nil {
		return nil, err
	}
	o.closers = append(o.closers, root.Close)
	paths, err := found.Paths()
	if err != nil {
		return nil, err
	}
	files := exports.NewFiles(root.FS(), paths)
	files.IsPublished = true
	files.Dependency = func(name, spec string) *exports.Package { return o.dependency(ctx, found.Dir, name, spec) }
	return files.Open(as, "."), nil
}

// dependency opens an npm package whose names another passes on. One that cannot be had is nil, and so a doubt later.
func (o *opener) dependency(ctx context.Context, dir, name, spec string) *exports.Package {
	key := [2]string{name, spec}
	if found, isTried := o.dependencies[key]; isTried {
		return found
	}
	if o.dependencies == nil {
		o.dependencies = map[[2]string]*exports.Package{}
	}
	ref := dep.Reference{Artifact: dep.Artifact{Type: ecosystem.NPMPackage, Name: name}, Spec: spec}
	o.dependencies[key], _ = o.openFrom(ctx, dir, ref, ref.Artifact)
	return o.dependencies[key]
}
