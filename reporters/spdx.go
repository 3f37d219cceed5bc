package reporters

import (
	"bufio"
	"strconv"
	"strings"

	"github.com/spdx/tools-golang/spdx/v2/common"
	spdx "github.com/spdx/tools-golang/spdx/v2/v2_3"

	"github.com/blastradius/blastradius/internal/report"
)

const noAssertion = "NOASSERTION"

// renderSPDX writes version 2.3 in JSON.
func renderSPDX(w *bufio.Writer, doc report.Document, _ view, options Options) error {
	const document, root = "DOCUMENT", "Repository"
	bill, _ := doc.(report.Bill)
	out := spdx.Document{
		SPDXVersion: spdx.Version, DataLicense: spdx.DataLicense, SPDXIdentifier: document, DocumentName: bill.Repository,
		DocumentNamespace: "https://spdx.org/spdxdocs/blastradius-" + documentID(options, bill),
		CreationInfo: &spdx.CreationInfo{
			Created: timeJSON(options.Now), Creators: []common.Creator{{CreatorType: "Tool", Creator: "blastradius-" + options.Version}},
		},
		Packages: []*spdx.Package{{PackageName: bill.Repository, PackageSPDXIdentifier: root, PackageDownloadLocation: noAssertion}},
	}
	if len(bill.Gaps) > 0 {
		out.DocumentComment = "Not examined:\n" + strings.Join(gapSentences(bill.Gaps), "\n")
	}
	relate := func(a common.ElementID, kind string, b common.ElementID) {
		relation := spdx.Relationship{RefA: common.DocElementID{ElementRefID: a}, Relationship: kind, RefB: common.DocElementID{ElementRefID: b}}
		out.Relationships = append(out.Relationships, &relation)
	}
	idOf := func(i int) common.ElementID { return common.ElementID("Package-" + strconv.Itoa(i)) }
	relate(document, common.TypeRelationshipDescribe, root)
	for i, listed := range bill.Packages {
		out.Packages = append(out.Packages, spdxPackage(idOf(i), listed))
		if listed.Dev {
			relate(idOf(i), common.TypeRelationshipDevDependencyOf, root)
		} else if listed.Direct {
			relate(root, common.TypeRelationshipDependsOn, idOf(i))
		}
		for _, needed := range listed.Needs {
			relate(idOf(i), common.TypeRelationshipDependsOn, idOf(needed))
		}
	}
	return writeJSON(w, out)
}

func spdxPackage(id common.ElementID, listed report.BillPackage) *spdx.Package {
	out := &spdx.Package{PackageName: listed.Name, PackageSPDXIdentifier: id, PackageVersion: listed.Version, PackageDownloadLocation: noAssertion}
	if isLicenseExpression(listed.License) {
		out.PackageLicenseDeclared = listed.License
	} else {
		out.PackageLicenseDeclared, out.PackageLicenseComments = noAssertion, listed.License
	}
	if listed.PURL != "" {
		purl := spdx.PackageExternalReference{Category: common.CategoryPackageManager, RefType: common.TypePackageManagerPURL, Locator: listed.PURL}
		out.PackageExternalReferences = append(out.PackageExternalReferences, &purl)
	}
	for _, hash := range wholeHashes(listed) {
		out.PackageChecksums = append(out.PackageChecksums, common.Checksum{Algorithm: common.ChecksumAlgorithm(strings.ToUpper(hash.Algorithm)), Value: hash.Hex})
	}
	return out
}
