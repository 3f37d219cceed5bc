package sbom

import (
	"errors"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/tree"
)

func spdxPackages(root *tree.Node) []component {
	described, development := root.Get("documentDescribes").Texts(), map[string]bool{}
	for _, relation := range root.Get("relationships").Elements() {
		switch relation.Get("relationshipType").Text() {
		case "DESCRIBES":
			described = append(described, relation.Get("relatedSpdxElement").Text())
		case "DEV_DEPENDENCY_OF", "TEST_DEPENDENCY_OF":
			development[relation.Get("spdxElementId").Text()] = true
		}
	}
	var components []component
	for _, node := range root.Get("packages").Elements() {
		id := node.Get("SPDXID").Text()
		found := component{
			name: node.Get("name").Token(), version: node.Get("versionInfo").Text(),
			isPackage: !slices.Contains(described, id), isDevelopment: development[id],
		}
		for _, external := range node.Get("externalRefs").Elements() {
			if strings.HasSuffix(external.Get("referenceType").Text(), "purl") {
				found.purl = external.Get("referenceLocator").Token()
			}
		}
		components = append(components, found)
	}
	return components
}

// tagValuePackages follows https://spdx.github.io/spdx-spec/v2.3/conformance/. A value may span lines between <text> and </text>.
func tagValuePackages(text string) ([]component, error) {
	var components []component
	isSPDX, inText := false, false
	for line := range tree.Whole(text).Split("\n") {
		tag, value, _ := line.Cut(":")
		value = value.TrimSpace()
		if inText || strings.HasPrefix(value.Text, "<text>") {
			inText = !strings.Contains(line.Text, "</text>")
			continue
		}
		switch name, last := strings.TrimSpace(tag.Text), len(components)-1; {
		case name == "SPDXVersion":
			isSPDX = true
		case name == "PackageName":
			components = append(components, component{name: value, isPackage: true})
		case name == "PackageVersion" && last >= 0:
			components[last].version = value.Text
		case name == "ExternalRef" && last >= 0:
			if words := strings.Fields(value.Text); len(words) == 3 && words[1] == "purl" {
				components[last].purl = value.Suffix(words[2])
			}
		}
	}
	switch {
	case inText:
		return components, errors.New("a <text> is not closed: the file may be truncated")
	case !isSPDX && len(components) == 0:
		return nil, errors.New("it is neither CycloneDX nor SPDX")
	default:
		return components, tree.Conflict(text)
	}
}
