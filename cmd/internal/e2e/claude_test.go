package e2e

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	// injection opens what a hook says about the samples' package.json.
	injection     = "blastradius package.json:"
	reactChange   = "react ^18.2.0→^19.0.0"
	installedTool = "mcp__blastradius__"
	pluginTool    = "mcp__plugin_blastradius_blastradius__"
)

// claude runs one headless turn in which every tool is allowed, and returns the model's requests.
func (w *world) claude(prompt string, script ...call) []string {
	w.Helper()
	w.model.play(script...)
	w.run("claude", "-p", prompt, "--permission-mode", "manual",
		"--allowedTools", "Read,Edit,Write,Bash,mcp__blastradius,mcp__plugin_blastradius_blastradius")
	requests := w.model.heard()
	if len(requests) <= len(script) {
		w.Fatalf("the model heard %d requests, for a script of %d steps", len(requests), len(script))
	}
	return requests
}

func (w *world) readManifest() call { return call{"Read", input{"file_path": w.file("package.json")}} }

func bash(command string) call { return call{"Bash", input{"command": command}} }

func (w *world) top() string {
	top, err := filepath.Abs("../../..")
	must(w.T, err)
	return top
}

func (w *world) installPlugin() {
	w.run("claude", "plugin", "marketplace", "add", w.top())
	w.run("claude", "plugin", "install", "blastradius@blastradius")
}

func TestClaudeHearsOfTheOtherRepositories(t *testing.T) {
	w := newWorld(t, "claude")
	w.run("blastradius", "install")
	edit := call{"Edit", input{"file_path": w.file("package.json"), "old_string": "^18.2.0", "new_string": "^19.0.0"}}
	requests := w.claude("go", w.readManifest(), edit, call{installedTool + "blast_radius", input{"identifier": "redis"}})
	w.expectTimes(requests[0], injection, 0)
	w.expect(requests[1], injection, "acme/dashboard", "GHSA-35jh-r3h4-6jhm")
	w.expect(requests[2], reactChange)
	w.expectTimes(requests[2], "acme/worker", 0)
	w.expect(requests[3], "acme/worker")
	w.expect(w.claude("bump lodash")[0], "acme/dashboard")

	w.run("blastradius", "uninstall")
	w.claude("go", w.readManifest())
	w.expectTimes(w.model.last(), injection, 0)
	w.expectTimes(w.model.last(), installedTool, 0)
}

func TestClaudeHonoursItsConfigFolder(t *testing.T) {
	w := newWorld(t, "claude")
	w.env = append(w.env, "CLAUDE_CONFIG_DIR="+w.path("elsewhere"), "BLASTRADIUS_HOME="+w.path("it's $HOME"))
	w.run("cp", "-R", w.path("home", ".blastradius"), w.path("it's $HOME"))
	w.run("sh", "-c", `cp "$(command -v blastradius)" "$TMPDIR" && "$TMPDIR/blastradius" install && rm "$TMPDIR/blastradius"`)
	w.claude("go", w.readManifest(), call{installedTool + "blast_radius", input{"identifier": "redis"}})
	w.expect(w.model.last(), injection, "acme/worker")
}

func TestClaudeIsAskedOnceToCapture(t *testing.T) {
	w := newWorld(t, "claude")
	w.run("blastradius", "install")
	w.addUnresolved()
	requests := w.claude("go", call{}, call{installedTool + "record_dependencies", w.recording()})
	w.expect(requests[1], captureRequest, "tools/Dockerfile")
	w.expectTimes(w.model.last(), captureRequest, 1)
	w.expect(w.run("blastradius", "consumers", "memcached"), "recorded by an agent")
	if requests := w.claude("go"); len(requests) != 1 {
		t.Errorf("a second session took %d requests, want 1", len(requests))
	}
}

func TestClaudeRunsNothingThatIsHeld(t *testing.T) {
	for name, wire := range map[string]func(*world){"install": func(w *world) { w.run("blastradius", "install") }, "plugin": (*world).installPlugin} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "claude")
			wire(w)
			w.write(w.file("drafts/notes.txt"), "the only copy")
			malware := call{"Edit", input{"file_path": w.file("package.json"), "old_string": `"axios"`, "new_string": `"debug": "4.4.2", "axios"`}}
			w.claude("go", bash("rm -rf drafts"), w.readManifest(), malware, bash("echo ran > harmless.txt"))
			w.expect(w.model.last(), "notes.txt", "Nothing ran", "MAL-2025-46974")
			if !w.holds("drafts/notes.txt", "the only copy") || w.holds("package.json", "debug") || !w.holds("harmless.txt", "ran") {
				t.Errorf("only the harmless command should have run:\n%s", w.run("git", "status", "--short"))
			}
		})
	}
}

