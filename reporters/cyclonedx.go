package reporters

import (
	"bufio"
	"cmp"
	"strconv"

	cdx "github.com/CycloneDX/cyclonedx-go"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/report"
)

// renderCycloneDX writes version 1.6 in JSON.
func renderCycloneDX(w *bufio.Writer, doc report.Document, _ view, options Options) error {
	bill, _ := doc.(report.Bill)
	root := cdx.Component{BOMRef: repositoryPURL(bill.Repository), Type: cdx.ComponentTypeApplication, Name: bill.Repository}
	refOf := func(i int) string { return cmp.Or(bill.Packages[i].PURL, "package-"+strconv.Itoa(i)) }
	components, direct := []cdx.Component{}, []string{}
	dependencies := []cdx.Dependency{{Ref: root.BOMRef, Dependencies: &direct}}
	for i, listed := range bill.Packages {
		components = append(components, cycloneComponent(refOf(i), listed))
		if listed.Direct {
			direct = append(direct, refOf(i))
		}
		// An empty list would say that it needs nothing, which not every lockfile tells.
		if len(listed.Needs) > 0 {
			dependencies = append(dependencies, cdx.Dependency{Ref: refOf(i), Dependencies: new(lists.Map(listed.Needs, refOf))})
		}
	}
	bom := cdx.BOM{
		JSONSchema: "http://cyclonedx.org/schema/bom-1.6.schema.json", BOMFormat: cdx.BOMFormat, SpecVersion: cdx.SpecVersion1_6,
		SerialNumber: "urn:uuid:" + documentID(options, bill), Version: 1, Components: &components, Dependencies: &dependencies,
		Metadata: &cdx.Metadata{
			Timestamp: timeJSON(options.Now), Component: &root,
			Tools: &cdx.ToolsChoice{Components: &[]cdx.Component{{Type: cdx.ComponentTypeApplication, Name: "blastradius", Version: options.Version}}},
		},
	}
	if len(bill.Gaps) > 0 {
		bom.Compositions = &[]cdx.Composition{{Aggregate: cdx.CompositionAggregateIncomplete, Assemblies: &[]cdx.BOMReference{cdx.BOMReference(root.BOMRef)}}}
		bom.Metadata.Properties = new(lists.Map(gapSentences(bill.Gaps), func(gap string) cdx.Property {
			return cdx.Property{Name: "blastradius:not-examined", Value: gap}
		}))
	}
	return writeJSON(w, bom)
}

func cycloneComponent(ref string, listed report.BillPackage) cdx.Component {
	component := cdx.Component{
		BOMRef: ref, Type: cdx.ComponentTypeLibrary, Name: listed.Name, Version: listed.Version, PackageURL: listed.PURL, Scope: cdx.ScopeRequired,
	}
	if listed.Type == string(ecosystem.DockerImage) {
		component.Type = cdx.ComponentTypeContainer
	}
	if listed.Dev {
		component.Scope = cdx.ScopeExcluded
	}
	if isLicenseExpression(listed.License) {
		component.Licenses = &cdx.Licenses{{Expression: listed.License}}
	} else if listed.License != "" {
		component.Licenses = &cdx.Licenses{{License: &cdx.License{Name: listed.License}}}
	}
	algorithms := map[string]cdx.HashAlgorithm{
		"md5": cdx.HashAlgoMD5, "sha1": cdx.HashAlgoSHA1, "sha256": cdx.HashAlgoSHA256, "sha384": cdx.HashAlgoSHA384, "sha512": cdx.HashAlgoSHA512,
	}
	var hashes []cdx.Hash
	for _, hash := range wholeHashes(listed) {
		hashes = append(hashes, cdx.Hash{Algorithm: algorithms[hash.Algorithm], Value: hash.Hex})
	}
	if len(hashes) > 0 {
		component.Hashes = &hashes
	}
	return component
}
