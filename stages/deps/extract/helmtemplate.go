package extract

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/yamldoc"
)

func isHelmTemplate(source dep.Source) bool {
	return strings.Contains("/"+source.Path, "/templates/") && strings.Contains(source.Text, "{{") &&
		strings.Contains(source.Text, "apiVersion")
}

// parseHelmTemplate reads what a template states literally. Most state nothing, and are not parsed.
func parseHelmTemplate(source dep.Source, facts *dep.Facts) {
	if !mentions(source.Text, "image", "fluxcd.io", "argoproj.io") {
		return
	}
	documents := slices.DeleteFunc(yamldoc.Split(yamldoc.MaskTemplate(source.Text)), func(document yamldoc.Document) bool {
		if kind, _ := topLevel(document.Text, "kind"); holdsOnlyData(kind) {
			return true
		}
		return !noteTemplatedImages(document, facts) && !mentions(document.Text, "fluxcd.io/", "argoproj.io/v")
	})
	readKubernetes(source, parseDocuments(documents, facts), facts)
	keepFirstTemplateGap(facts)
}

// noteTemplatedImages gives a gap for each image that holds an action, and reports whether any other is left to read.
func noteTemplatedImages(document yamldoc.Document, facts *dep.Facts) (hasLiteral bool) {
	number := document.LinesBefore
	for line := range strings.Lines(document.Text) {
		number++
		value, isImage := topLevel(strings.TrimLeft(line, " -"), "image")
		if isImage && isTemplated(value) {
			facts.Unresolved(number, templatedImage)
		} else if isImage && value != "" {
			hasLiteral = true
		}
	}
	return hasLiteral
}

// keepFirstTemplateGap says it once for a file, whose branches often spell one image in several ways.
func keepFirstTemplateGap(facts *dep.Facts) {
	isTemplate := func(gap dep.Gap) bool { return gap.Reason == templatedImage }
	if first := slices.IndexFunc(facts.Gaps, isTemplate); first >= 0 {
		facts.Gaps = append(facts.Gaps[:first+1], slices.DeleteFunc(facts.Gaps[first+1:], isTemplate)...)
	}
}
