package pipeline

import (
	"context"
	"maps"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/stages/deps/evaluate"
)

// wantedImages are the images of one question.
type wantedImages struct {
	refs []dep.ImageRef
	// builds are those of the folders at hand, by the image's name. They count before the index's.
	builds map[string][]imageBuild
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
		Read: map[dep.ImageRef]dep.KnownImage{}, Bases: map[dep.ImageRef]evaluate.Base{}, Failures: wanted.failures, Asked: wanted.asked, Now: a.Index.Now,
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
		more, err := a.addImage(ctx, known, ref, wanted.builds)
		if err != nil {
			return known, err
		}
		queue = append(queue, more...)
	}
	return known, nil
}

// addImage gives the images that this one leads to.
func (a Advisories) addImage(ctx context.Context, known evaluate.Images, ref dep.ImageRef, atHand map[string][]imageBuild) ([]dep.ImageRef, error) {
	image, isRead, err := a.Index.Store.Image(ctx, ref)
	if err != nil {
		return nil, err
	}
	if isRead {
		known.Read[ref] = image
		return lists.Map(image.Newer, func(tag string) dep.ImageRef { return dep.ImageRef{Name: ref.Name, Spec: tag} }), nil
	}
	builds, isAtHand := atHand[ref.Name]
	if !isAtHand {
		builds, err = a.indexedBuilds(ctx, ref)
	}
	base, isKnown := baseAmong(builds, ref)
	if !isKnown {
		return nil, err
	}
	known.Bases[ref] = base
	return []dep.ImageRef{base.Image}, err
}
