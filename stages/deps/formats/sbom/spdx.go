package sbom

import (
	"errors"
	"strings"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tree"
)

// relations is what the relationships of a document say of its packages, by id.
type relations struct{ described, development, production map[string]bool }

func newRelations() relations {
	return relations{map[string]bool{}, map[string]bool{}, map[string]bool{}}
}

func (r relations) add(from, kind, to string) {
	switch kind {
	case "DESCRIBES":
		r.described[to] = true
	case "DESCRIBED_BY":
		r.described[from] = true
	case "DEV_DEPENDENCY_OF", "TEST_DEPENDENCY_OF":
		r.development[from] = true
	case "DEPENDENCY_OF", "RUNTIME_DEPENDENCY_OF", "OPTIONAL_DEPENDENCY_OF":
		r.production[from] = true
	}
}

// apply takes a document's only package for its subject, as the specification does.
func (r relations) apply(components []component) []component {
	for i, c := range components {
		components[i].isPackage = !r.described[c.id] && len(components) > 1
		components[i].isDevelopment = r.development[c.id] && !r.production[c.id]
	}
	return components
}

func spdxPackages(root *tree.Node) []component {
	related := newRelations()
	for _, id := range root.Get("documentDescribes").Texts() {
		related.described[id] = true
	}
	for _, relation := range root.Get("relationships").Elements() {
		related.add(relation.Get("spdxElementId").Text(), relation.Get("relationshipType").Text(), relation.Get("relatedSpdxElement").Text())
	}
	var components []component
	for _, node := range root.Get("packages").Elements() {
		found := component{id: node.Get("SPDXID").Text(), name: node.Get("name").Token(), version: node.Get("versionInfo").Text()}
		for _, external := range node.Get("externalRefs").Elements() {
			if _, isPURL := ecosystem.ParsePURL(external.Get("referenceLocator").Text()); isPURL {
				found.purl = external.Get("referenceLocator").Token()
			}
		}
		components = append(components, found)
	}
	return related.apply(components)
}

// tagValuePackages follows https://spdx.github.io/spdx-spec/v2.3/conformance/. A value may span lines between <text> and </text>.
func tagValuePackages(text string) ([]component, error) {
	var components []component
	isSPDX, inText, related := false, false, newRelations()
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
			components = append(components, component{name: value})
		case name == "SPDXID" && last >= 0 && components[last].id == "":
			components[last].id = value.Text
		case name == "Relationship":
			if words := strings.Fields(value.Text); len(words) == 3 {
				related.add(words[0], words[1], words[2])
			}
		case name == "PackageVersion" && last >= 0:
			components[last].version = value.Text
		case name == "ExternalRef" && last >= 0:
			if words := strings.Fields(value.Text); len(words) == 3 && strings.HasPrefix(words[2], "pkg:") {
				components[last].purl = value.Suffix(words[2])
			}
		}
	}
	components = related.apply(components)
	switch {
	case inText:
		return components, errors.New("a <text> is not closed: the file may be truncated")
	case !isSPDX && len(components) == 0:
		return nil, errors.New("it is neither CycloneDX nor SPDX")
	default:
		return components, tree.Conflict(text)
	}
}
