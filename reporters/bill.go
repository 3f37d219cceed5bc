package reporters

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/text"
)

func isBill(doc report.Document) bool {
	_, ok := doc.(report.Bill)
	return ok
}

// billListing is a bill for the formats that list references.
func billListing(bill report.Bill) report.References {
	rows := lists.Map(bill.Packages, func(p report.BillPackage) report.Reference { return p.Reference })
	return report.References{References: rows, Gaps: bill.Gaps}
}

// documentID is the same for the same content at the same time, so that output can be reproduced.
func documentID(options Options, content any) string {
	return uuid.NewHash(sha256.New(), uuid.NameSpaceURL, fmt.Append(nil, timeJSON(options.Now), content), 5).String()
}

// repositoryPURL names a repository as the product of an SBOM or a VEX document.
func repositoryPURL(repository string) string {
	return "pkg:generic/" + strings.Join(lists.Map(strings.Split(strings.Trim(repository, "/"), "/"), url.PathEscape), "/")
}

var licenseExpression = text.LazyRegexp(`^\(*[A-Za-z0-9][A-Za-z0-9.+-]*\)*( (AND|OR|WITH) \(*[A-Za-z0-9][A-Za-z0-9.+-]*\)*)*$`)

// isLicenseExpression goes by the syntax of SPDX, less the words that package managers use for no public licence.
func isLicenseExpression(license string) bool {
	return licenseExpression().MatchString(license) && !slices.Contains([]string{"unlicensed", "proprietary", "unknown"}, strings.ToLower(license))
}

// gapSentences lets a format with no place for gaps carry them as text.
func gapSentences(gaps []report.Gap) []string {
	return lists.Map(gapLines(gaps, false), func(line gapLine) string { return join(": ", line.where, line.Reason) })
}

// wholeHashes keeps those of an algorithm that both formats know, and of that algorithm's length.
func wholeHashes(listed report.BillPackage) []report.Hash {
	digits := map[string]int{"md5": 32, "sha1": 40, "sha256": 64, "sha384": 96, "sha512": 128}
	return slices.DeleteFunc(slices.Clone(listed.Hashes), func(hash report.Hash) bool { return len(hash.Hex) != digits[hash.Algorithm] })
}
