package nuget

import (
	"strings"

	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/xmldoc"
)

// Definitions lists what in a project or its imports may decide a package's version: its central or updating items, and every property.
func Definitions(text, name string) (tokens []tree.Token) {
	var visit func(parent *xmldoc.Element)
	visit = func(parent *xmldoc.Element) {
		for _, item := range parent.Elements() {
			switch {
			case parent.Name == "PropertyGroup":
				tokens = append(tokens, item.Token())
			case strings.EqualFold(item.Attribute("Include").Text, name) || strings.EqualFold(item.Attribute("Update").Text, name):
				tokens = append(tokens, metadata(item, "Version"))
			default:
				visit(item)
			}
		}
	}
	root, _ := xmldoc.Parse(text) // The reader reports one that is broken.
	visit(root)
	return tokens
}
