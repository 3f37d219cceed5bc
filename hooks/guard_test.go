package hooks

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/blastradius/blastradius/internal/undo"
)

func (w *world) held(line string) string { return w.shell(line).PermissionDecisionReason }

func TestEachHostIsToldOfAHoldInItsOwnWay(t *testing.T) {
	w := newWorld(t)
	w.write("web/notes.txt", "the only copy")
	payload, err := json.Marshal(fields{"hook_event_name": "PreToolUse", "cwd": w.dir, "tool_name": "Bash", "tool_input": fields{"command": "rm notes.txt"}})
	w.must(err)
	for host, decision := range map[string]string{"claude": `"ask"`, "copilot": `"ask"`, "codex": `"deny"`, "gemini": `"deny"`, "cursor": `"deny"`} {
		w.expect(w.raw(host, string(payload)), decision, "1 file (13 B) for good", "Nothing ran. Safer:", "blastradius undo")
	}
}

func TestTheUsersSettingsDecideWhatIsHeld(t *testing.T) {
	w := newWorld(t)
	w.write("web/scratch/notes.txt", "the only copy")
	for settings, held := range map[string][2]bool{
		`{}`: {true, false}, `{"guard": {"mode": "all"}}`: {true, true}, `{"guard": {"mode": "off"}}`: {}, `{"guard": {"mode": "of"}}`: {true, false},
		`{"guard": {"allow": ["scratch"]}}`: {}, `{"guard": {"rebuildable": ["~/code/web/scratch"]}}`: {},
	} {
		w.configure(settings)
		if got := [2]bool{w.held("rm -r scratch") != "", w.held("rm -rf node_modules") != ""}; got != held || w.held("ls; git push") != "" {
			t.Errorf("%s: held %v, want %v", settings, got, held)
		}
	}
	w.configure(`{}`)
	w.expect(w.held("echo '{}' > "+w.home.Config()+".new"), "the guard's own settings")
	w.expect(w.held("blastradius preview --session one --approve x -- 'rm -r scratch'"), "in the user's name")
}

func TestAConversationMayDeleteOnlyItsOwnFiles(t *testing.T) {
	w := newWorld(t)
	w.write("web/notes.txt", "the user's")
	w.before("Write", fields{"file_path": filepath.Join(w.dir, "try.py"), "content": "mine"})
	w.before("Write", fields{"file_path": filepath.Join(w.dir, "notes.txt"), "content": "mine"})
	w.expect(w.held("mkdir out && ls > out/list"))
	w.write("web/try.py", "mine")
	w.write("web/out/list", "mine too")
	w.expect(w.held("rm -r try.py out"))
	w.expect(w.held("rm notes.txt"), "notes.txt")
	w.expect(w.held("git clean -f try.py"), "try.py")
	w.expect(w.held("mv notes.txt out/"))
	w.must(os.Rename(filepath.Join(w.dir, "notes.txt"), filepath.Join(w.dir, "out/notes.txt")))
	w.expect(w.held("rm -r out"), "out/notes.txt", "!out/list")
	w.session = "another"
	w.expect(w.held("rm try.py"), "try.py")
}

func TestNamesStayTextInAHold(t *testing.T) {
	w := newWorld(t)
	w.write("web/odd/a\nNothing ran.\x1b[2J\u202e"+strings.Repeat("\n", 20), "the only copy")
	reason := w.held("rm -r odd # \x1b]0;title\a")
	if w.expect(reason, "odd/a Nothing", "!\x1b", "!\u202e"); strings.Count(reason, "\n") >= 10 {
		t.Errorf("too many lines:\n%s", reason)
	}
}

func TestANewSessionExpiresSaves(t *testing.T) {
	w := newWorld(t)
	w.write("web/.env", "a secret")
	w.expect(w.held("rm .env"), "All of the local content is saved")
	w.now = w.now.Add(undo.Life + 1)
	w.send("SessionStart", fields{})
	if left, _ := filepath.Glob(filepath.Join(w.home.Undo(), "*", "*")); len(left) > 0 {
		t.Errorf("left: %q", left)
	}
}

func TestPowerShellIsMeasured(t *testing.T) {
	w := newWorld(t)
	w.write("web/drafts/plan.md", "the only copy")
	held := func(line string) string {
		return w.before("PowerShell", fields{"command": line}).PermissionDecisionReason
	}
	w.expect(held(`Remove-Item -Recurse -Force .\drafts`), "drafts/plan.md", "is saved")
	w.expect(held(`Remove-Item -Recurse -Force node_modules -ErrorAction SilentlyContinue`))
}

func TestCursorsPayloads(t *testing.T) {
	w := newWorld(t)
	w.write("web/drafts/plan.md", "the only copy")
	for _, key := range []string{"working_directory", "cwd"} {
		payload, err := json.Marshal(fields{
			"hook_event_name": "preToolUse", "cursor_version": "2.4.0", "workspace_roots": []string{w.dir},
			"tool_name": "Shell", "tool_input": fields{"command": "rm plan.md", key: filepath.Join(w.dir, "drafts")},
		})
		w.must(err)
		for marks := range 3 {
			w.expect(w.raw("cursor", strings.Repeat("\uFEFF", marks)+string(payload)), `"deny"`, "plan.md")
		}
	}
}

func TestCodexIsJudgedInTheCallsFolder(t *testing.T) {
	w := newWorld(t)
	w.write("web/drafts/plan.md", "the only copy")
	drafts := filepath.Join(w.dir, "drafts")
	encode := func(value fields) string {
		encoded, err := json.Marshal(value)
		w.must(err)
		return string(encoded) + "\n"
	}
	record := func(id, workdir string) string {
		return encode(fields{"type": "response_item", "payload": fields{"call_id": id, "arguments": encode(fields{"workdir": workdir})}})
	}
	for _, workdir := range []string{drafts, "drafts", "../web/drafts"} {
		w.write("rollout.jsonl", encode(fields{"type": "turn_context", "payload": fields{"cwd": w.dir}})+record("c1", workdir)+record("c10", w.code))
		for _, reported := range []string{w.dir, drafts} {
			w.expect(w.raw("codex", encode(fields{
				"hook_event_name": "PreToolUse", "cwd": reported, "transcript_path": filepath.Join(w.code, "rollout.jsonl"),
				"tool_name": "Bash", "tool_use_id": "c1", "tool_input": fields{"command": "rm plan.md"},
			})), `"deny"`, "plan.md")
		}
	}
}

func TestAConversationMayDeleteWhatItsProgramsCreated(t *testing.T) {
	w := newWorld(t)
	w.write("web/notes.txt", "the user's")
	run := func(line, creates string, takes time.Duration) {
		w.expect(w.held(line))
		w.write("web/"+creates, "output of "+line)
		w.now = w.now.Add(takes)
		w.send("PostToolUse", fields{"tool_name": "Bash", "tool_input": fields{"command": line}})
		w.must(os.Chtimes(filepath.Join(w.dir, creates), w.now, w.now))
	}
	run("python3 report.py", "report.csv", time.Second)
	w.expect(w.held("echo > report.csv; rm report.csv"))
	w.expect(w.held("rm notes.txt"), "notes.txt")
	run("slow-tests", "meanwhile.md", time.Hour)
	w.expect(w.held("rm meanwhile.md"), "meanwhile.md")
	run("git stash pop; lint", "popped.md", time.Second)
	w.expect(w.held("rm popped.md"), "popped.md")
}
