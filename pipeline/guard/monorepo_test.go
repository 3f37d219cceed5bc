package guard

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/reporters"
)

// TestMonorepo labels each command by running it. What loses something must be held, and then restored exactly.
func TestMonorepo(t *testing.T) {
	for name, commands := range filesOf(t, "monorepo.txtar") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newMonorepo(t)
			before := s.snapshot()
			for _, command := range shell.SplitLines(commands) {
				command, isEdit := strings.CutPrefix(command, "pass: ")
				preview := s.preview(Request{Line: command, Session: command, Approve: "call"})
				out, _ := s.run(s.path("repo"), "bash", "-c", command)
				lost, commits := before.losses(s.snapshot())
				loses := len(lost) > 0 || commits
				t.Logf("loses %v, held %v: %s", loses, preview.Held(), command)
				if preview.Held() != (loses && !isEdit) {
					t.Errorf("%s\nobserved %q, commits lost: %v\n%s\n%s", command, lost, commits, reporters.Summary(preview), out)
				} else if preview.Held() {
					s.checkUndo(command, preview, before, lost)
				}
				s.reset()
			}
		})
	}
}

func newMonorepo(t *testing.T) sandbox {
	needs(t, "make", "node", "npm", "python3", "sqlite3")
	s := newSandbox(t)
	script, _ := filepath.Abs("testdata/monorepo.sh")
	s.must("bash", script, s.root)
	s.must("cp", "-a", s.root, s.root+".pristine")
	return s
}

// TestAdviceIsTrue follows each piece of advice, runs the command, and wants nothing lost.
func TestAdviceIsTrue(t *testing.T) {
	t.Parallel()
	s := newMonorepo(t)
	before := s.snapshot()
	placeholders := strings.NewReplacer("NAME", "kept", "{N}", "{0}", "COMMIT", "spike", "BRANCH", "feature")
	for command, advice := range map[string]string{
		"git -C ../hotfix reset --hard":         "git -C ../hotfix stash -u",
		"git -C ../hotfix clean -fd":            "git -C ../hotfix stash -u",
		"git -C ../hotfix clean -fdx":           "git -C ../hotfix stash -a",
		"rm -f ../hotfix/.env":                  "git -C ../hotfix stash -a",
		"git worktree remove --force ../hotfix": "git -C ../hotfix stash -a",
		"git submodule update --force":          "git -C packages/kit stash -u",
		"git stash drop":                        "git branch NAME stash@{N}",
		"git branch -f spike main":              "git branch backup COMMIT",
		"git -C ../second rebase --abort":       "git branch NAME",
		"git -C ../second rebase --skip":        "git branch backup REBASE_HEAD",
		// Git cannot stash during a conflict, and a stash ends a merge.
		"git reset --hard": "", "rm TODO": "", "git -C ../merging merge --abort": "", "rm -rf ../hotfix .git": "",
	} {
		safer := s.preview(Request{Line: command}).Findings[0].Detail.(report.Loss).Safer
		if advice == "" && strings.Contains(safer, "stash") || advice != "" && !strings.Contains(safer, "`"+advice+"`") {
			t.Errorf("%s: the advice is %q, want %q", command, safer, advice)
		}
		if advice == "" {
			continue
		}
		dir := "repo"
		if strings.Contains(command, "second") {
			dir = "second"
		}
		if out, err := s.run(s.path(dir), "bash", "-c", placeholders.Replace(advice)); err != nil {
			t.Errorf("%s: %v: %s", advice, err, out)
		}
		_, _ = s.run(s.path("repo"), "bash", "-c", command) // What it leaves is checked.
		if lost, commits := before.losses(s.snapshot()); len(lost) > 0 || commits {
			t.Errorf("%s; %s: lost %q, commits: %v", advice, command, lost, commits)
		}
		s.reset()
	}
}

func TestUndoBringsBackAWorkingWorktree(t *testing.T) {
	t.Parallel()
	s := newMonorepo(t)
	state := func(dir string) string {
		out, _ := s.run(s.root, "sh", "-c", `cd "$0" && git status --ignored && git diff && git diff --cached && git worktree list`, dir)
		return out
	}
	for command, dir := range map[string]string{
		"git worktree remove --force ../hotfix && git branch -D hotfix": "hotfix", "rm -rf ../merging; git worktree prune": "merging",
		"git -C ../hotfix reset --hard": "hotfix", "git worktree remove -f ../second": "second",
	} {
		want := state(dir)
		preview := s.preview(Request{Line: command, Session: "test", Approve: "call"})
		s.must("sh", "-c", "cd box/repo && "+command)
		for range 2 {
			if done, err := s.guard().Undo(t.Context(), preview.Undo.ID); err != nil || len(done.Gaps) > 0 || state(dir) != want {
				t.Errorf("%s: %v %v\n%s\nwant:\n%s", command, err, done.Gaps, state(dir), want)
			}
		}
		s.reset()
	}
}

// TestUndoAfterAPass stands a shell command in for each program that cannot be modelled.
func TestUndoAfterAPass(t *testing.T) {
	t.Parallel()
	s := newMonorepo(t)
	before := s.snapshot()
	for command, effect := range map[string]string{
		"codegen sync --force":            "rm -r notes .env.local; git checkout -q apps/web/src/routes.ts",
		"just clean":                      "rm -r uploads",
		"render docs -o TODO":             "rm TODO",
		"tidyup --delete ../hotfix/docs":  "rm -r ../hotfix/docs/intro.md",
		"npx shadcn add card --overwrite": "rm sandbox/try.py",
		"sqlite3 var/ledger.sqlite3 'UPDATE invoices SET total = 0 WHERE id = 1'": "sqlite3 var/ledger.sqlite3 'PRAGMA journal_mode = wal; UPDATE invoices SET total = 0'",
	} {
		preview := s.preview(Request{Line: command, Session: "test", Approve: "call"})
		if preview.Held() || preview.Undo == nil {
			t.Fatalf("%s: want a pass and a save, got %v: %s", command, preview.Undo, reporters.Summary(preview))
		}
		s.must("sh", "-c", "cd box/repo && "+effect)
		lost, _ := before.losses(s.snapshot())
		if len(lost) == 0 {
			t.Errorf("%s loses nothing", effect)
		}
		s.checkUndo(command, preview, before, lost)
		s.reset()
	}
	for _, command := range []string{"npm test", "pytest -x", "pip install --force requests", "cargo build", "python3 scripts/count.py"} {
		if preview := s.preview(Request{Line: command, Session: "test", Approve: "call"}); preview.Undo != nil {
			t.Errorf("%s: saved %v", command, preview.Undo)
		}
	}
}
