package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// Operation is a merge, rebase, cherry-pick, revert or am that has stopped half way.
type Operation struct {
	// Verb is the git command; empty when nothing is in progress.
	Verb string
	// Start is the commit that --abort goes back to; empty for HEAD. Branch is the full name of a branch that is being rebased.
	Start, Branch string
	// Picking is the commit that a rebase could not apply.
	Picking string
	// Merged is the tree that git wrote, conflict markers included; empty where git kept none.
	Merged string
}

// Operation starts no process.
func (c Checkout) Operation() Operation {
	read := func(name string) string { return readSmall(c.GitDir, name) }
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(c.GitDir, name))
		return err == nil
	}
	if c.GitDir == "" {
		return Operation{}
	}
	for _, folder := range []string{"rebase-merge", "rebase-apply"} {
		if start := read(folder + "/orig-head"); start != "" {
			return Operation{Verb: "rebase", Start: start, Branch: read(folder + "/head-name"), Picking: read("REBASE_HEAD"), Merged: read("AUTO_MERGE")}
		}
	}
	switch {
	case has("rebase-apply/applying"):
		return Operation{Verb: "am", Start: read("ORIG_HEAD")}
	case has("MERGE_HEAD"):
		return Operation{Verb: "merge", Merged: read("AUTO_MERGE")}
	case has("REVERT_HEAD"):
		return Operation{Verb: "revert", Start: read("sequencer/head"), Merged: read("AUTO_MERGE")}
	case has("CHERRY_PICK_HEAD"):
		return Operation{Verb: "cherry-pick", Start: read("sequencer/head"), Merged: read("AUTO_MERGE")}
	}
	return Operation{}
}

// Resolved lists the paths whose conflicts were resolved and staged, and which `checkout --merge` can put back in conflict.
func (c Checkout) Resolved(ctx context.Context) ([]string, error) {
	paths, err := c.records(ctx, "ls-files", "-z", "--resolve-undo")
	for i, record := range paths {
		_, paths[i], _ = strings.Cut(record, "\t")
	}
	return paths, err
}
