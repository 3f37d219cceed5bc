// Package extract reads the references that manifests make, one file for each format.
package extract

import (
	"github.com/blastradius/blastradius/internal/dep"
)

// Formats lists the manifest formats. The first that matches a path reads it.
func Formats() []dep.Format {
	return append(packageFormats(), []dep.Format{
		{Name: "workflow", Version: 1, Decisive: true, Match: isWorkflow, Parse: distinct(parseWorkflow)},
		{Name: "action", Version: 1, Decisive: true, Match: isAction, Parse: distinct(parseAction)},
		{Name: "dockerfile", Version: 1, Match: dep.IsDockerfile, Parse: distinct(parseDockerfile)},
		{Name: "devcontainer", Version: 1, Match: isDevcontainer, Parse: parseDevcontainer},
		{Name: "terraform", Version: 1, Match: dep.IsTerraform, Parse: parseTerraform},
		{Name: "provider lock", Version: 1, Match: isProviderLock, Parse: parseProviderLock},
		{Name: "bake", Version: 1, Match: isBakeFile, Parse: parseBake},
		{Name: "codeowners", Version: 1, Match: isCodeowners, Parse: parseCodeowners},
		{Name: "terragrunt", Version: 1, Match: isTerragrunt, Parse: parseTerragrunt},
		{Name: "helm partial", Version: 1, Match: isHelmPartial, Parse: distinct(parseHelmTemplate)},
		{Name: "yaml", Version: 1, Match: isYAMLManifest, Parse: distinct(parseYAMLManifest)},
		{Name: "helmfile template", Version: 1, Match: isHelmfileTemplate, Parse: distinct(parseYAMLManifest)},
		{Name: "kubernetes json", Version: 1, Match: isKubernetesJSON, Parse: distinct(parseKubernetesJSON)},
	}...)
}

// distinct keeps one of each fact, where anchors or a matrix lead to the same line many times.
func distinct(parse func(dep.Source, *dep.Facts) error) func(dep.Source, *dep.Facts) error {
	return func(source dep.Source, facts *dep.Facts) error {
		err := parse(source, facts)
		facts.References, facts.Gaps = withoutRepeats(facts.References), withoutRepeats(facts.Gaps)
		return err
	}
}

func withoutRepeats[T comparable](all []T) []T {
	kept, seen := all[:0], map[T]bool{}
	for _, one := range all {
		if !seen[one] {
			kept, seen[one] = append(kept, one), true
		}
	}
	return kept
}
