package report

import (
	"fmt"
	"slices"
	"strings"
)

// Severity says how bad a finding is. The zero value is Unscored.
type Severity uint8

// The severities.
const (
	Unscored Severity = iota
	Low
	Medium
	High
	Critical
)

func severityNames() []string {
	return []string{"unscored", "low", "medium", "high", "critical"}
}

func (s Severity) String() string { return severityNames()[s] }

// Meets reports whether s passes a floor. No floor drops an unscored finding.
func (s Severity) Meets(floor Severity) bool { return s == Unscored || s >= floor }

// ParseSeverity reads a label in any case. GitHub's "moderate" is Medium.
func ParseSeverity(label string) (Severity, error) {
	name := strings.ToLower(label)
	if name == "moderate" {
		return Medium, nil
	}
	if i := slices.Index(severityNames(), name); i > 0 {
		return Severity(i), nil
	}
	return Unscored, fmt.Errorf("unknown severity %q: use low, medium, high or critical", label)
}
