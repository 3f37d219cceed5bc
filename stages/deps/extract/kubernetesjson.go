package extract

import (
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/jsondoc"
)

// isKubernetesJSON goes by the path, because opening every JSON file would cost more than all else.
func isKubernetesJSON(file string) bool {
	return strings.HasSuffix(file, ".json") &&
		mentions(strings.ToLower(file), "k8s", "kube", "openshift", "manifests/", "deploy", "pod.", "job.", "controller.", "statefulset", "daemonset")
}

func parseKubernetesJSON(source dep.Source, facts *dep.Facts) error {
	if !strings.Contains(source.Text, `"apiVersion"`) || !strings.Contains(source.Text, `"kind"`) || !mentions(source.Text, `"image`, `"chart"`) {
		return nil
	}
	doc, err := jsondoc.Parse(source.Text)
	if objects := doc.OneOrMany(); len(objects) > 0 && objects[0].Get("apiVersion") != nil {
		cluster{source: source, facts: facts}.walkAll(objects)
	}
	return err
}
