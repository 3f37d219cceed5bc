package sbom

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/xmldoc"
)

// developmentProperty is how the npm, Composer and Python tools of CycloneDX mark what production does not install.
func developmentProperty(name, value string) bool {
	return value == "true" && (strings.HasSuffix(name, ":package:development") || strings.HasSuffix(name, ":package:isDevRequirement"))
}

// cycloneJSON lists the components below a document or a component, at any depth.
func cycloneJSON(parent *tree.Node) []component {
	var components []component
	for _, node := range parent.Get("components").Elements() {
		isDevelopment := slices.ContainsFunc(node.Get("properties").Elements(), func(property *tree.Node) bool {
			return developmentProperty(property.Get("name").Text(), property.Get("value").Text())
		})
		components = append(components, component{
			purl: node.Get("purl").Token(), name: node.Get("name").Token(), version: node.Get("version").Text(),
			isPackage: isPackageType(node.Get("type").Text()), isDevelopment: isDevelopment || node.Get("scope").Text() == "excluded",
		})
		components = append(components, cycloneJSON(node)...)
	}
	return components
}

func xmlComponents(text string) ([]component, error) {
	root, err := xmldoc.Parse(text)
	switch {
	case err != nil:
		return nil, err
	case root.Name == "bom":
		return slices.Concat(cycloneXML(root.Get("metadata", "component")), cycloneXML(root)), nil
	case root.Name == "RDF" || root.Get("spdxVersion") != nil:
		return nil, errOtherSPDX
	default:
		return nil, nil
	}
}

func cycloneXML(parent *xmldoc.Element) []component {
	var components []component
	for _, element := range parent.Get("components").All("component") {
		isDevelopment := slices.ContainsFunc(element.Get("properties").All("property"), func(property *xmldoc.Element) bool {
			return developmentProperty(property.Attribute("name").Text, property.Text())
		})
		components = append(components, component{
			purl: element.Get("purl").Token(), name: element.Get("name").Token(), version: element.Get("version").Text(),
			isPackage: isPackageType(element.Attribute("type").Text), isDevelopment: isDevelopment || element.Get("scope").Text() == "excluded",
		})
		components = append(components, cycloneXML(element)...)
	}
	return components
}

func isPackageType(kind string) bool {
	return kind != "file" && kind != "data" && kind != "cryptographic-asset"
}
