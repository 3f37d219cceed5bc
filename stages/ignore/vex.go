package ignore

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/openvex"
	"github.com/blastradius/blastradius/internal/report"
)

// vex is the OpenVEX statements that the user gave for one check.
type vex struct {
	statements []openvex.Statement
	// projects is as in report.Scope.
	projects map[string][]string
}

// ApplyVEX moves a finding to the ignored ones if the latest statement about it says not_affected or fixed.
func ApplyVEX(result *report.Report, statements []openvex.Statement) {
	if len(statements) == 0 {
		return
	}
	v := vex{statements, result.Scope.Projects}
	byName := map[string][]int{}
	for i, statement := range v.statements {
		for _, name := range slices.Concat([]string{statement.Vulnerability.Name}, statement.Vulnerability.Aliases) {
			byName[strings.ToUpper(name)] = append(byName[strings.ToUpper(name)], i)
		}
	}
	// applied has the statements that name the flaw of some finding, and says whether they were about it.
	applied := map[int]bool{}
	result.Findings = slices.DeleteFunc(result.Findings, func(finding report.Finding) bool {
		var about []int
		for _, name := range finding.Vulnerability().Names() {
			for _, i := range byName[strings.ToUpper(name)] {
				isAbout := v.isAbout(v.statements[i], finding)
				applied[i] = applied[i] || isAbout
				if isAbout {
					about = append(about, i)
				}
			}
		}
		latest, clears := v.latest(about)
		if clears {
			reason := strings.Join(slices.DeleteFunc([]string{latest.Status, latest.Justification, latest.ImpactStatement}, isEmpty), ": ")
			// A change may have brought the statement with it, which cannot be told from here.
			result.Ignored = append(result.Ignored, report.Ignored{Finding: finding, Reason: reason, Statement: &latest, New: result.Scope.Base != ""})
		}
		return clears
	})
	result.Gaps = append(result.Gaps, unapplied(applied)...)
}

func isEmpty(text string) bool { return text == "" }

// latest goes by time, and then by the order of the statements.
func (v vex) latest(positions []int) (statement openvex.Statement, clears bool) {
	if len(positions) == 0 {
		return statement, false
	}
	statement = v.statements[slices.MaxFunc(positions, func(a, b int) int {
		return cmp.Or(v.statements[a].Timestamp.Compare(v.statements[b].Timestamp), a-b)
	})]
	return statement, statement.Status == openvex.NotAffected || statement.Status == openvex.Fixed
}

func unapplied(applied map[int]bool) []report.Gap {
	count := 0
	for _, wasApplied := range applied {
		if !wasApplied {
			count++
		}
	}
	if count == 0 {
		return nil
	}
	return []report.Gap{{Kind: report.GapSettings, Types: report.NoType, Reason: report.Count(count, "VEX statement names", "VEX statements name") +
		" an advisory found here, but another product or version: as the product, name the package's purl, or pkg:generic/OWNER/REPOSITORY"}}
}

// isAbout wants a product that is the package or its repository.
func (v vex) isAbout(statement openvex.Statement, finding report.Finding) bool {
	artifact := finding.Artifact()
	isPackage := func(c openvex.Component) bool { return names(c, artifact) }
	return slices.ContainsFunc(statement.Products, func(product openvex.Component) bool {
		if len(product.Subcomponents) > 0 && !slices.ContainsFunc(product.Subcomponents, isPackage) {
			return false
		}
		return isPackage(product) || v.isRepository(product, finding.At.Repository)
	})
}

func purlOf(c openvex.Component) (ecosystem.PURL, bool) {
	return ecosystem.ParsePURL(cmp.Or(c.Identifiers.PURL, c.ID))
}

// names takes a package URL without a version for every version.
func names(c openvex.Component, artifact report.Artifact) bool {
	purl, _ := purlOf(c)
	named := dep.Artifact{Type: purl.Type, Name: purl.Name}.Canonical()
	found := dep.Artifact{Type: ecosystem.Type(artifact.Type), Name: artifact.Name}.Canonical()
	isVersion := purl.Version == "" || strings.TrimPrefix(purl.Version, "v") == strings.TrimPrefix(artifact.Pin(), "v")
	return named.Type == found.Type && strings.EqualFold(named.Name, found.Name) && isVersion
}

// isRepository knows a repository by a package that it defines, by its own name, or by an image or a URL that ends in that name.
func (v vex) isRepository(product openvex.Component, repository string) bool {
	name := strings.TrimSuffix(strings.TrimSuffix(product.ID, "/"), ".git")
	purl, isPURL := purlOf(product)
	if isPURL {
		name = purl.Name
	}
	isName := func(other string) bool { return strings.EqualFold(name, other) }
	if slices.ContainsFunc(v.projects[repository], isName) {
		return true
	}
	if purl.Type.OSV() != "" && purl.Type != ecosystem.GitHubAction {
		return false // It is a published package, which only shares the repository's name.
	}
	endsInRepository := strings.HasSuffix(strings.ToLower("/"+name), strings.ToLower("/"+strings.Trim(repository, "/")))
	return endsInRepository || isName(path.Base(repository))
}
