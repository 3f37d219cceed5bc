package report

import "strings"

// RuleID names a kind of finding. Each has a section in docs/rules.md.
type RuleID string

// The rules.
const (
	RuleAdvisory  RuleID = "advisory"
	RuleUnpinned  RuleID = "unpinned"
	RuleDrift     RuleID = "drift"
	RuleEndOfLife RuleID = "end-of-life"

	RuleBreakingChange RuleID = "breaking-change"
	RuleDownstream     RuleID = "downstream"
)

// Rule describes a kind of finding.
type Rule struct {
	ID          RuleID
	Title, Help string
}

// Rules is the catalogue.
func Rules() []Rule {
	return append([]Rule{
		{RuleAdvisory, "A published advisory reaches this pin", "Upgrade to a version that the advisory does not cover."},
		{RuleUnpinned, "This dependency can change without a commit", "Pin it to a version, a commit or a digest."},
		{RuleDrift, "Other repositories use another version", "Move the repositories to one version, so that one fix serves them all."},
		{RuleEndOfLife, "This release no longer gets security fixes, or soon will not", "Move to a release that is still supported."},
		{RuleBreakingChange, "This change breaks an interface that others call", "Keep the old form working, or release it as a new major version and tell the callers."},
		{RuleDownstream, "Other repositories use what this change touches", "Check when it arrives at each, and tell their owners."},
	}, commandRules()...)
}

// Subject joins the parts of a finding's subject.
func Subject(parts ...string) string { return strings.Join(parts, ":") }
