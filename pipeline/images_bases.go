package pipeline

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/stages/deps/evaluate"
)

// imageBuild is one way in which a repository builds an image.
type imageBuild struct {
	// Base has no image if the build starts from scratch, or from one that is not known.
	evaluate.Base
	tags []dep.PushedTag
}

// indexedBuilds lists how the indexed repositories build the images of a name.
func (a Advisories) indexedBuilds(ctx context.Context, ref dep.ImageRef) ([]imageBuild, error) {
	producers, err := a.Index.Store.Producers(ctx, ref.Artifact())
	if err != nil {
		return nil, err
	}
	var builds []imageBuild
	for _, repo := range producers {
		published, err := a.Index.Store.Publications(ctx, repo.ID)
		if err != nil {
			return nil, err
		}
		for _, p := range published {
			if p.Artifact != ref.Artifact() {
				continue
			}
			uses, err := a.Index.Store.UsesInFile(ctx, repo.ID, recipeOf(p))
			if err != nil {
				return nil, err
			}
			builds = append(builds, buildOf(p, uses))
		}
	}
	return builds, nil
}

func recipeOf(image dep.Publication) string {
	return cmp.Or(image.Recipe, path.Join(image.Folder, "Dockerfile"))
}

// buildOf finds, among a repository's references, the image that the stage which is built starts from.
func buildOf(image dep.Publication, uses []dep.Use) imageBuild {
	build := imageBuild{tags: image.Tags}
	recipe := recipeOf(image)
	for _, use := range uses {
		if use.File == recipe && use.IsBaseOf(image.Target) {
			build.Base = evaluate.Base{Image: use.Image(), Repository: use.Repository}
		}
	}
	return build
}

// baseAmong prefers the builds that push the image's tag, and then those that name no tag. It does not guess among several bases.
func baseAmong(builds []imageBuild, ref dep.ImageRef) (evaluate.Base, bool) {
	tag, _ := ref.Parts()
	builds = preferring(builds, func(b imageBuild) bool { return b.pushes(tag) })
	builds = preferring(builds, func(b imageBuild) bool { return b.pushes(tag) || len(b.tags) == 0 })
	// A step that only pushes may not say which Dockerfile another step has built.
	builds = preferring(builds, func(b imageBuild) bool { return b.Image.Name != "" })
	if len(builds) == 0 {
		return evaluate.Base{}, false
	}
	// Folders are read in any order, so of two that build one image the first by name stands.
	first := slices.MinFunc(builds, func(a, b imageBuild) int { return strings.Compare(a.Repository, b.Repository) })
	differs := slices.ContainsFunc(builds, func(b imageBuild) bool { return b.Image != first.Image })
	return first.Base, first.Image.Name != "" && !differs
}

func (b imageBuild) pushes(tag string) bool {
	return slices.ContainsFunc(b.tags, func(pushed dep.PushedTag) bool { return strings.EqualFold(pushed.Name, tag) })
}

// preferring keeps the builds that fit, or all if none does.
func preferring(builds []imageBuild, fits func(imageBuild) bool) []imageBuild {
	if !slices.ContainsFunc(builds, fits) {
		return builds
	}
	return slices.DeleteFunc(slices.Clone(builds), func(b imageBuild) bool { return !fits(b) })
}
