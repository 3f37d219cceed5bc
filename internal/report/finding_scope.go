package report

import (
	"fmt"
	"slices"
)

// FindingScope says what the place of a finding is for. It ranks and filters, and never decides the gate.
type FindingScope uint8

// The scopes, most important first.
const (
	Production FindingScope = iota
	Development
	// Test also stands for examples, fixtures and documentation sites.
	Test
)

func scopeNames() []string { return []string{"production", "development", "test"} }

func (s FindingScope) String() string { return scopeNames()[s] }

// ParseScope reads a scope's name.
func ParseScope(name string) (FindingScope, error) {
	if i := slices.Index(scopeNames(), name); i >= 0 {
		return FindingScope(i), nil
	}
	return Production, fmt.Errorf("unknown scope %q: use production, development or test", name)
}
