package report

import "slices"

// Fix is what clears the advisories of some repositories, and what does not.
type Fix struct {
	Repositories []FixedRepository
	Gaps         []Gap
	// Branch is where the steps are committed; empty when they are for the work tree.
	Branch string
}

// Unexamined implements Document.
func (f Fix) Unexamined() []Gap { return f.Gaps }

// LeavesAny reports whether a finding that was asked about is still there after the steps.
func (f Fix) LeavesAny() bool {
	return slices.ContainsFunc(f.Repositories, func(r FixedRepository) bool { return len(r.Remaining) > 0 })
}

// FixedRepository is the plan for one repository.
type FixedRepository struct {
	Name string
	// Folder is empty for a repository that has no checkout here.
	Folder    string
	Steps     []FixStep
	Remaining []Remaining
	// Applied says that the steps were written or committed.
	Applied bool
	// Failed says that an error, which a gap names, kept the plan from being made or applied.
	Failed bool
	// Commit is the tip of the branch that holds the fix, which an earlier run may have made.
	Commit string
}

// Outcome is "fixed", "partly fixed" or "blocked", or "clear" where there was nothing to do.
func (r FixedRepository) Outcome() string {
	isChanged := len(r.Steps) > 0 || r.Commit != ""
	switch {
	case r.Failed:
		return "blocked"
	case isChanged && len(r.Remaining) == 0:
		return "fixed"
	case isChanged:
		return "partly fixed"
	case len(r.Remaining) > 0:
		return "blocked"
	default:
		return "clear"
	}
}

// StepKind says what a step does. The values are printed in JSON.
type StepKind string

// The kinds of step.
const (
	// StepUpgrade moves an artifact to a later version.
	StepUpgrade StepKind = "upgrade"
	// StepPin holds a moving tag to what it names now.
	StepPin StepKind = "pin"
)

// FixStep is one change, which a second check has confirmed.
type FixStep struct {
	Kind StepKind
	// File is the manifest that is edited, else the lockfile. Files are all that change with it.
	File  string
	Files []string
	// Type and Name are the artifact's.
	Type, Name string
	From, To   string
	// Commit is what an action is pinned to; empty for any other step.
	Commit string
	Clears []Finding
	// Brings are the lesser findings that come with it.
	Brings []Finding
	Major  bool
	// Breaks are the breaking changes that reach the repository's own lines.
	Breaks []Finding
	// Notes say what else a reviewer should know.
	Notes []string
}

// Remaining is a finding that no step clears.
type Remaining struct {
	Finding Finding
	Because string
	// Parent is the package that holds it back, as name@version; empty for none.
	Parent string
	// Command is what the user can run instead; empty for none.
	Command string
}

// Identity is the same for a flaw at every version, whichever of its records match there.
func (f *Flaw) Identity() string { return slices.Min(append(f.Names(), f.ID)) }

// IsAsBadAs reports whether a finding is too high a price for clearing another. One without a score may be anything.
func (f Finding) IsAsBadAs(other Finding) bool {
	return f.Vulnerability().Informational == "" && f.Severity.Meets(other.Severity)
}
