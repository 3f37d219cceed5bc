package images

import (
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/jsondoc"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

func isDevcontainer(file string) bool {
	return strings.TrimPrefix(path.Base(file), ".") == "devcontainer.json"
}

func parseDevcontainer(source dep.Source, facts *dep.Facts) error {
	doc, err := jsondoc.Parse(source.Text)
	if image := doc.Get("image"); image != nil {
		Add(facts, image.Token(), manifest.ReplaceBetween(image.Value, "${", "}", devcontainerValue))
	}
	if len(doc.Get("features").Entries()) > 0 {
		facts.Unresolved(0, "its features are not examined: they are install scripts, and no images")
	}
	return err
}

// devcontainerValue takes the default of ${localEnv:NAME:default}.
func devcontainerValue(expression string) string {
	if parts := strings.SplitN(expression, ":", 3); len(parts) == 3 {
		return parts[2]
	}
	return manifest.Unset(expression)
}
