package fix

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/deps/formats"
)

// imageUse is an image in one file, on however many lines.
type imageUse struct {
	file string
	dep.ImageRef
}

func imageUseOf(ref dep.Reference) imageUse { return imageUse{ref.File, ref.Image()} }

// imagesOf lists the references to images, one for each use.
func imagesOf(s *state) []dep.Reference {
	images := slices.DeleteFunc(slices.Clone(s.References), func(ref dep.Reference) bool { return ref.Type != ecosystem.DockerImage })
	return lists.DistinctBy(images, imageUseOf)
}

// findingsIn gives the findings that are asked about, of an image that the file names itself.
func (r *run) findingsIn(s *state, use imageUse) []report.Finding {
	return slices.DeleteFunc(slices.Clone(s.Findings), func(finding report.Finding) bool {
		image := finding.Vulnerability().Image
		return image == nil || len(image.Via) > 0 || useIn(finding) != use || !r.asksFor(finding) || !s.Shows(finding)
	})
}

func useIn(finding report.Finding) imageUse {
	return imageUse{finding.At.File, dep.ImageRef{Name: finding.Declared().Name, Spec: finding.Declared().Spec}}
}

// moveImages moves each image to its best newer tag.
func (r *run) moveImages(ctx context.Context) {
	r.stuck = map[imageUse]error{}
	for _, ref := range imagesOf(r.now) {
		r.stuck[imageUseOf(ref)] = r.moveImage(ctx, imageUseOf(ref))
	}
}

// settleImages names the images that were not read, and with Pin holds the others to their digests.
// It comes after the upgrades, which may move a tag of Go's image.
func (r *run) settleImages(ctx context.Context, first *state) {
	var unread []string
	for _, ref := range imagesOf(r.now) {
		switch {
		case !r.now.Covers(ref) || first.Evaluator.Images.Failures[ref.Image()] != nil: // A failure has its own gap.
		case !r.now.Evaluator.Images.AccountsFor(ref.Image()):
			unread = append(unread, ref.Image().String())
		case r.Pin:
			if err := r.pinImage(ctx, ref); err != nil {
				r.gaps = append(r.gaps, report.Gap{At: ref.At(r.name), Types: dep.SetOf(ref.Type), Reason: ref.Name + " is not pinned: " + err.Error()})
			}
		}
	}
	if len(unread) > 0 {
		reason := fmt.Sprintf("%s not read, such as %s: pass --download", report.Count(len(lists.Distinct(unread)), "image was", "images were"), unread[0])
		r.gaps = append(r.gaps, report.Gap{At: report.Location{Repository: r.name}, Types: dep.SetOf(ecosystem.DockerImage), Reason: reason})
	}
}

func (r *run) moveImage(ctx context.Context, use imageUse) error {
	before := r.findingsIn(r.now, use)
	if len(before) == 0 {
		return nil
	}
	newer := before[0].Vulnerability().Image.Newer
	isCleared := func(finding report.Finding) bool { return slices.Contains(newer.Clears, finding.Vulnerability().ID) }
	if newer == nil || !slices.ContainsFunc(before, isCleared) {
		return nil
	}
	step := report.FixStep{Kind: report.StepUpgrade, File: use.file, Type: string(ecosystem.DockerImage), Name: use.Name, From: use.Spec, To: newer.Tag}
	if _, digest := use.Parts(); digest != "" {
		step.To += "@" + newer.Digest
	}
	after, err := r.respell(ctx, use, step.To)
	if err != nil {
		return err
	}
	step.Clears = slices.DeleteFunc(before, func(finding report.Finding) bool { return !isCleared(finding) })
	moved := imageUse{use.file, dep.ImageRef{Name: use.Name, Spec: step.To}}
	for _, added := range after.Findings {
		if added.Vulnerability().Image == nil || useIn(added) != moved || !slices.Contains(newer.Brings, added.Vulnerability().ID) {
			continue
		}
		if !slices.ContainsFunc(step.Clears, func(cleared report.Finding) bool { return !added.IsAsBadAs(cleared) }) {
			return fmt.Errorf("%s would bring %s, in %s", newer.Tag, added.Vulnerability().ID, added.Artifact().Name)
		}
		step.Brings = append(step.Brings, added)
	}
	r.keep(after, step)
	return nil
}

