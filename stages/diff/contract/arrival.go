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
	if arrives := KindOf(ref.Type).arrives; arrives != nil {
		return arrives(ref, release)
	}
	return arrivesByPin(ref, release)
}

func arrivesByPin(ref dep.Reference, release string) report.Arrival {
	switch ref.Pinning() {
	case version.Unpinned:
		if ref.Origin == dep.Git {
			return report.AtMerge
		}
		return report.AtRelease
	case version.SHA:
		return report.AtBump
	case version.UnknownPinning:
		if strings.ContainsAny(ref.Spec, "0123456789") && ref.Spec != release {
			return report.AtBump
		}
		return report.AtRelease
	case version.Exact:
		if order, ok := ref.Type.Versions().Compare((dep.Reference{Artifact: ref.Artifact, Spec: ref.Spec, Origin: ref.Origin}).InUse(), release); !ok || order != 0 {
			return report.AtBump
		}
		return report.AtRelease
	default:
		if ref.Takes(release) == version.No {
			return report.AtBump
		}
		return report.AtRelease
	}
}

// NotAhead leaves out the sites that are past a version already, which its release can never reach.
func NotAhead(sites []Site, release string) []Site {
	return slices.DeleteFunc(slices.Clone(sites), func(site Site) bool {
		order, ok := site.Type.Versions().Compare(site.Reference.Floor(), release)
		return ok && order > 0
	})
}
