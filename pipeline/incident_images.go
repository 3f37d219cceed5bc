package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
)

// imageExposure is where one advisory reaches through images.
type imageExposure struct {
	uses []dep.Use
	gaps []report.Gap
}

// exposedByImages gives the uses of the images that hold a wanted flaw, or are built on one that does.
// The images that were not examined make the answer incomplete when the advisory is about a distribution's packages alone.
func (c Checker) exposedByImages(ctx context.Context, named []dep.Artifact, isSought func(*report.Flaw) bool) (imageExposure, error) {
	types := dep.TypesOf(named)
	inUse, err := c.Advisories.distributionsInUse(ctx)
	if err != nil || len(inUse) == 0 && !slices.ContainsFunc(types, ecosystem.Type.IsOfImages) {
		return imageExposure{}, err
	}
	artifacts, artifactsErr := c.Index.Store.Artifacts(ctx)
	uses, err := c.Index.Store.Uses(ctx, slices.DeleteFunc(artifacts, func(a dep.Artifact) bool { return a.Type != ecosystem.DockerImage }))
	if err := cmp.Or(artifactsErr, err); err != nil {
		return imageExposure{}, err
	}
	refs := imagesOf(uses)
	evaluator, known, err := c.Advisories.Offline().Fetch(ctx, Wanted{images: wantedImages{refs: refs}}, false)
	if err != nil {
		return imageExposure{}, err
	}
	exposure := imageExposure{gaps: known.Gaps}
	if !slices.ContainsFunc(types, ecosystem.Type.IsOfImages) {
		exposure.gaps = slices.DeleteFunc(exposure.gaps, func(gap report.Gap) bool { return !gap.Decisive })
		return exposure, nil
	}
	isExposed := map[dep.ImageRef]bool{}
	var unexamined []string
	for _, ref := range refs {
		isExposed[ref] = slices.ContainsFunc(evaluator.Flaws(dep.Reference{Artifact: ref.Artifact(), Spec: ref.Spec}), isSought)
		if !isExposed[ref] && !evaluator.IsExamined(ref) {
			unexamined = append(unexamined, ref.String())
		}
	}
	exposure.uses = slices.DeleteFunc(uses, func(use dep.Use) bool { return !isExposed[use.Image()] })
	if len(unexamined) > 0 {
		exposure.gaps = append(exposure.gaps, report.Gap{
			Kind: report.GapUnsupported, Types: dep.SetOf(ecosystem.DockerImage),
			Decisive: !slices.ContainsFunc(types, func(t ecosystem.Type) bool { return !t.IsOfImages() }),
			Reason: fmt.Sprintf("the packages of %s were not examined, such as %s: `blastradius check --download` reads images, and names those that it cannot",
				report.Count(len(unexamined), "image", "images"), slices.Min(unexamined)),
		})
	}
	return exposure, nil
}
