package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const reactPatch = `*** Begin Patch
*** Update File: package.json
@@
-    "react": "^18.2.0"
+    "react": "^19.0.0"
*** End Patch
`

// client is how one of the other hosts is started, and how its model spells each step.
type client struct {
	command    []string
	read, bump call
	// change is what the hook says of the bump.
	change string
	shell  func(command string) call
	// mcp is the prefix of our tools.
	mcp string
}

func codex(w *world) client {
	w.write(w.path("home", ".codex", "config.toml"), fmt.Sprintf(
		"model = \"gpt-5.5\"\nmodel_provider = \"scripted\"\n\n[model_providers.scripted]\nname = \"scripted\"\nbase_url = %q\nwire_api = \"responses\"\n", w.model.URL+"/v1"))
	shell := func(command string) call { return call{"exec_command", input{"cmd": command}} }
	// Codex asks before a tool that replaces data, and `exec` has nobody to ask.
	const approval = `mcp_servers.blastradius.tools.record_dependencies.approval_mode="approve"`
	return client{
		command: []string{"codex", "exec", "-s", "workspace-write", "--dangerously-bypass-hook-trust", "-c", approval},
		read:    shell("cat package.json"), bump: call{"apply_patch", input{"patch": reactPatch}}, change: reactChange,
		shell: shell, mcp: "mcp__blastradius/",
	}
}

func gemini(w *world) client {
	w.env = append(w.env, "GEMINI_API_KEY="+dummyKey, "GOOGLE_GEMINI_BASE_URL="+w.model.URL)
	w.write(w.path("home", ".gemini", "settings.json"), "{\n  // by key\n  \"security\": {\"auth\": {\"selectedType\": \"gemini-api-key\"}}\n}\n")
	w.write(w.path("home", ".gemini", "trustedFolders.json"), encode(input{w.dir: "TRUST_FOLDER"}))
	return client{
		command: []string{"gemini", "-m", "gemini-2.5-flash", "--approval-mode", "yolo", "-p"},
		read:    call{"read_file", input{"file_path": "package.json"}},
		// It refuses to change package.json without a user to ask.
		bump:   call{"replace", input{"file_path": ".github/workflows/ci.yml", "instruction": "bump", "old_string": "checkout@v4", "new_string": "checkout@v5"}},
		change: "actions/checkout v4→v5",
		shell:  func(command string) call { return call{"run_shell_command", input{"command": command}} }, mcp: "mcp_blastradius_",
	}
}

func copilot(w *world) client {
	w.env = append(w.env, "COPILOT_OFFLINE=true", "COPILOT_PROVIDER_TYPE=anthropic", "COPILOT_PROVIDER_BASE_URL="+w.model.URL,
		"COPILOT_PROVIDER_API_KEY="+dummyKey, "COPILOT_MODEL=claude-sonnet-4")
	return client{
		command: []string{"copilot", "--allow-all-tools", "-p"},
		read:    call{"view", input{"path": w.file("package.json")}},
		bump:    call{"edit", input{"path": w.file("package.json"), "old_str": "^18.2.0", "new_str": "^19.0.0"}}, change: reactChange,
		shell: func(command string) call { return call{"bash", input{"command": command, "description": "run"}} }, mcp: "blastradius-",
	}
}

// copilotWithGPT edits by patches.
func copilotWithGPT(w *world) client {
	c := copilot(w)
	w.env = append(w.env, "COPILOT_MODEL=gpt-5.5", "COPILOT_PROVIDER_TYPE=openai", "COPILOT_PROVIDER_WIRE_API=responses", "COPILOT_PROVIDER_BASE_URL="+w.model.URL+"/v1")
	c.bump = call{"apply_patch", input{"patch": reactPatch}}
	return c
}

func TestCodexIsJudgedInTheCallsFolder(t *testing.T) {
	w := newWorld(t, "codex")
	c := codex(w)
	w.run("blastradius", "install", "--host", "codex")
	w.write(w.file("drafts/notes.txt"), "the only copy")
	remove := func(workdir string) call {
		return call{"exec_command", input{"cmd": "rm notes.txt", "workdir": workdir}}
	}
	for _, flags := range [][]string{nil, {"--ephemeral"}} { // The second writes no transcript.
		w.model.play(remove("drafts"), remove(w.file("drafts")))
		w.run(slices.Concat(c.command, flags, []string{"tidy up"})...)
		if !w.holds("drafts/notes.txt", "the only copy") {
			t.Fatalf("with %q, the file was deleted", flags)
		}
		w.expect(w.model.last(), "would lose work in 1 file")
	}
}

func TestOtherHosts(t *testing.T) {
	for name, prepare := range map[string]func(*world) client{"codex": codex, "gemini": gemini, "copilot": copilot, "copilot gpt": copilotWithGPT} {
		t.Run(name, func(t *testing.T) {
			name, _, _ := strings.Cut(name, " ")
			w := newWorld(t, name)
			c := prepare(w)
			w.run("blastradius", "install", "--host", name)
			w.addUnresolved()
			w.write(w.file("drafts/notes.txt"), "the only copy")
			// The word "false" keeps the install from running even if the hold fails.
			w.model.play(c.read, c.bump, c.shell("echo > ran.txt; false && npm install debug@4.4.2"), c.shell("rm -r drafts"),
				call{c.mcp + "blast_radius", input{"identifier": "redis"}}, call{}, call{c.mcp + "record_dependencies", w.recording()})
			out := w.run(append(c.command, "look at the redis image")...)
			requests := w.model.heard()
			if len(requests) != 8 {
				t.Fatalf("%d requests, want 8:\n%s\n%s", len(requests), out, w.model.last()[max(len(w.model.last())-1200, 0):])
			}
			for step, want := range []string{"other repo", injection, c.change, "MAL-2025-46974", "notes.txt", "python_package", captureRequest} {
				if w.expect(requests[step], want); step > 0 && strings.Count(requests[step], want) == strings.Count(requests[step-1], want) {
					t.Errorf("step %d did not bring %q", step, want)
				}
			}
			if w.holds("ran.txt", "") || !w.holds("drafts/notes.txt", "the only copy") || w.run("git", "diff", "--stat") == "" {
				t.Errorf("only the edit should have run:\n%s", w.run("git", "status", "--short"))
			}
			w.expect(w.run("blastradius", "consumers", "memcached"), "recorded by an agent")
		})
	}
}
