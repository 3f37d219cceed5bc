package formats

import (
	"path"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/yamldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/gitlab"
	"github.com/blastradius/blastradius/stages/deps/formats/images"
	"github.com/blastradius/blastradius/stages/deps/formats/kubernetes"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
	"github.com/blastradius/blastradius/stages/deps/formats/python"
)

func isYAMLManifest(file string) bool { return dep.IsYAML(file) || path.Base(file) == "Kustomization" }

// yamlDialects are in order: the first that claims any document reads the file.
func yamlDialects() []manifest.Dialect {
	others := []manifest.Dialect{python.CondaDialect(), images.OtherCIDialect(), images.ComposeDialect(), gitlab.Dialect(), kubernetes.ValuesDialect()}
	return append(kubernetes.Dialects(), others...)
}

// yamlFormat takes every YAML file that no other format has.
func yamlFormat() dep.Format {
	types := dep.SetOf(ecosystem.DockerImage, ecosystem.HelmChart, ecosystem.GitLabInclude)
	return dep.Format{Name: "yaml", Version: 7, Types: types, Generic: true, Match: isYAMLManifest, Parse: manifest.Distinct(parseYAMLManifest)}
}

func parseYAMLManifest(source dep.Source, facts *dep.Facts) error {
	if kubernetes.IsHelmTemplate(source) {
		return kubernetes.ParseHelmTemplate(source, facts)
	}
	facts.Reads = kubernetes.OverlayKeys(source)
	documents := slices.DeleteFunc(yamldoc.Split(source.Text), kubernetes.IsDataObject)
	for _, dialect := range yamlDialects() {
		claimed := slices.DeleteFunc(slices.Clone(documents), func(d yamldoc.Document) bool { return !dialect.Claims(source.Path, d) })
		if len(claimed) > 0 {
			dialect.Read(source, claimed, facts)
			break
		}
	}
	return nil
}
