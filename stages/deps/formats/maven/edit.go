package maven

import (
	"strings"

	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/xmldoc"
)

// Definitions lists what in a POM may decide a package's version: its own entries, managed or not, and then every property.
func Definitions(text, name string) []tree.Token {
	root, _ := xmldoc.Parse(text) // The reader reports one that is broken.
	var entries, properties []tree.Token
	for _, section := range append([]*xmldoc.Element{root}, root.Get("profiles").All("profile")...) {
		for _, list := range []*xmldoc.Element{section.Get("dependencyManagement", "dependencies"), section.Get("dependencies")} {
			for _, entry := range list.All("dependency") {
				if strings.HasSuffix(name, ":"+entry.Get("artifactId").Text()) || entry.Get("scope").Text() == "import" {
					entries = append(entries, entry.Get("version").Token())
				}
			}
		}
		for _, property := range section.Get("properties").Elements() {
			properties = append(properties, property.Token())
		}
	}
	return append(entries, properties...)
}
