package contract

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/version"
)

// Arrives says when a change that is released as a version reaches a reference. In doubt it says sooner.
// With no version, any range is taken to admit the release.
func Arrives(ref dep.Reference, release string) report.Arrival {
	if ref.Type == dep.DockerImage && ref.Spec == "" {
		ref.Spec = ref.Resolved // A chart's appVersion is the tag.
	}
	switch version.Pinning(ref) {
	case dep.Unpinned:
		if ref.Type == dep.DockerImage || ref.Origin == dep.Git && ref.Spec != "~latest" {
			return report.AtMerge
		}
		return report.AtRelease
	case dep.SHA:
		return report.AtBump
	case dep.UnknownPinning:
		if strings.ContainsAny(ref.Spec, "0123456789") && ref.Spec != release {
			return report.AtBump
		}
		return report.AtRelease
	case dep.Exact:
		if order, ok := version.Compare(ref.Type, version.InUse(dep.Reference{Artifact: ref.Artifact, Spec: ref.Spec, Origin: ref.Origin}), release); !ok || order != 0 {
			return report.AtBump
		}
		return report.AtRelease
	default:
		if version.Takes(ref, release) == version.No {
			return report.AtBump
		}
		return report.AtRelease
	}
}

// NotAhead leaves out the sites that are past a version already, which its release can never reach.
func NotAhead(sites []Site, release string) []Site {
	return slices.DeleteFunc(slices.Clone(sites), func(site Site) bool {
		order, ok := version.Compare(site.Type, version.HeldBy(site.Reference).Floor(site.Type), release)
		return ok && order > 0
	})
}
