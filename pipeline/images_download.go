package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/oci"
	"github.com/blastradius/blastradius/internal/parallel"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/internal/version"
	"github.com/blastradius/blastradius/stages/deps/evaluate"
)

// Registry is the container registries that the user allows. It is called concurrently.
type Registry interface {
	// Resolve gives the digest of a tag.
	Resolve(ctx context.Context, name, tag string) (string, error)
	Tags(ctx context.Context, name string) ([]string, error)
	Source(name string) oci.Source
}

const (
	// imageDeadline ends a download that never does.
	imageDeadline = 15 * time.Minute
	// mostNewerTags is how many later tags are read for one image.
	mostNewerTags = 3
)

// Downloads lets all the checks of one command ask about each reference, digest and list of tags once.
type Downloads struct {
	Registry
	// answers holds a function with the result for each of those.
	answers sync.Map
}

// downloader is a Checker that may download.
type downloader struct{ Checker }

func once[T any](d downloader, key any, compute func() (T, error)) (T, error) {
	stored, _ := d.Images.answers.LoadOrStore(key, sync.OnceValues(compute))
	return stored.(func() (T, error))()
}

// downloadImages brings the index up to date with the wanted images, their bases and their newer tags, and notes what failed.
func (c Checker) downloadImages(ctx context.Context, wanted *wantedImages) ([]report.Gap, error) {
	if c.Images == nil || len(wanted.refs) == 0 {
		return nil, nil
	}
	d := downloader{c}
	wanted.asked = true
	if wanted.failures == nil {
		wanted.failures = map[dep.ImageRef]error{}
	}
	var tried []dep.ImageRef
	for due := lists.Distinct(wanted.refs); len(due) > 0; {
		failures, err := parallel.Map(ctx, c.Index.Work, due, dep.ImageRef.String, func(ref dep.ImageRef) (failure, err error) {
			_, failure = d.refresh(ctx, ref)
			return failure, ctx.Err()
		})
		if err != nil {
			return nil, err
		}
		for i, failure := range failures {
			wanted.failures[due[i]] = failure
		}
		tried = append(tried, due...)
		known, err := c.Advisories.knownImages(ctx, *wanted)
		if err != nil {
			return nil, err
		}
		due = lists.Distinct(lists.Map(slices.Collect(maps.Values(known.Bases)), func(base evaluate.Base) dep.ImageRef { return base.Image }))
		due = slices.DeleteFunc(due, func(ref dep.ImageRef) bool { return slices.Contains(tried, ref) })
	}
	return d.seekNewer(ctx, slices.DeleteFunc(tried, func(ref dep.ImageRef) bool { return wanted.failures[ref] != nil }))
}

// refresh asks what a reference stands for, and reads that unless the index has it.
func (d downloader) refresh(ctx context.Context, ref dep.ImageRef) (dep.KnownImage, error) {
	return once(d, ref, func() (dep.KnownImage, error) {
		ctx, cancel := context.WithTimeout(ctx, imageDeadline)
		defer cancel()
		image, _, err := d.Index.Store.Image(ctx, ref)
		tag, digest := ref.Parts()
		if err == nil && digest == "" {
			digest, err = d.Images.Resolve(ctx, ref.Name, tag)
		}
		if err != nil {
			return image, err
		}
		read := func(ctx context.Context) (dep.ImageContents, error) {
			return oci.Read(ctx, d.Images.Source(ref.Name), digest)
		}
		image.Ref, image.ResolvedAt = ref, d.Index.Now
		image.Contents, err = d.contents(ctx, digest, read)
		if err != nil {
			return image, err
		}
		return image, d.Index.Store.PutImage(ctx, image)
	})
}

// contents lets one reader of a digest go at a time. One that fails leaves the next to try, whose registry may be another.
func (d downloader) contents(ctx context.Context, digest string, read func(context.Context) (dep.ImageContents, error)) (dep.ImageContents, error) {
	turn, _ := once(d, digest, func() (*sync.Mutex, error) { return new(sync.Mutex), nil })
	turn.Lock()
	defer turn.Unlock()
	return d.cachedContents(ctx, digest, read)
}

// cachedContents reads a digest that the index lacks, and keeps it. With no digest it just reads.
func (c Checker) cachedContents(ctx context.Context, digest string, read func(context.Context) (dep.ImageContents, error)) (dep.ImageContents, error) {
	contents, isCached, err := c.Index.Store.ImageContents(ctx, digest)
	if isCached || err != nil {
		return contents, err
	}
	c.Index.Log.Debug("reading an image", "digest", digest)
	contents, err = read(ctx)
	if err != nil || contents.Digest == "" {
		return contents, err
	}
	if err := c.Index.Store.PutImageContents(ctx, contents); !store.IsReadOnly(err) {
		return contents, err
	}
	return contents, nil
}

// seekNewer reads later tags, one for each image in a round, until nothing with a fix is left or enough have been read.
func (d downloader) seekNewer(ctx context.Context, refs []dep.ImageRef) (gaps []report.Gap, err error) {
	advisories := d.Advisories
	for round := 0; round < mostNewerTags && len(refs) > 0; round++ {
		evaluator, _, err := advisories.Fetch(ctx, Wanted{images: wantedImages{refs: refs}}, false)
		if err != nil {
			return nil, err
		}
		advisories = advisories.Offline()
		// The first round also asks again about what an earlier run found, since a later tag may have come.
		refs = slices.DeleteFunc(refs, func(ref dep.ImageRef) bool {
			return !evaluator.HasRoomToImprove(ref) && (round > 0 || len(evaluator.Images.Read[ref].Newer) == 0)
		})
		failures, err := parallel.Map(ctx, d.Index.Work, refs, dep.ImageRef.String, func(ref dep.ImageRef) (failure, err error) {
			return d.readNewer(ctx, ref, round), ctx.Err()
		})
		if err != nil {
			return nil, err
		}
		var remaining []dep.ImageRef
		for i, failure := range failures {
			if failure == nil {
				remaining = append(remaining, refs[i])
			} else if !errors.Is(failure, errNoNewerTag) {
				reason := fmt.Sprintf("the newer tags of %s were not all read: %v", refs[i], failure)
				gaps = append(gaps, report.Gap{Kind: report.GapUnreadable, Types: dep.SetOf(ecosystem.DockerImage), Reason: reason})
			}
		}
		refs = remaining
	}
	return gaps, nil
}

var errNoNewerTag = errors.New("there is no further tag")

// readNewer reads the later tag at one position, and records it with those before it.
func (d downloader) readNewer(ctx context.Context, ref dep.ImageRef, position int) error {
	tag, digest := ref.Parts()
	if tag == "" {
		return errNoNewerTag
	}
	var candidates []string
	if version.HasLine(tag) {
		all, err := once(d, ref.Artifact(), func() ([]string, error) { return d.Images.Tags(ctx, ref.Name) })
		if err != nil {
			return err
		}
		candidates = version.NewerTags(tag, all)
	}
	if digest != "" {
		candidates = append(candidates, tag) // It may have been rebuilt since it was pinned.
	}
	if position >= len(candidates) {
		return errNoNewerTag
	}
	_, newerErr := d.refresh(ctx, dep.ImageRef{Name: ref.Name, Spec: candidates[position]})
	image, err := d.refresh(ctx, ref)
	if err := cmp.Or(newerErr, err); err != nil {
		return err
	}
	image.Newer = candidates[:position+1]
	return d.Index.Store.PutImage(ctx, image)
}
