package contract

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/version"
)

// Arrives says when a release reaches a reference. In doubt it gives the earlier time.
// If the release's version is empty, every range is assumed to admit it.
func Arrives(ref dep.Reference, release string) report.Arrival {
	if arrives := KindOf(ref.Type).arrives; arrives != nil {
		return arrives(ref, release)
	}
	return arrivesByPin(ref, release)
}

// Arrives also considers the fixed tags that the unit is pushed as, whose users get every push.
func (u Unit) Arrives(ref dep.Reference, release string) report.Arrival {
	arrives := Arrives(ref, release)
	if again, ok := u.republishes(ref); ok {
		return min(arrives, again)
	}
	return arrives
}

func arrivesByPin(ref dep.Reference, release string) report.Arrival {
	switch ref.Pinning() {
	case version.Unpinned:
		if ref.Origin == dep.Git {
			return report.AtMerge
		}
		if version.IsPrerelease(release) && ref.Takes(release) != version.Yes {
			return report.AtBump
		}
		return report.AtRelease
	case version.SHA:
		return report.AtBump
	case version.UnknownPinning:
		// A git ref such as net-v1.2.0, and an archive's address, are fixed though they are no versions.
		isFixed := (ref.Origin == dep.Git || ref.Origin == dep.URL) && !strings.ContainsAny(ref.Spec, "${")
		if isFixed {
			return report.AtBump
		}
		return report.AtUnknown
	case version.Exact:
		if IsOn(ref, release) {
			return report.AtRelease
		}
		return report.AtBump
	default:
		if ref.Takes(release) == version.No {
			return report.AtBump
		}
		return report.AtRelease
	}
}

// IsOn reports whether a reference is pinned to exactly this version, whatever a lockfile says.
func IsOn(ref dep.Reference, release string) bool {
	ref.Resolved = ""
	order, ok := ref.Type.Versions().Compare(ref.InUse(), release)
	return ok && order == 0
}

// NotAhead leaves out the sites that are past a version already, which the unit's release can never reach.
func (u Unit) NotAhead(sites []Site, release string) []Site {
	return slices.DeleteFunc(slices.Clone(sites), func(site Site) bool {
		_, isRepublished := u.republishes(site.Reference)
		order, ok := site.Type.Versions().Compare(site.Floor(), release)
		return ok && order > 0 && !isRepublished
	})
}