func (r *run) pinImage(ctx context.Context, ref dep.Reference) error {
	tag, digest := ref.Image().Parts()
	known := r.now.Evaluator.Images.Read[ref.Image()]
	switch {
	case digest != "":
		return nil
	case ref.Spec == "":
		return errors.New("it has no tag to add a digest to")
	case r.Checker.Index.Now.Sub(known.ResolvedAt) > time.Hour:
		return errors.New("its tag may have moved since it was read: pass --download")
	}
	step := report.FixStep{Kind: report.StepPin, File: ref.File, Type: string(ref.Type), Name: ref.Name, From: tag, To: tag + "@" + known.Contents.Digest}
	after, err := r.respell(ctx, imageUseOf(ref), step.To)
	if err == nil {
		r.keep(after, step)
	}
	return err
}

// respell gives a use another spec. One that comes from a variable is changed where that is set, if a second reading confirms the place.
func (r *run) respell(ctx context.Context, use imageUse, spec string) (*state, error) {
	var written []dep.Edit
	guesses := [][]dep.Edit{nil}
	for _, ref := range r.now.References {
		switch {
		case ref.Type != ecosystem.DockerImage || imageUseOf(ref) != use:
		case !ref.Span.Spec.IsZero():
			written = append(written, dep.Edit{File: ref.File, At: ref.Span.Spec})
		default:
			guesses = slices.Collect(slices.Chunk(formats.Definitions(r.now.files, r.now.file(ref.File), ref), 1))
		}
	}
	for _, guess := range guesses {
		edits := lists.Distinct(slices.Concat(written, guess))
		for i := range edits {
			edits[i].Text = formats.SpellTag(edits[i], r.now.files.saved(edits[i].File), spec)
		}
		after, err := r.recheck(ctx, r.now.files.edited(edits))
		if err != nil {
			return nil, err
		}
		if isOnlyChange(r.now, after, use, spec) {
			return after, nil
		}
	}
	return nil, errNoPlace
}

// isOnlyChange reports whether a use now has the spec, and no other image has changed. A variable may serve the same image in other files too.
func isOnlyChange(before, after *state, use imageUse, spec string) bool {
	if len(before.References) != len(after.References) {
		return false
	}
	for i, was := range before.References {
		is := after.References[i]
		isMoved := was.Type == ecosystem.DockerImage && was.Image() == use.ImageRef && is.Spec == spec
		if is.Artifact != was.Artifact || !isMoved && (is.Spec != was.Spec || imageUseOf(was) == use) {
			return false
		}
	}
	return true
}

// remainingInImages says why each wanted finding in an image is still there.
func (r *run) remainingInImages() (left []report.Remaining) {
	for _, finding := range r.now.Findings {
		flaw := finding.Vulnerability()
		if flaw.Image == nil || !r.asksFor(finding) || !r.now.Shows(finding) {
			continue
		}
		because := "no newer tag in its line is known to clear it: upgrade the package in the image, or move to another line"
		switch {
		case len(flaw.Image.Via) > 0:
			because = "it may come with " + flaw.Image.Via[0].Artifact + ": fix " + flaw.Image.Via[len(flaw.Image.Via)-1].Repository + ", and take its next image"
		case flaw.FixedIn == "":
			because = "its distribution has no fix"
		case r.stuck[useIn(finding)] != nil:
			because = r.stuck[useIn(finding)].Error()
		}
		left = append(left, report.Remaining{Finding: finding, Because: because})
	}
	return left
}
