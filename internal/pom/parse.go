// Package pom builds Maven's effective model of a project, and resolves its dependencies as Maven 3 does.
// See https://maven.apache.org/guides/introduction/introduction-to-dependency-mechanism.html.
package pom

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/xmldoc"
)

// Parse reads a POM. Its path is empty unless it is in the repository that is being read.
func Parse(text, path string) (*dep.POM, error) {
	root, err := xmldoc.Parse(text)
	if err != nil {
		return nil, err
	}
	if root.Name != "project" {
		return nil, fmt.Errorf("its root element is <%.40s>, where a POM has <project>", root.Name)
	}
	p := &dep.POM{
		Coordinates: coordinatesOf(root), Path: path,
		MovedTo: coordinatesOf(root.Get("distributionManagement", "relocation")),
		Deploys: audienceOf(root.Get("distributionManagement", "repository", "url").Text()),
	}
	if parent := root.Get("parent"); parent != nil {
		p.Parent, p.ParentPath = dependencyOf(parent, path), "../pom.xml"
		if given := parent.Get("relativePath"); given != nil {
			p.ParentPath = given.Text()
		}
		p.Group, p.Version = cmp.Or(p.Group, p.Parent.Group), cmp.Or(p.Version, p.Parent.Version)
	}
	p.Sections = []dep.POMSection{sectionOf(root, path, true)}
	profiles := root.Get("profiles").All("profile")
	for i, active := range activeProfiles(profiles) {
		p.Sections = append(p.Sections, sectionOf(profiles[i], path, active))
	}
	return p, nil
}

func coordinatesOf(element *xmldoc.Element) dep.Coordinates {
	return dep.Coordinates{Group: element.Get("groupId").Text(), Artifact: element.Get("artifactId").Text(), Version: element.Get("version").Text()}
}

func sectionOf(element *xmldoc.Element, path string, active bool) dep.POMSection {
	section := dep.POMSection{Active: active, Properties: map[string]string{}}
	for _, property := range element.Get("properties").Elements() {
		section.Properties[property.Name] = property.Text()
	}
	for _, entry := range element.Get("dependencies").All("dependency") {
		section.Dependencies = append(section.Dependencies, dependencyOf(entry, path))
	}
	for _, entry := range element.Get("dependencyManagement", "dependencies").All("dependency") {
		section.Managed = append(section.Managed, dependencyOf(entry, path))
	}
	for _, module := range slices.Concat(element.Get("modules").Elements(), element.Get("subprojects").Elements()) {
		section.Modules = append(section.Modules, module.Text())
	}
	return section
}

func dependencyOf(element *xmldoc.Element, path string) dep.POMDependency {
	d := dep.POMDependency{
		Coordinates: coordinatesOf(element), Type: element.Get("type").Text(), Classifier: element.Get("classifier").Text(),
		Scope: element.Get("scope").Text(), Optional: element.Get("optional").Text(),
	}
	for _, exclusion := range element.Get("exclusions").All("exclusion") {
		d.Exclusions = append(d.Exclusions, coordinatesOf(exclusion))
	}
	if path != "" {
		d.Written = &dep.POMPlace{Path: path, Artifact: element.Get("artifactId").Token(), Version: element.Get("version").Token()}
		d.Written.Artifact.Line = cmp.Or(d.Written.Artifact.Line, element.Line)
	}
	return d
}

// audienceOf takes a project for private unless it deploys through a service that publishes to everyone.
func audienceOf(address string) dep.Audience {
	if address == "" {
		return ""
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return dep.Organisation
	}
	for domain := range strings.FieldsSeq("sonatype.org sonatype.com apache.org eclipse.org jboss.org jenkins-ci.org spring.io java.net") {
		if strings.HasSuffix(parsed.Hostname(), "."+domain) {
			return dep.Everyone
		}
	}
	return dep.Organisation
}

// ForStorage is a copy without the properties that cannot be part of coordinates, since POMs hold passwords too.
func ForStorage(p *dep.POM) *dep.POM {
	used := usedProperties(p)
	stored := *p
	stored.Sections = nil
	for _, section := range p.Sections {
		if !section.Active {
			continue
		}
		all := section.Properties
		section.Properties = map[string]string{}
		for name, value := range all {
			if used[name] || strings.Contains(strings.ToLower(name), "version") || isDottedNumber(value) {
				section.Properties[name] = value
			}
		}
		stored.Sections = append(stored.Sections, section)
	}
	return &stored
}

// isDottedNumber knows a value that starts as 1.2 does, and is no IP address.
func isDottedNumber(value string) bool {
	major, rest, _ := strings.Cut(value, ".")
	return len(major) > 0 && strings.Trim(major, "0123456789") == "" && rest != "" && strings.Count(rest, ".") < 2
}

// usedProperties finds those that the POM's own coordinates are made from.
func usedProperties(p *dep.POM) map[string]bool {
	used := map[string]bool{}
	var visit func(text string)
	visit = func(text string) {
		for _, part := range strings.Split(text, "${")[1:] {
			name, _, _ := strings.Cut(part, "}")
			if used[name] {
				continue
			}
			used[name] = true
			for _, section := range p.Sections {
				visit(section.Properties[name])
			}
		}
	}
	visit(p.String())
	for _, section := range p.Sections {
		for _, d := range slices.Concat(section.Dependencies, section.Managed) {
			visit(d.String() + d.Type + d.Classifier + d.Scope + d.Optional)
		}
	}
	return used
}
