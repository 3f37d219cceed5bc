package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/share"
	"github.com/blastradius/blastradius/internal/store"
)

// pushImages gives the team what is known of the images that the repositories with a remote name, where the team's is older.
func (x Index) pushImages(ctx context.Context, team Team, repos []store.Repository) error {
	images, err := x.sharedImages(ctx, repos)
	if err != nil || len(images) == 0 {
		return err
	}
	heads, err := team.ImageHeads(ctx)
	if err != nil {
		return err
	}
	theirs := map[string]share.Row{}
	for _, head := range heads {
		theirs[head.Identity] = head
	}
	for _, image := range images {
		head := share.ImageHead(image)
		held := theirs[head.Identity]
		if !head.ReadAt.After(held.ReadAt) && !x.isAhead(held.ReadAt) {
			continue
		}
		packed, err := share.PackImage(image)
		if err == nil {
			err = team.Put(ctx, head, packed, held.Revision)
		}
		if err != nil && !errors.Is(err, share.ErrOvertaken) {
			return err
		}
	}
	return nil
}

// isAhead is true of a time from a wrong clock, which would otherwise stay the newest.
func (x Index) isAhead(at time.Time) bool { return at.After(x.Now.Add(time.Hour)) }

// sharedImages leaves out the images that only a folder of this machine names.
func (x Index) sharedImages(ctx context.Context, repos []store.Repository) ([]dep.KnownImage, error) {
	images, err := x.Store.Images(ctx)
	if err != nil || len(images) == 0 {
		return nil, err
	}
	var hosted []int64
	for _, repo := range repos {
		if git.IsHosted(repo.Identity) {
			hosted = append(hosted, repo.ID)
		}
	}
	artifacts := lists.Distinct(lists.Map(images, func(image dep.KnownImage) dep.Artifact { return image.Ref.Artifact() }))
	uses, err := x.Store.UsesIn(ctx, artifacts, hosted)
	named := map[dep.ImageRef]bool{}
	for _, use := range uses {
		named[use.Image()] = true
	}
	shared := maps.Clone(named)
	for _, image := range images {
		for _, tag := range image.Newer {
			newer := dep.ImageRef{Name: image.Ref.Name, Spec: tag}
			shared[newer] = shared[newer] || named[image.Ref]
		}
	}
	return slices.DeleteFunc(images, func(image dep.KnownImage) bool { return !shared[image.Ref] }), err
}

// pullImages takes the team's images where they are newer than this index's.
func (x Index) pullImages(ctx context.Context, team Team, log *outcomeLog) error {
	heads, headsErr := team.ImageHeads(ctx)
	images, err := x.Store.Images(ctx)
	if err := cmp.Or(headsErr, err); err != nil {
		return err
	}
	ours := map[string]time.Time{}
	for _, image := range images {
		ours[share.ImageHead(image).Identity] = image.ResolvedAt
	}
	for _, head := range heads {
		readAt, isKnown := ours[head.Identity]
		if isKnown && (!head.ReadAt.After(readAt) || x.isAhead(head.ReadAt)) || x.Loader.Exclude.Artifact(dep.ImageRef{Name: head.Name}.Artifact()) {
			continue
		}
		held, packed, err := team.Get(ctx, head.Identity)
		if err != nil {
			return err
		}
		image, err := share.UnpackImage(held.Head, packed)
		if err != nil {
			reason := fmt.Sprintf("the team's %s cannot be read: %v", head.Identity, err)
			log.gaps = append(log.gaps, report.Gap{Kind: report.GapUnreadable, Types: dep.SetOf(ecosystem.DockerImage), Reason: reason})
		} else if err := x.Store.PutImage(ctx, image); err != nil {
			return err
		}
	}
	return nil
}

func (x Index) clearExcludedImages(ctx context.Context) error {
	images, err := x.Store.Images(ctx)
	images = slices.DeleteFunc(images, func(image dep.KnownImage) bool { return !x.Loader.Exclude.Artifact(image.Ref.Artifact()) })
	if err != nil || len(images) == 0 {
		return err
	}
	return x.Store.DropImages(ctx, lists.Map(images, func(image dep.KnownImage) string { return image.Ref.Name }))
}
