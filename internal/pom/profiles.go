package pom

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/version"
	"github.com/blastradius/blastradius/internal/xmldoc"
)

// assumedJDK, with Linux and no properties, decides the profiles, so that every machine gives the same answer.
const assumedJDK = "17.0.1"

// activeProfiles says which profiles of one POM apply. Those that are active by default give way to any other.
func activeProfiles(profiles []*xmldoc.Element) []bool {
	active := make([]bool, len(profiles))
	for i, profile := range profiles {
		active[i] = isTriggered(profile.Get("activation"))
	}
	if slices.Contains(active, true) {
		return active
	}
	for i, profile := range profiles {
		active[i] = profile.Get("activation", "activeByDefault").Text() == "true"
	}
	return active
}

// isTriggered needs at least one condition, and all of them met.
func isTriggered(activation *xmldoc.Element) bool {
	triggered := false
	for _, condition := range activation.Elements() {
		if condition.Name == "activeByDefault" {
			continue
		}
		if !isMet(condition) {
			return false
		}
		triggered = true
	}
	return triggered
}

func isMet(condition *xmldoc.Element) bool {
	switch condition.Name {
	case "jdk":
		if strings.ContainsAny(condition.Text(), "[(") {
			return version.Maven().Admits(condition.Text(), assumedJDK) == version.Yes
		}
		prefix, negated := strings.CutPrefix(condition.Text(), "!")
		return strings.HasPrefix(assumedJDK, prefix) != negated
	case "property":
		if value := condition.Get("value").Text(); value != "" {
			return strings.HasPrefix(value, "!")
		}
		return strings.HasPrefix(condition.Get("name").Text(), "!")
	case "os":
		return len(condition.Elements()) > 0 && !slices.ContainsFunc(condition.Elements(), contradictsLinux)
	default:
		return false
	}
}

func contradictsLinux(trait *xmldoc.Element) bool {
	value, negated := strings.CutPrefix(strings.ToLower(trait.Text()), "!")
	return slices.Contains([]string{"linux", "unix", "amd64"}, value) == negated
}
