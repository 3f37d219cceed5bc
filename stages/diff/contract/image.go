package contract

import (
	"cmp"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/version"
)

// imageKind covers container images. They have no interface to compare, so a change only reaches their users.
func imageKind() Kind {
	return Kind{
		Type:        ecosystem.DockerImage,
		OwnVersions: true,
		madeFrom:    imageMadeFrom,
		isRecipe:    dep.IsDockerfile,
		carries:     isBuiltIn,
		arrives:     imageArrives,
	}
}

// imageMadeFrom leaves out the Dockerfiles of other images in the same folder.
func imageMadeFrom(u Unit, file string) bool {
	return u.contains(file) && (u.Recipe == "" || !dep.IsDockerfile(file))
}

func imageArrives(ref dep.Reference, release string) report.Arrival {
	if ref.Spec == "" {
		ref.Spec = ref.Resolved // A chart's appVersion is the tag.
	}
	if ref.Pinning() == version.Unpinned {
		return report.AtMerge
	}
	// A tag is no range, so one that is no version is simply a fixed name.
	if ref.Pinning() == version.UnknownPinning && !strings.ContainsAny(ref.Spec, "${") {
		return report.AtBump
	}
	return arrivesByPin(ref, release)
}

// republishes says when the publication pushes the very tag that a reference names again. A digest holds against that.
func (u Unit) republishes(ref dep.Reference) (report.Arrival, bool) {
	arrives, found := report.AtRelease, false
	for _, tag := range u.Tags {
		if !strings.EqualFold(tag.Name, cmp.Or(ref.Spec, ref.Resolved)) {
			continue
		}
		found = true
		if tag.OnMerge {
			arrives = report.AtMerge
		}
	}
	return arrives, found
}
