package reporters

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
)

// messageOf stands alone, because a code scanning alert shows little else.
func messageOf(finding report.Finding) string {
	switch finding.Rule {
	case report.RuleAdvisory:
		return advisoryMessage(finding)
	case report.RuleDrift:
		usage, _ := finding.Detail.(report.Usage)
		return driftMessage(usage)
	case report.RuleEndOfLife:
		return endOfLifeMessage(finding)
	default:
		return finding.Message
	}
}

func advisoryMessage(finding report.Finding) string {
	flaw := finding.Vulnerability()
	text := words(flaw.Artifact.Name, flaw.Artifact.Pin(), when(inImage(finding), "in "+pinned(finding.Declared())), affects(finding), flaw.ID) + when(flaw.Summary != "", ": "+flaw.Summary)
	if finding.Certainty != report.Affected {
		text += " (" + flaw.Note + ")"
	}
	return words(strings.TrimRight(text, ".")+".", when(flaw.Exploited, "It is known to be exploited."),
		when(flaw.IsUnreachable(), "It does not fail the gate: "+importOf(flaw)+"."), remedy(flaw))
}

func affects(finding report.Finding) string {
	flaw := finding.Vulnerability()
	switch {
	case finding.Certainty != report.Affected:
		return "may be affected by"
	case flaw.Notice() != "" && inImage(finding):
		return "has the " + flaw.Notice() + " flaw"
	case flaw.Notice() != "":
		return "has the " + flaw.Notice() + " notice"
	case flaw.Artifact.Version == "":
		return "can resolve to a version affected by"
	default:
		return "is affected by"
	}
}

// needsOnlyConfirming is true of a pin that, by the comment beside it, is already past the fix.
func needsOnlyConfirming(flaw report.Vulnerability) bool { return flaw.Unlikely && fixOf(flaw) == "" }

func lacksFix(flaw report.Vulnerability) bool { return !flaw.Unlikely && fixOf(flaw) == "" }

// remedy is the one step that deals with a flaw.
func remedy(flaw report.Vulnerability) string {
	switch {
	case needsOnlyConfirming(flaw):
		return "Confirm the version in use. If it is right, nothing needs to change."
	case flaw.FixedIn == "" && flaw.Malware && flaw.Note != "":
		return "It is reported as malware: confirm where it comes from, and remove it if that is the public registry."
	case flaw.FixedIn == "" && flaw.Malware:
		return "It is malware: remove it, and replace the secrets of any machine that ran it."
	case flaw.AtLeast && fixOf(flaw) != "":
		return "Pin it to a release no older than " + cmp.Or(flaw.Upgrade, flaw.FixedIn) + "."
	case flaw.FixedIn == "" && flaw.ClearsAll:
		return "It names no fix, but " + flaw.Upgrade + " is clear of every known advisory."
	case flaw.FixedIn == "":
		return "No fixed version is known."
	case flaw.Upgrade == "" || flaw.Upgrade == flaw.FixedIn:
		return "Fixed in " + flaw.FixedIn + "."
	case flaw.ClearsAll:
		return "Fixed in " + flaw.FixedIn + "; " + flaw.Upgrade + " clears every known advisory."
	default:
		return "Fixed in " + flaw.FixedIn + "; " + flaw.Upgrade + " clears every advisory that has a fix."
	}
}

func driftMessage(usage report.Usage) string {
	leaders := usage.Lead.Repositories
	others := leaders[0] + " uses"
	if len(leaders) > 1 {
		others = fmt.Sprintf("%s and %d more use", leaders[0], len(leaders)-1)
	}
	return fmt.Sprintf("%s has %s here, and %s %s.",
		usage.Artifact.Name, cmp.Or(usage.Wanted, "no version"), others, cmp.Or(usage.Lead.Version, "no version"))
}

func endOfLifeMessage(finding report.Finding) string {
	ending, _ := finding.Detail.(report.EndOfLife)
	subject := ending.Product + " " + ending.Cycle
	if ending.Artifact.Type == string(ecosystem.DockerImage) {
		pin := shortHash(ending.Artifact.Pin())
		hasTag := pin != "" && !strings.HasPrefix(pin, "@")
		subject += ", in " + ending.Artifact.Name + when(hasTag, ":") + pin + ","
	}
	state := "reached its end of life"
	if finding.Severity == report.Low {
		state = "reaches its end of life"
	}
	next := "No later release is supported."
	if ending.Successor != "" {
		next = "Move to " + words(ending.Successor, parenthesised(ending.SuccessorCodename)) + "."
	}
	return words(subject, state, when(!ending.Ends.IsZero(), "on "+day(ending.Ends))) + ". " + next
}
