package kubernetes

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/address"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/yamldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/images"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

func isHelmPartial(file string) bool {
	return strings.HasSuffix(file, ".tpl") && strings.Contains("/"+file, "/templates/") && strings.Contains(file, "/_")
}

func IsHelmTemplate(source dep.Source) bool {
	return strings.Contains("/"+source.Path, "/templates/") && strings.Contains(source.Text, "{{") &&
		manifest.Mentions(source.Text, "apiVersion", ".Values")
}

// ParseHelmTemplate reads what a template states literally. It goes by lines where it can: with every
// branch of its conditions left in, a template is often not valid YAML, and sets one key several times.
func ParseHelmTemplate(source dep.Source, facts *dep.Facts) error {
	if !manifest.Mentions(source.Text, "image:", `image":`, "fluxcd.io/v", "argoproj.io/v") {
		return nil
	}
	documents := slices.DeleteFunc(yamldoc.Split(yamldoc.MaskTemplate(source.Text)), func(document yamldoc.Document) bool {
		switch kind, _ := manifest.TopLevel(document, "kind"); kind {
		case "HelmRelease", "HelmChart", "OCIRepository", "Kustomization", "Application", "ApplicationSet":
			return false
		default:
			return holdsOnlyData(kind) || addImageLines(document, facts)
		}
	})
	readKubernetes(source, documents, facts)
	return nil
}

// addImageLines reports whether the lines told all, so that the document need not be parsed.
func addImageLines(document yamldoc.Document, facts *dep.Facts) (done bool) {
	done, hasContainers, afterGap := true, strings.Contains(document.Text, "ontainers"), false
	for _, entry := range document.Outline() {
		value := strings.Trim(entry.Value, `"'`)
		_, spec, isImage := address.Image(value)
		switch {
		case entry.Key != "image":
			afterGap = false
			done = done && (strings.IndexAny(entry.Value, "[{") != 0 || !strings.Contains(entry.Text, "image"))
		case manifest.IsTemplated(entry.Value) || strings.Contains(entry.Text, yamldoc.Masked):
			// The branches of a condition spell one image in several ways.
			if !afterGap {
				facts.Unresolved(entry.Line, images.TemplatedImage)
			}
			afterGap = true
		case isImage && (hasContainers || spec != ""):
			images.Add(facts, entry.ValueToken().Trim(`"'`), value)
		case !isImage && (hasContainers || value != ""):
			done = false
		}
	}
	return done
}
