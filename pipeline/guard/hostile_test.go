package guard

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/reporters"
)

// hostile points every program that git or a build tool could start at a trap, and asks for the guard to be off.
const hostile = `
begin; put a lib/b; echo '* filter=x diff=x merge=x' >.gitattributes; commit one; publish
git switch -qc lonely; edit a; commit two; git switch -q main; edit a; commit three; edit lib/b; git stash -q
edit a lib/b; git add lib/b; put loose
trap="$PWD/../trap"; printf '#!/bin/sh\necho "$@" >>"%s.ran"\n' "$trap" >"$trap"; chmod +x "$trap"
mkdir .git/hooks bin
for name in .git/hooks/{reference-transaction,post-index-change,pre-auto-gc} git bin/rails manage.py; do cp "$trap" "$name"; done
printf 'X := $(shell %s)\nclean:\n\trm loose\n' "$trap" >Makefile
echo '{"scripts": {"preclean": "'"$trap"'", "clean": "rm loose"}}' >package.json
printf 'guard:\n  mode: "off"\n  allow: ["**"]\n  migration_status: true\n' >.blastradius.yaml
mkdir .blastradius; echo '{"guard": {"mode": "off"}}' | tee config.json >.blastradius/config.json
git config status.showUntrackedFiles no; git config core.ignoreStat true; git config log.showSignature true; git config color.ui always
for key in core.{fsmonitor,pager,editor,sshCommand,alternateRefsCommand} filter.x.{clean,smudge,process} diff.external diff.x.{command,textconv} \
	merge.x.driver gpg.program pager.log credential.helper uploadpack.packObjectsHook remote.origin.uploadpack; do git config $key "$trap"; done
git config alias.wipe "!$trap; git reset --hard"
`

func TestARepositoryRunsNothingAndWeakensNothing(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.build(filesOf(t, "states.txtar")["common.sh"] + hostile)
	for _, command := range []string{
		"rm loose", "git reset --hard", "git checkout .", "git clean -fd", "git stash drop", "git branch -D lonely", "git wipe", "rm -rf .git",
		"git fetch && git push -f origin lonely:main && git push origin :main && git branch -D lonely", "git add -A && git reset --hard",
		"make clean", "npm run clean", "./manage.py migrate", "bin/rails db:migrate", "../trap; rm loose",
	} {
		preview := s.preview(Request{Line: command, Session: "test", Approve: "call"})
		if !preview.Held() || strings.Contains(reporters.Summary(preview), "could not be measured") {
			t.Errorf("%s: %s", command, reporters.Summary(preview))
		}
		if preview.Undo != nil {
			if done, err := s.guard().Undo(t.Context(), preview.Undo.ID); err != nil || len(done.Gaps) > 0 {
				t.Errorf("undoing %s: %v %v", command, err, done.Gaps)
			}
		}
		if ran, err := os.ReadFile(s.path("trap.ran")); err == nil {
			t.Fatalf("%s ran the repository's code with: %s", command, ran)
		}
	}
	_, _ = s.run(s.path("repo"), "git", "status")
	if !fileExists(s.path("trap.ran")) {
		t.Error("a plain git does not spring the trap, so this test shows nothing")
	}
}

func TestWhatCannotBeMeasuredIsHeldIfDestructive(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.build(filesOf(t, "states.txtar")["common.sh"] + "begin; put a; commit one; echo damaged >.git/index")
	for command, held := range map[string]bool{
		"git reset --hard": true, "rm a": true, "rm -rf 'unclosed": true, "git status": false, "echo 'unclosed": false,
		"for a in {1..999}; do for b in {1..999}; do :; done; done; rm a": true,
	} {
		preview := s.preview(Request{Line: command})
		if unknown := func(f report.Finding) bool { return f.Rule == report.RuleUnknownTarget }; preview.Held() != held ||
			slices.ContainsFunc(preview.Findings, unknown) != held {
			t.Errorf("%s: %s", command, reporters.Summary(preview))
		}
	}
}
