package pipeline

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/stages/deps/evaluate"
)

// wantedImages are the images of one question.
type wantedImages struct {
	refs []dep.ImageRef
	// bases are those that the folders at hand give, which count before the index's.
	bases map[string]evaluate.Base
	// archives were read from files that the user named.
	archives map[dep.ImageRef]dep.KnownImage
	// failures say what could not be read in this run, and asked that reading was allowed.
	failures map[dep.ImageRef]error
	asked    bool
}

func imagesAmong(refs []dep.Reference) []dep.ImageRef {
	var images []dep.ImageRef
	for i := range refs {
		if refs[i].Type == ecosystem.DockerImage {
			images = append(images, refs[i].Image())
		}
	}
	return images
}

// indexedImages gives the uses of the images among some names, or none where nothing could be known of them.
func (c Checker) indexedImages(ctx context.Context, names []dep.Reference) ([]dep.Use, error) {
	if has, err := c.Index.Store.HasImages(ctx); err != nil || !has && c.Images == nil {
		return nil, err
	}
	return c.Index.Store.Uses(ctx, lists.Map(imagesAmong(names), dep.ImageRef.Artifact))
}

func imagesOf(uses []dep.Use) []dep.ImageRef {
	return lists.Distinct(lists.Map(uses, func(use dep.Use) dep.ImageRef { return use.Image() }))
}

// knownImages reads from the index what is known of the images, of their bases where they are not known themselves, and of their newer tags.
func (a Advisories) knownImages(ctx context.Context, wanted wantedImages) (evaluate.Images, error) {
	known := evaluate.Images{
		Read: map[dep.ImageRef]dep.KnownImage{}, Bases: map[string]evaluate.Base{}, Failures: wanted.failures, Asked: wanted.asked, Now: a.Index.Now,
	}
	maps.Copy(known.Read, wanted.archives)
	if len(wanted.refs) == 0 {
		return known, nil
	}
	if has, err := a.Index.Store.HasImages(ctx); err != nil || !has && !wanted.asked {
		return known, err
	}
	queue, seen := slices.Clone(wanted.refs), map[dep.ImageRef]bool{}
	for i := 0; i < len(queue); i++ {
		ref := queue[i]
		if seen[ref] {
			continue
		}
		seen[ref] = true
		more, err := a.addImage(ctx, known, ref, wanted.bases)
		if err != nil {
			return known, err
		}
		queue = append(queue, more...)
	}
	return known, nil
}

// addImage gives the images that this one leads to.
func (a Advisories) addImage(ctx context.Context, known evaluate.Images, ref dep.ImageRef, bases map[string]evaluate.Base) ([]dep.ImageRef, error) {
	image, isRead, err := a.Index.Store.Image(ctx, ref)
	if err != nil {
		return nil, err
	}
	if isRead {
		known.Read[ref] = image
		return lists.Map(image.Newer, func(tag string) dep.ImageRef { return dep.ImageRef{Name: ref.Name, Spec: tag} }), nil
	}
	base, isBuilt := bases[ref.Name]
	if !isBuilt {
		base, isBuilt, err = a.indexedBase(ctx, ref)
	}
	if !isBuilt {
		return nil, err
	}
	known.Bases[ref.Name] = base
	return []dep.ImageRef{base.Image}, err
}

// indexedBase finds the indexed repository that builds an image, and what its Dockerfile builds on.
func (a Advisories) indexedBase(ctx context.Context, ref dep.ImageRef) (evaluate.Base, bool, error) {
	producers, err := a.Index.Store.Producers(ctx, ref.Artifact())
	if err != nil {
		return evaluate.Base{}, false, err
	}
	for _, repo := range producers {
		published, err := a.Index.Store.Publications(ctx, repo.ID)
		if err != nil {
			return evaluate.Base{}, false, err
		}
		for _, p := range published {
			if p.Artifact != ref.Artifact() {
				continue
			}
			uses, err := a.Index.Store.UsesInFile(ctx, repo.ID, recipeOf(p))
			if base, ok := baseOf(p, uses); ok || err != nil {
				return base, ok, err
			}
		}
	}
	return evaluate.Base{}, false, nil
}

func recipeOf(image dep.Publication) string {
	return cmp.Or(image.Recipe, path.Join(image.Folder, "Dockerfile"))
}

// baseOf picks the last image of the recipe that does more than build.
func baseOf(image dep.Publication, uses []dep.Use) (evaluate.Base, bool) {
	recipe := recipeOf(image)
	for _, use := range slices.Backward(uses) {
		if image.Type == ecosystem.DockerImage && use.Type == ecosystem.DockerImage && use.File == recipe && use.Scope == dep.Production {
			return evaluate.Base{Image: use.Image(), Repository: use.Repository}, true
		}
	}
	return evaluate.Base{}, false
}
