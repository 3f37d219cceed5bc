// Package extract reads the references that manifests make, one file for each format.
package extract

import (
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
)

// Formats lists the manifest formats. The first that matches a path reads it.
func Formats() []dep.Format {
	plain := plainFormats()
	var templates []dep.Format
	for i := range plain {
		plain[i].Parse = withinLines(maxLines, plain[i].Parse)
		templates = append(templates, jinjaFormat(plain[i]))
	}
	return append(plain, templates...)
}

func plainFormats() []dep.Format {
	images := dep.SetOf(ecosystem.DockerImage)
	actions := dep.SetOf(ecosystem.GitHubAction, ecosystem.DockerImage)
	terraform := dep.SetOf(ecosystem.TerraformModule, ecosystem.TerraformProvider, ecosystem.HelmChart, ecosystem.DockerImage)
	deployments := dep.SetOf(ecosystem.DockerImage, ecosystem.HelmChart, ecosystem.GitLabInclude)
	return append(packageFormats(), []dep.Format{
		{Name: "workflow", Version: 3, Types: actions, Match: isWorkflow, Parse: distinct(parseWorkflow)},
		{Name: "action", Version: 3, Types: actions, Match: isAction, Parse: distinct(parseAction)},
		{Name: "dockerfile", Version: 3, Types: images, Match: dep.IsDockerfile, Parse: withinLines(maxStatements, distinct(parseDockerfile))},
		{Name: "devcontainer", Version: 3, Types: images, Match: isDevcontainer, Parse: parseDevcontainer},
		{Name: "terraform", Version: 4, Types: terraform, Match: dep.IsTerraform, Parse: parseTerraform},
		{Name: "provider lock", Version: 3, Types: dep.SetOf(ecosystem.TerraformProvider), Match: isProviderLock, Parse: parseProviderLock},
		{Name: "bake", Version: 3, Types: images, Match: isBakeFile, Parse: parseBake},
		{Name: "codeowners", Version: 3, Types: report.NoType, Match: isCodeowners, Parse: parseCodeowners},
		{Name: "terragrunt", Version: 4, Types: terraform, Match: isTerragrunt, Parse: parseTerragrunt},
		{Name: "helm partial", Version: 3, Types: images, Match: isHelmPartial, Parse: distinct(parseHelmTemplate)},
		{Name: "yaml", Version: 4, Types: deployments, Generic: true, Match: isYAMLManifest, Parse: distinct(parseYAMLManifest)},
		{Name: "helmfile template", Version: 3, Types: deployments, Match: isHelmfileTemplate, Parse: distinct(parseYAMLManifest)},
		{Name: "kubernetes json", Version: 3, Types: deployments, Generic: true, Match: isKubernetesJSON, Parse: distinct(parseKubernetesJSON)},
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
