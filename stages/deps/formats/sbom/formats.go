// Package sbom reads the components of CycloneDX and SPDX documents, by their package URLs.
// The formats' own libraries give no lines, and refuse the invalid ids that real files have.
package sbom

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/jsondoc"
)

// Formats lists the files that are read.
func Formats() []dep.Format {
	covered := slices.DeleteFunc(ecosystem.Covered(), ecosystem.Type.IsOfImages)
	return []dep.Format{{
		Name: "sbom", Version: 2, Types: dep.SetOf(covered[0], covered[1:]...), Lockfile: true,
		Match: hasStandardName, Sniff: looksLikeSBOM, Parse: parse,
	}}
}

func hasStandardName(file string) bool {
	for _, ending := range []string{".spdx.yaml", ".spdx.yml", ".spdx.rdf", ".spdx.rdf.xml"} {
		if strings.HasSuffix(file, ending) {
			return true
		}
	}
	name := strings.TrimSuffix(strings.TrimSuffix(path.Base(file), ".json"), ".xml")
	isStructured := name != path.Base(file)
	switch cmp.Or(path.Ext(name), "."+name) {
	case ".spdx":
		return isStructured || name != "spdx"
	case ".bom", ".sbom", ".cdx", ".cyclonedx":
		return isStructured
	default:
		return false
	}
}

func looksLikeSBOM(head string) bool {
	marks := []string{`"bomFormat"`, "cyclonedx.org/schema/bom", `"spdxVersion"`, `"SPDXID"`, "SPDXVersion:", "spdx.org/rdf", `"bom-ref"`}
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(head, mark) })
}

// parse goes by the content. It finds nothing in another kind of document, such as a Maven BOM or a list of parts.
func parse(source dep.Source, facts *dep.Facts) error {
	components, err := componentsOf(source.Text)
	addComponents(facts, components)
	return err
}

var errOtherSPDX = errors.New("only SPDX 2 in JSON or tag-value is read: convert it to one of those")

func componentsOf(text string) ([]component, error) {
	switch content := strings.TrimSpace(text); {
	case content == "":
		return nil, errors.New("it is empty")
	case content[0] == '<':
		return xmlComponents(text)
	case content[0] == '{' || content[0] == '[':
		return jsonComponents(text)
	case strings.Contains("\n"+content, "\nspdxVersion:"):
		return nil, errOtherSPDX
	default:
		return tagValuePackages(text)
	}
}

func jsonComponents(text string) ([]component, error) {
	root, err := jsondoc.Parse(text)
	if err != nil {
		return nil, err
	}
	// An attestation and GitHub's API each wrap the document.
	root = cmp.Or(root.Get("predicate"), root.Get("sbom"), root)
	switch {
	case root.Get("bomFormat") != nil || root.Get("specVersion") != nil:
		return slices.Concat(cycloneJSON(root.Get("metadata", "component")), cycloneJSON(root)), nil
	case root.Get("spdxVersion") != nil || root.Get("SPDXID") != nil:
		return spdxPackages(root), nil
	case root.Get("@graph") != nil:
		return nil, errOtherSPDX
	case root.Get("payloadType") != nil || root.Get("dsseEnvelope") != nil:
		return nil, errors.New("it is a signed envelope: decode its payload, and check that")
	case root.Get("artifacts") != nil:
		return nil, errors.New("it is in Syft's own format: have Syft write cyclonedx-json or spdx-json")
	default:
		return nil, nil
	}
}
