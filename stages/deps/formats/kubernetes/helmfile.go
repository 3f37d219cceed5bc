package kubernetes

import (
	"cmp"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

func isHelmfileTemplate(file string) bool {
	name, isTemplate := strings.CutSuffix(file, ".gotmpl")
	return isTemplate && dep.IsYAML(name) && strings.Contains(name, "helmfile")
}

func claimsHelmfile(file string, document yamldoc.Document) bool {
	return (strings.Contains(file, "helmfile") || strings.Contains(document.Text, " chart:") && !manifest.IsNamedHelmValues(file)) && manifest.HasTopLevel(document, "releases")
}

func readHelmfile(source dep.Source, documents []yamldoc.Document, facts *dep.Facts) {
	for i := range documents {
		// Helmfile renders the whole file first, so an action in quotes may hold quotes.
		documents[i].Text = yamldoc.MaskTemplate(documents[i].Text)
	}
	for _, doc := range manifest.ParseDocuments(documents, facts) {
		for _, release := range doc.Get("releases").Elements() {
			addHelmfileRelease(source, release, facts)
		}
	}
}

func addHelmfileRelease(source dep.Source, release *tree.Node, facts *dep.Facts) {
	layers := release.Get("values").Elements()
	switch chart := release.Get("chart"); {
	case chart.Text() == "":
		facts.Unresolved(release.Line, "a release takes its chart from a template or a base, which is not followed")
	case !manifest.IsTemplated(chart.Value) && !strings.Contains(chart.Value, "/") || IsChartFolder(source, chart.Value):
	case addChartNode(facts, chart, release.Get("version")):
		call := valuesCall(source, layers)
		call.Names = append(call.Names, setKeys(release.Get("set"), release.Get("setString"))...)
		call.Hidden = call.Hidden || cmp.Or(release.Get("secrets"), release.Get("inherit"), release.Get("valuesTemplate"), release.Get("setTemplate")) != nil
		facts.AddCall(call)
	}
	for _, values := range layers {
		addValuesImages(facts, values)
	}
}
