// Package kubernetes reads Kubernetes objects, and the files of Helm, Kustomize, Flux and Argo CD.
package kubernetes

import (
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// Formats lists the files that are no plain YAML. A Helmfile's template is given to readYAML.
func Formats(readYAML func(dep.Source, *dep.Facts) error) []dep.Format {
	types := dep.SetOf(ecosystem.DockerImage, ecosystem.HelmChart)
	return []dep.Format{
		{Name: "helm partial", Version: 3, Types: types, Match: isHelmPartial, Parse: manifest.Distinct(ParseHelmTemplate)},
		{Name: "helmfile template", Version: 5, Types: types, Match: isHelmfileTemplate, Parse: manifest.Distinct(readYAML)},
		{Name: "kubernetes json", Version: 5, Types: types, Generic: true, Match: isKubernetesJSON, Skip: cannotBeKubernetesJSON, Parse: manifest.Distinct(parseKubernetesJSON)},
	}
}

// Dialects are those that can be told by their own keys.
func Dialects() []manifest.Dialect {
	return []manifest.Dialect{
		{Claims: claimsChart, Read: readChart},
		{Claims: claimsKustomization, Read: readKustomization},
		{Claims: claimsKubernetes, Read: readKubernetes},
		{Claims: claimsHelmfile, Read: readHelmfile},
	}
}

// ValuesDialect reads a chart's values. It claims much, so it is asked last.
func ValuesDialect() manifest.Dialect {
	return manifest.Dialect{Claims: claimsHelmValues, Read: readHelmValues}
}
