package impact

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/version"
	"github.com/blastradius/blastradius/stages/diff/contract"
)

// revision is a repository at one point.
type revision struct {
	git.Files
	facts []dep.File
	// replaced stands for one file whose content is not the one in Files.
	replaced FileState
}

func (r revision) repository() dep.Repository { return dep.Repository{Files: r.facts} }

// releases is what is known of the version that a change will get. Git is asked only when a consumer's range needs it.
type releases struct {
	// as is the value of --as. Tagged is the head's tag, and earlier lists the tags before it.
	as      string
	tagged  func() string
	earlier func() []string
}

// gitReleases treats a failure to list tags as no tags.
func gitReleases(ctx context.Context, checkout git.Checkout, from, to, as string) releases {
	head := cmp.Or(to, "HEAD")
	return releases{
		as: as,
		tagged: sync.OnceValue(func() string {
			tags, _ := checkout.TagsAt(ctx, head)
			released, _ := checkout.TagsBefore(ctx, from)
			tag := version.Highest(slices.DeleteFunc(tags, func(tag string) bool { return slices.Contains(released, tag) }))
			if tag == "" || to != "" {
				return tag
			}
			if uncommitted, _ := checkout.Touched(ctx, head, ""); len(uncommitted) > 0 {
				return ""
			}
			return tag
		}),
		earlier: sync.OnceValue(func() []string {
			tags, _ := checkout.TagsBefore(ctx, head)
			return tags
		}),
	}
}

// named is the version that the change is known to get; empty for none. A version that the change
// writes into the manifest counts as known.
func (r releases) named(was, now dep.Publication) string {
	switch {
	case r.as != "":
		return r.as
	case now.Version != was.Version && now.Version != "":
		return now.Version
	default:
		return r.tagged()
	}
}

// nextMajor goes by the manifest, else by the tags, else by the versions that the consumers use.
func (r releases) nextMajor(now dep.Publication, sites []contract.Site) string {
	if now.Version != "" {
		return version.NextMajor([]string{now.Version})
	}
	if latest := version.Highest(r.earlier()); latest != "" && !contract.KindOf(now.Type).OwnVersions {
		return version.NextMajor([]string{latest})
	}
	var inUse []string
	for _, site := range sites {
		inUse = append(inUse, site.Floor())
	}
	return version.NextMajor(inUse)
}

// tagFor finds the tag that a reference's spec leads to: itself, or the latest that it admits.
// A repository of several charts or modules puts a name before each version.
func tagFor(ref dep.Reference, tags []string) string {
	if ref.Origin == dep.Git && (slices.Contains(tags, ref.Spec) || ref.Pinning() != version.Partial) {
		return ref.Spec
	}
	admitted := map[string]string{}
	var versions []string
	for _, tag := range tags {
		if number := strings.TrimPrefix(tag, ref.Name+"-"); ref.Takes(number) == version.Yes {
			admitted[number], versions = tag, append(versions, number)
		}
	}
	return admitted[version.Highest(versions)]
}
