package pipeline

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/glob"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/report"
)

// Filter keeps one team's part of an answer. An empty list keeps all.
type Filter struct {
	Repositories glob.Set
	Owners       []string
	Scopes       []report.FindingScope
}

// apply refuses a name that fits nothing, since a misspelt one would give a pass.
func (f Filter) apply(result *report.Report) error {
	if len(f.Repositories)+len(f.Owners)+len(f.Scopes) == 0 {
		return nil
	}
	if err := f.validate(result.Scope); err != nil {
		return err
	}
	before := len(result.Findings)
	isOther := func(finding report.Finding) bool { return !f.keeps(finding) }
	result.Findings, result.Cleared = slices.DeleteFunc(result.Findings, isOther), slices.DeleteFunc(result.Cleared, isOther)
	result.Ignored = slices.DeleteFunc(result.Ignored, func(ignored report.Ignored) bool { return isOther(ignored.Finding) })
	result.Changes = slices.DeleteFunc(result.Changes, func(change report.PinChange) bool { return !f.HasRepository(change.At.Repository) })
	result.Gaps = slices.DeleteFunc(result.Gaps, func(gap report.Gap) bool { return gap.At.Repository != "" && !f.HasRepository(gap.At.Repository) })
	result.Scope.Repositories = slices.DeleteFunc(result.Scope.Repositories, func(name string) bool { return !f.HasRepository(name) })
	for name, pins := range result.Scope.PinsIn {
		if !f.HasRepository(name) {
			result.Scope.Pins -= pins
		}
	}
	result.Scope.Filtered, result.Trend = before-len(result.Findings), nil
	result.Scope.Filter = strings.Join(slices.Concat(f.Repositories, f.Owners, lists.Map(f.Scopes, report.FindingScope.String)), ", ")
	return nil
}

func (f Filter) validate(scope report.Scope) error {
	problems := []error{f.Repositories.Validate()}
	if scope.Among > 0 {
		return problems[0] // Only the repositories that one advisory reaches were read.
	}
	for _, pattern := range f.Repositories {
		if !slices.ContainsFunc(scope.Repositories, Filter{Repositories: glob.Set{pattern}}.HasRepository) {
			problems = append(problems, fmt.Errorf("no repository that was checked matches %q", pattern))
		}
	}
	for _, owner := range f.Owners {
		if !slices.ContainsFunc(scope.Owners, Filter{Owners: []string{owner}}.hasOwner) {
			problems = append(problems, fmt.Errorf("no CODEOWNERS file that was read names %q", owner))
		}
	}
	return errors.Join(problems...)
}

func (f Filter) keeps(finding report.Finding) bool {
	return f.HasRepository(finding.At.Repository) &&
		(len(f.Scopes) == 0 || slices.Contains(f.Scopes, finding.Scope)) &&
		(len(f.Owners) == 0 || slices.ContainsFunc(finding.Owners, f.hasOwner))
}

// HasRepository reports whether the filter keeps a repository.
func (f Filter) HasRepository(name string) bool {
	return len(f.Repositories) == 0 || f.Repositories.MatchName(name, path.Base(name))
}

// hasOwner takes "payments" and "acme/payments" for "@acme/payments".
func (f Filter) hasOwner(owner string) bool {
	bare := strings.TrimPrefix(owner, "@")
	return slices.ContainsFunc(f.Owners, func(wanted string) bool {
		return strings.EqualFold(strings.TrimPrefix(wanted, "@"), bare) || strings.EqualFold(wanted, path.Base(bare))
	})
}
