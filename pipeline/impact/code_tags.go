package impact

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/stages/diff/exports"
)

// openTag takes a version from the checkout of an indexed producer. Where there is a producer and that fails, it says why.
func (o *opener) openTag(ctx context.Context, ref dep.Reference, as dep.Artifact) (found *exports.Package, problem string) {
	for _, artifact := range slices.Compact([]dep.Artifact{ref.Artifact, as}) {
		producers, err := o.Store.Producers(ctx, artifact)
		if err != nil {
			return nil, err.Error()
		}
		for _, producer := range producers {
			if found, err = o.openAt(ctx, producer, ref, as); err == nil {
				return found, ""
			}
			problem = err.Error()
		}
	}
	return nil, problem
}

func (o *opener) openAt(ctx context.Context, producer store.Repository, ref dep.Reference, as dep.Artifact) (*exports.Package, error) {
	checkout, ok := git.At(producer.Folder)
	if !ok {
		return nil, fmt.Errorf("%s has no checkout on this machine", producer.Label)
	}
	tags, err := checkout.Tags(ctx)
	if err != nil {
		return nil, err
	}
	published, err := o.Store.Publications(ctx, producer.ID)
	if err != nil {
		return nil, err
	}
	missing := fmt.Errorf("%s has no tag for that version (fetch its tags)", producer.Label)
	i := slices.IndexFunc(published, func(p dep.Publication) bool { return withoutMajor(p.Canonical()) == withoutMajor(ref.Canonical()) })
	if i < 0 {
		return nil, missing
	}
	revision := revisionFor(ref, published[i].Folder, tags)
	commit, _, err := checkout.Span(ctx, revision, revision)
	if revision == "" || err != nil {
		return nil, missing
	}
	files, err := checkout.Files(ctx, commit)
	if err != nil {
		return nil, err
	}
	o.closers = append(o.closers, files.Close)
	folder := o.folderAt(files, ref, published[i].Folder)
	if folder == "" {
		return nil, missing
	}
	return exports.NewFiles(files, files.Paths).Open(as, folder), nil
}

// revisionFor gives the tag or commit of a reference's version; empty for none.
// A repository of several packages puts a package's name or folder before each version.
func revisionFor(ref dep.Reference, folder string, tags []string) string {
	if commit, err := module.PseudoVersionRev(ref.InUse()); err == nil && ref.Type == ecosystem.GoModule {
		return commit
	}
	prefixes := []string{ref.Name + "@", ref.Name + "-", ref.Name + "/", path.Base(ref.Name) + "@", path.Base(ref.Name) + "-", folder + "/", ""}
	if ref.Type == ecosystem.GoModule {
		ref.Resolved = strings.TrimSuffix(ref.InUse(), "+incompatible")
		above := withoutMajor(dep.Artifact{Type: ref.Type, Name: "/" + folder}).Name
		prefixes = []string{strings.TrimLeft(path.Clean(above)+"/", "/")}
	}
	for _, prefix := range prefixes {
		best, highest := "", ""
		for _, tag := range tags {
			number, ok := strings.CutPrefix(tag, prefix)
			if order, _ := ref.Type.Versions().Compare(number, highest); ok && matches(ref, number) && (best == "" || order > 0) {
				best, highest = tag, number
			}
		}
		if best != "" {
			return "refs/tags/" + best
		}
	}
	return ""
}

// folderAt finds a package's folder at a revision, trying its present one first.
// It is empty where the manifest gives another version, as under a tag that belongs to another package.
func (o *opener) folderAt(files git.Files, ref dep.Reference, present string) string {
	manifests := slices.DeleteFunc(o.Loader.Select(slices.Clone(files.Paths)), func(file string) bool {
		kind, _ := ecosystem.OfManifest(file)
		return kind != ref.Type
	})
	inPlace := slices.DeleteFunc(slices.Clone(manifests), func(file string) bool { return path.Dir(file) != present })
	for _, manifest := range append(inPlace, manifests...) {
		project := o.Loader.File(files, manifest).Project
		if project == nil || project.Name != ref.Canonical().Name {
			continue
		}
		// Release tools leave 0.0.0 in the manifest, and write the real version when they publish.
		if project.Version == "" || strings.HasPrefix(project.Version, "0.0.0") || matches(ref, project.Version) {
			return path.Dir(manifest)
		}
	}
	return ""
}
