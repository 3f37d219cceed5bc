package images

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/yamldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

func claimsOtherCI(file string, document yamldoc.Document) bool {
	return manifest.Mentions(file, ".circleci/", ".drone.", ".woodpecker", "bitbucket-pipelines", "azure-pipelines", ".cirrus.", ".buildkite/") &&
		strings.Contains(document.Text, "image:") && !isNamedCompose(file) && !manifest.IsNamedHelmValues(file)
}

// readOtherCI gives one gap, at the first image.
func readOtherCI(_ dep.Source, documents []yamldoc.Document, facts *dep.Facts) {
	entries := documents[0].Outline()
	if i := slices.IndexFunc(entries, func(entry yamldoc.Entry) bool { return entry.Key == "image" }); i >= 0 {
		facts.Unresolved(entries[i].Line, "the images of this CI system are not examined")
	}
}