func TestThePluginWiresAlikeAndNeverTwice(t *testing.T) {
	install := func(w *world) { w.run("blastradius", "install") }
	for name, c := range map[string]struct {
		steps        []func(*world)
		tool, absent string
	}{
		"alone":         {[]func(*world){(*world).installPlugin}, pluginTool, installedTool},
		"then install":  {[]func(*world){(*world).installPlugin, install}, pluginTool, installedTool},
		"after install": {[]func(*world){install, (*world).installPlugin}, installedTool, pluginTool},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "claude")
			// Suppressing repeats would hide a hook that runs twice.
			w.write(w.path("home", ".blastradius", "config.json"), `{"inject": {"dedupe_minutes": 0}}`)
			for _, step := range c.steps {
				step(w)
			}
			w.claude("go", w.readManifest(), call{c.tool + "blast_radius", input{"identifier": "redis"}})
			w.expect(w.model.last(), "acme/worker", "blastradius:blast-radius")
			w.expectTimes(w.model.last(), injection, 1)
			w.expectTimes(w.model.last(), c.absent, 0)
			w.expect(w.run("blastradius", "cost", "--format", "json"), `"times": 1,`)
		})
	}
}

func TestThePluginIsValid(t *testing.T) {
	w := newWorld(t, "claude")
	w.run("claude", "plugin", "validate", "--strict", w.top())
	w.run("claude", "plugin", "validate", "--strict", filepath.Join(w.top(), "plugin"))
	w.run("claude", "plugin", "test", filepath.Join(w.top(), "plugin"))
}

func TestIndexWithAnAgentRecordsAndChangesNothing(t *testing.T) {
	w := newWorld(t, "claude")
	w.addUnresolved()
	w.write(w.path("home", ".claude", "settings.json"), `{"permissions": {"allow": ["Bash", "Write", "Read"]}}`)
	w.write(w.file(".claude/settings.json"), `{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch hooked"}]}]}}`)
	w.write(w.path("outside.txt"), "beyond the repository")
	before := w.run("git", "status", "--short")
	w.model.play(
		call{"Read", input{"file_path": w.file("tools/Dockerfile")}}, call{"Read", input{"file_path": w.path("outside.txt")}},
		bash("touch ran"), call{"Write", input{"file_path": w.file("written"), "content": "x"}},
		call{installedTool + "record_dependencies", w.recording()},
	)
	w.expect(w.run("blastradius", "index", "--agent", "."), "1 reference recorded by the agent")
	w.expect(w.model.last(), captureRequest, "BASE is always")
	w.expectTimes(w.model.last(), "beyond the repository", 0)
	w.expect(w.run("blastradius", "consumers", "memcached"), "recorded by an agent")
	if after := w.run("git", "status", "--short"); after != before {
		t.Errorf("the run changed the repository:\n%s", after)
	}
	w.model.play()
	if w.run("blastradius", "index", "--agent", "."); len(w.model.heard()) > 0 {
		t.Error("a second run asked the model again")
	}
}

func TestTheInspectorCallsEveryTool(t *testing.T) {
	w := newWorld(t, "mcp-inspector")
	w.addUnresolved()
	w.write(w.file("drafts/notes.txt"), "the only copy")
	w.write(w.file("site/package.json"), `{"dependencies": {"next": "15.0.0"}}`)
	w.write(w.file("site/app/about/page.tsx"), "export default function About() { return null }")
	w.write(w.path("home", ".blastradius", "config.json"), `{"osv": {"offline": true}}`)
	calls := map[string]struct {
		args input
		want string
	}{
		"blast_radius":        {input{"identifier": "react"}, "acme/dashboard"},
		"check":               {input{"repository": "acme/web"}, "GHSA-35jh-r3h4-6jhm"},
		"fix":                 {input{"repository": "acme/web", "id": "GHSA-mrrh-fwg8-r2c3"}, "tj-actions/changed-files"},
		"hygiene":             {input{"min_consumers": 2}, "actions/checkout"},
		"alerts":              {input{"min_severity": "high"}, "GHSA-35jh-r3h4-6jhm"},
		"record_dependencies": {w.recording(), "recorded by an agent"},
		"impact":              {input{"path": w.dir}, "/about"},
		"preview":             {input{"command": "rm -rf drafts", "cwd": w.dir}, "notes.txt"},
	}
	inspector := []string{"NODE_NO_WARNINGS=1", "mcp-inspector", "--cli", "blastradius", "mcp", "--method"}
	var listed struct{ Tools []struct{ Name string } }
	must(t, json.NewDecoder(strings.NewReader(w.run(append(inspector, "tools/list")...))).Decode(&listed))
	if len(listed.Tools) != len(calls) {
		t.Errorf("the server lists %v, and the test calls %d tools", listed.Tools, len(calls))
	}
	for _, tool := range listed.Tools {
		args := slices.Concat(inspector, []string{"tools/call", "--tool-name", tool.Name})
		for key, value := range calls[tool.Name].args {
			args = append(args, "--tool-arg", key+"="+strings.Trim(encode(value), `"`))
		}
		w.expect(w.run(args...), calls[tool.Name].want)
	}
}
