package pom

import (
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
)

// maxSubstitutions ends properties that refer to themselves, and maxValue those that double each other.
const (
	maxSubstitutions = 64
	maxValue         = 1024
)

// properties holds values as they are written.
type properties map[string]string

// addProject defines project.version and its like. The old spellings without "project." give way to a property.
func (p properties) addProject(prefix string, own dep.Coordinates) {
	for field, value := range map[string]string{"groupId": own.Group, "artifactId": own.Artifact, "version": own.Version} {
		if value == "" {
			continue
		}
		p["project."+prefix+field], p["pom."+prefix+field] = value, value
		if _, defined := p[prefix+field]; !defined {
			p[prefix+field] = value
		}
	}
}

// expand stops at the first property that is not known, and leaves it in the text.
func (p properties) expand(text string) string {
	for range maxSubstitutions {
		before, rest, _ := strings.Cut(text, "${")
		name, after, found := strings.Cut(rest, "}")
		value, known := p[name]
		if !found || !known || len(text)+len(value) > maxValue {
			break
		}
		text = before + value + after
	}
	return text
}

func (p properties) coordinates(c dep.Coordinates) dep.Coordinates {
	return dep.Coordinates{Group: p.expand(c.Group), Artifact: p.expand(c.Artifact), Version: p.expand(c.Version)}
}

func (p properties) dependency(d dep.POMDependency) dep.POMDependency {
	d.Coordinates = p.coordinates(d.Coordinates)
	d.Type, d.Classifier, d.Scope, d.Optional = p.expand(d.Type), p.expand(d.Classifier), p.expand(d.Scope), p.expand(d.Optional)
	written := d.Exclusions
	d.Exclusions = nil
	for _, exclusion := range written {
		d.Exclusions = append(d.Exclusions, p.coordinates(exclusion))
	}
	return d
}
