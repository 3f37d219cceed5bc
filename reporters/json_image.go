package reporters

import "github.com/blastradius/blastradius/internal/report"

type jsonImage struct {
	Name     string `json:"name"`
	Spec     string `json:"spec"`
	Digest   string `json:"digest"`
	Platform string `json:"platform"`
	Release  string `json:"release"`
	ReadAt   string `json:"read_at"`
	// Via lists the images in between, each with the repository that builds it.
	Via []jsonImageHop `json:"via"`
	// ClearedBy is the newer tag, if that is without this flaw.
	ClearedBy string `json:"cleared_by"`
}

type jsonImageHop struct {
	Repository string `json:"repository"`
	Artifact   string `json:"artifact"`
}

func imageJSON(flaw report.Vulnerability) *jsonImage {
	image := flaw.Image
	if image == nil {
		return nil
	}
	converted := &jsonImage{
		Name: image.Artifact.Name, Spec: image.Artifact.Spec, Digest: image.Digest, Platform: image.Platform, Release: image.Release,
		ReadAt: timeJSON(image.ReadAt), Via: mapped(image.Via, func(hop report.Hop) jsonImageHop { return jsonImageHop(hop) }),
	}
	if isClearedByTag(flaw) {
		converted.ClearedBy = image.Newer.Tag
	}
	return converted
}
