package rank

import (
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/blastradius/blastradius/internal/dep"
)

// Nearest keeps the likeliest artifacts that a name was meant for: a longer form of it, then a misspelling, then a part of it.
func Nearest(artifacts []dep.Artifact, name string, most int) []dep.Artifact {
	name = strings.ToLower(name)
	var longer, misspelt, parts []dep.Artifact
	for _, artifact := range artifacts {
		switch other := strings.ToLower(artifact.Name); {
		case strings.Contains(other, name):
			longer = append(longer, artifact)
		case levenshtein.Distance(other, name, nil) <= min(2, len(name)/3):
			misspelt = append(misspelt, artifact)
		case strings.Contains(name, other):
			parts = append(parts, artifact)
		}
	}
	nearest := slices.Concat(longer, misspelt, parts)
	return nearest[:min(len(nearest), most)]
}
