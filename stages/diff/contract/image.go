package contract

import (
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
	return arrivesByPin(ref, release)
}
