package reporters

import (
	"bufio"
	"cmp"
	"slices"
	"time"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/openvex"
	"github.com/blastradius/blastradius/internal/report"
)

// renderOpenVEX writes one statement for each advisory, package version and repository.
// Where two files of a repository differ, the finding that is open wins over the one that is ignored.
func renderOpenVEX(w *bufio.Writer, doc report.Document, _ view, options Options) error {
	result, _ := report.Of(doc)
	statements := lists.Map(ofRule(result.Findings, report.RuleAdvisory), openStatement)
	for _, ignored := range result.Ignored {
		if ignored.Finding.Rule == report.RuleAdvisory {
			statements = append(statements, ignoredStatement(ignored))
		}
	}
	urgency := []string{openvex.Affected, openvex.UnderInvestigation, openvex.NotAffected, openvex.Fixed}
	slices.SortStableFunc(statements, func(a, b openvex.Statement) int {
		return slices.Index(urgency, a.Status) - slices.Index(urgency, b.Status)
	})
	statements = lists.DistinctBy(statements, func(s openvex.Statement) [3]string {
		return [3]string{s.Vulnerability.Name, s.Products[0].ID, s.Products[0].Subcomponents[0].ID}
	})
	return writeJSON(w, openvex.Document{
		Context: openvex.Context, ID: "urn:uuid:" + documentID(options, statements), Author: "blastradius",
		Timestamp: options.Now.UTC().Truncate(time.Second), Version: 1, Tooling: "blastradius " + options.Version, Statements: listJSON(statements),
	})
}

func statementOn(finding report.Finding) openvex.Statement {
	flaw := finding.Vulnerability()
	aliases := slices.DeleteFunc(flaw.Names(), func(name string) bool { return name == flaw.ID })
	purl := ecosystem.Type(flaw.Artifact.Type).PURL(flaw.Artifact.Name, flaw.Artifact.Pin())
	return openvex.Statement{
		Vulnerability: openvex.Vulnerability{Name: flaw.ID, Aliases: aliases},
		Products:      []openvex.Component{{ID: repositoryPURL(finding.At.Repository), Subcomponents: []openvex.Component{{ID: purl}}}},
	}
}

func openStatement(finding report.Finding) openvex.Statement {
	statement, flaw := statementOn(finding), finding.Vulnerability()
	switch {
	case flaw.IsUnreachable():
		statement.Status, statement.Justification, statement.ImpactStatement = openvex.NotAffected, "vulnerable_code_not_present", importOf(flaw)
	case finding.Certainty == report.Affected:
		statement.Status, statement.ActionStatement = openvex.Affected, remedy(flaw)
	default:
		statement.Status, statement.StatusNotes = openvex.UnderInvestigation, flaw.Note
	}
	return statement
}

func ignoredStatement(ignored report.Ignored) openvex.Statement {
	given := cmp.Or(ignored.Statement, &openvex.Statement{Status: openvex.NotAffected, ImpactStatement: ignored.Reason})
	statement := statementOn(ignored.Finding)
	statement.Status, statement.Justification, statement.ImpactStatement = given.Status, given.Justification, given.ImpactStatement
	return statement
}
