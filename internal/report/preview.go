package report

import (
	"fmt"
	"time"
)

// The rules about a shell command.
const (
	RuleLostFiles     RuleID = "lost-files"
	RuleLostCommits   RuleID = "lost-commits"
	RuleExternalLoss  RuleID = "external-loss"
	RuleMigration     RuleID = "migration"
	RuleUnknownTarget RuleID = "unknown-target"
	RuleUsedElsewhere RuleID = "used-elsewhere"
	RuleGuardBypass   RuleID = "guard-bypass"
	RuleRecoverable   RuleID = "recoverable"
)

func commandRules() []Rule {
	return []Rule{
		{RuleLostFiles, "The command destroys content that exists nowhere else", "Commit, stash or move it first."},
		{RuleLostCommits, "The command drops commits that nothing else holds", "Give them a branch, or push them, first."},
		{RuleExternalLoss, "The command deletes data or infrastructure", "Check the target and the context with a dry run."},
		{RuleMigration, "The command changes a database's schema", "List what is pending first."},
		{RuleUnknownTarget, "What the command destroys cannot be known beforehand", "Print the targets, then name them."},
		{RuleUsedElsewhere, "Other repositories use what the command removes", "Move them off it first."},
		{RuleGuardBypass, "The command takes a decision that belongs to the user", "Let the user run it."},
		{RuleRecoverable, "The command removes only what can be brought back", "Nothing need be done."},
	}
}

// Preview says what a shell command would destroy. Its verdict is Fail when the command is held.
type Preview struct {
	Report
	Command string
	// Lost lists the files whose content would be gone for good, relative to the working directory.
	Lost []string
	// CanCheckStatus says that asking the project's migration tool would tell more.
	CanCheckStatus bool
	// Undo is nil when nothing was saved, or tried.
	Undo *Save
}

// Held reports whether the command needs the user's consent.
func (p Preview) Held() bool { return p.Verdict == Fail }

// Loss is the detail of the rules about a command.
type Loss struct {
	// Command is the part of the line, or of a script that it runs, that does the harm.
	Command string
	Files   int
	Bytes   int64
	// Items are the files, commits or migrations.
	Items []string
	Notes []string
	// Safer is what to do instead.
	Safer string
}

func (Loss) detail() {}

// Save is what was put aside before one command.
type Save struct {
	ID, Command, Dir string
	At               time.Time
	Files, Refs      int
	Bytes            int64
	// Missing says what could not be saved; empty when all was.
	Missing string
}

// Saves lists what can be undone, or what one undo did.
type Saves struct {
	Saves    []Save
	Restored []Restored
	Gaps     []Gap
}

// Restored is one file or ref of an undo.
type Restored struct {
	Name string
	// Outcome is "restored", "unchanged", or "beside" when newer work has its place and it went to As.
	// With "moved aside", it is the version that the command left which went to As.
	Outcome, As string
}

func (s Saves) Unexamined() []Gap { return s.Gaps }

// Size words a number of bytes.
func Size(bytes int64) string {
	size, units := float64(bytes), []string{"B", "kB", "MB", "GB", "TB"}
	for size >= 1000 && len(units) > 1 {
		size, units = size/1000, units[1:]
	}
	if units[0] == "B" {
		return fmt.Sprintf("%d B", bytes)
	}
	return fmt.Sprintf("%.1f %s", size, units[0])
}
