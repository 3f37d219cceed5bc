package setup

import (
	"path/filepath"

	"github.com/blastradius/blastradius/hooks"
)

// host is where a client keeps its hooks and MCP servers, and how it spells them.
type host struct {
	name, title string
	// hookFile and serverFile may be one file.
	hookFile, serverFile string
	events               []event
	// flat lists hold handlers, in a file that states its version. The others hold groups, each with a matcher.
	flat bool
	// comments are allowed in its JSON.
	comments bool
	// timeoutKey takes the hook's timeout, in the host's own unit.
	timeoutKey string
	timeout    int64
	// suffix follows the hook's command.
	suffix string
	// serverFields are what its entry for a server needs beside the command.
	serverFields map[string]any
	// probe is an event on which it hears about a file that was read.
	probe string
	// next is what the user must still do.
	next string
}

// event is a moment at which a host calls the hook; for every tool, if the matcher is empty.
type event struct{ name, matcher string }

func (m Machine) hosts() []host {
	return []host{m.claude(), m.codex(), m.gemini(), m.copilot(), m.cursor()}
}

func (m Machine) hostNamed(wanted string) (host, error) {
	for _, h := range m.hosts() {
		if h.name == wanted {
			return h, nil
		}
	}
	_, err := hooks.HostNamed(wanted)
	return host{}, err
}

func (m Machine) claude() host {
	const changes = "Edit|MultiEdit|Write|Bash|PowerShell"
	return host{
		name: "claude", title: "Claude Code",
		hookFile:   filepath.Join(m.folder("CLAUDE_CONFIG_DIR", ".claude"), "settings.json"),
		serverFile: filepath.Join(m.folder("CLAUDE_CONFIG_DIR"), ".claude.json"),
		events:     []event{{"SessionStart", ""}, {"UserPromptSubmit", ""}, {"PreToolUse", "Read|" + changes}, {"PostToolUse", changes}, {"Stop", ""}},
		timeoutKey: "timeout", timeout: int64(hooks.Timeout.Seconds()),
		serverFields: map[string]any{"type": "stdio"}, probe: "PreToolUse",
	}
}

func (m Machine) codex() host {
	const tools = "Bash|apply_patch"
	folder := m.folder("CODEX_HOME", ".codex")
	return host{
		name: "codex", title: "Codex",
		hookFile: filepath.Join(folder, "hooks.json"), serverFile: filepath.Join(folder, "config.toml"),
		events:     []event{{"SessionStart", ""}, {"UserPromptSubmit", ""}, {"PreToolUse", tools}, {"PostToolUse", tools}, {"Stop", ""}},
		timeoutKey: "timeout", timeout: int64(hooks.Timeout.Seconds()), probe: "PreToolUse",
		next: "Codex skips these hooks, silently, until you trust them: open /hooks in Codex.",
	}
}

func (m Machine) gemini() host {
	const changes = "replace|write_file|run_shell_command"
	settings := filepath.Join(m.folder("GEMINI_CLI_HOME"), ".gemini", "settings.json")
	return host{
		name: "gemini", title: "Gemini CLI", hookFile: settings, serverFile: settings, comments: true,
		events: []event{
			{"SessionStart", ""}, {"BeforeAgent", ""}, {"BeforeTool", "^(" + changes + ")$"}, {"AfterTool", "^(read_file|" + changes + ")$"}, {"AfterAgent", ""},
		},
		timeoutKey: "timeout", timeout: hooks.Timeout.Milliseconds(), probe: "AfterTool",
	}
}

// copilot refuses a tool when its hook fails, so without the suffix a deleted binary would stop all work.
func (m Machine) copilot() host {
	folder := m.folder("COPILOT_HOME", ".copilot")
	return host{
		name: "copilot", title: "Copilot CLI", flat: true, suffix: " || true",
		hookFile: filepath.Join(folder, "hooks", name+".json"), serverFile: filepath.Join(folder, "mcp-config.json"),
		events:     []event{{"SessionStart", ""}, {"UserPromptSubmit", ""}, {"PreToolUse", ""}, {"PostToolUse", ""}, {"PreCompact", ""}, {"Stop", ""}},
		timeoutKey: "timeoutSec", timeout: int64(hooks.Timeout.Seconds()),
		serverFields: map[string]any{"type": "local", "tools": []string{"*"}}, probe: "PreToolUse",
	}
}

// cursor can ask its user only in beforeShellExecution, so preToolUse leaves the shell to that.
func (m Machine) cursor() host {
	return host{
		name: "cursor", title: "Cursor", flat: true,
		hookFile: m.userPath(".cursor", "hooks.json"), serverFile: m.userPath(".cursor", "mcp.json"),
		events: []event{
			{"sessionStart", ""}, {"beforeShellExecution", ""}, {"preToolUse", "Write"}, {"postToolUse", "Read|Write|Shell"}, {"preCompact", ""}, {"stop", ""},
		},
		timeoutKey: "timeout", timeout: int64(hooks.Timeout.Seconds()), probe: "postToolUse",
		next: "This set-up follows Cursor's documentation, and has not been tested with Cursor itself.",
	}
}

// flag selects the host on a command line; the default needs none.
func (h host) flag() string {
	if h.name == hooks.Hosts()[0].Name {
		return ""
	}
	return " --host " + h.name
}

// hookCommand is one string, since most hosts drop a list of arguments.
func (h host) hookCommand(binary string) string {
	return quoted(binary) + " hook" + h.flag() + h.suffix
}
