package hooks

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"path/filepath"
	"strings"
)

// moment is a point in an agent's work, whatever its host calls it.
type moment uint8

const (
	otherMoment moment = iota
	sessionStart
	compaction
	prompt
	beforeTool
	afterTool
	stop
)

// event is a payload in the form that all hosts share.
type event struct {
	moment moment
	// name is the host's own for the moment.
	name           string
	session, agent string
	dir            string
	prompt         string
	// command is the line of a shell tool, and touches are the files of any other.
	command string
	touches []touch
	// deleted are the files that a patch deletes.
	deleted []string
	// powerShell says that the command is PowerShell, and not a POSIX shell line.
	powerShell bool
	// toolUse tells one call of a tool from the next; empty where the host gives none.
	toolUse string
	// continued says that a stop hook has already asked for this turn.
	continued bool
}

// payload has the fields of every host, which seldom clash.
type payload struct {
	Event          string          `json:"hook_event_name"`
	Session        string          `json:"session_id"`
	Conversation   string          `json:"conversation_id"`
	Agent          string          `json:"agent_id"`
	Dir            string          `json:"cwd"`
	WorkspaceRoots []string        `json:"workspace_roots"`
	Transcript     string          `json:"transcript_path"`
	Source         string          `json:"source"`
	Prompt         string          `json:"prompt"`
	Tool           string          `json:"tool_name"`
	ToolUse        string          `json:"tool_use_id"`
	Input          json.RawMessage `json:"tool_input"`
	Command        string          `json:"command"`
	StopHookActive bool            `json:"stop_hook_active"`
	LoopCount      int             `json:"loop_count"`
	CursorVersion  string          `json:"cursor_version"`
}

type toolInput struct {
	replacement
	Command          string        `json:"command"`
	Dir              string        `json:"dir_path"`
	WorkDir          string        `json:"workdir"`
	WorkingDirectory string        `json:"working_directory"`
	Cwd              string        `json:"cwd"`
	FilePath         string        `json:"file_path"`
	Path             string        `json:"path"`
	Content          *string       `json:"content"`
	FileText         *string       `json:"file_text"`
	Edits            []replacement `json:"edits"`
}

// readPayload skips byte order marks, of which Cursor on Windows sends one or two.
func readPayload(stdin io.Reader) (p payload, err error) {
	in := bufio.NewReader(io.LimitReader(stdin, maxEvent))
	for {
		first, _, err := in.ReadRune()
		if err != nil {
			return p, err
		}
		if first != '\uFEFF' {
			break
		}
	}
	if err := in.UnreadRune(); err != nil {
		return p, err
	}
	err = json.NewDecoder(in).Decode(&p)
	return p, err
}

func (p payload) event() event {
	e := event{
		moment: p.moment(), name: p.Event, session: cmp.Or(p.Conversation, p.Session), agent: p.Agent, toolUse: p.ToolUse,
		prompt: p.Prompt, command: p.Command, continued: p.StopHookActive || p.LoopCount > 0,
	}
	e.dir, _ = filepath.Abs(cmp.Or(append([]string{p.Dir}, p.WorkspaceRoots...)...))
	var input toolInput
	_ = json.Unmarshal(p.Input, &input) // The fields that fit are filled in, and another tool's input is none of ours.
	// With a GPT model, the whole input of Copilot's Edit is a patch.
	if p.Tool == "Edit" && json.Unmarshal(p.Input, &input.Command) == nil {
		p.Tool = "apply_patch"
	}
	file := e.absolute(cmp.Or(input.FilePath, input.Path))
	switch p.Tool {
	case "Bash", "run_shell_command", "Shell", "PowerShell", "powershell":
		e.command = input.Command
		e.powerShell = strings.EqualFold(p.Tool, "PowerShell")
		e.dir = e.absolute(cmp.Or(input.Dir, input.WorkDir, input.WorkingDirectory, input.Cwd))
	case "Read", "read_file":
		e.touches = []touch{{path: file}}
	case "Edit", "MultiEdit", "Write", "replace", "write_file":
		e.touches = []touch{{path: file, writes: true, content: cmp.Or(input.Content, input.FileText), edits: input.edits()}}
	case "apply_patch":
		e.touches, e.deleted = patchTouches(input.Command, e.absolute)
	}
	return e
}

func (p payload) moment() moment {
	switch strings.ToLower(p.Event) {
	case "sessionstart":
		if p.Source == "compact" || p.Source == "clear" {
			return compaction
		}
		return sessionStart
	case "precompact", "postcompact", "precompress":
		return compaction
	case "userpromptsubmit", "beforeagent":
		return prompt
	case "pretooluse", "beforetool", "beforeshellexecution":
		return beforeTool
	case "posttooluse", "aftertool":
		return afterTool
	case "stop", "afteragent":
		return stop
	default:
		return otherMoment
	}
}

func (e event) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(e.dir, path)
}

func (t toolInput) edits() []replacement {
	if t.before()+t.after() == "" {
		return t.Edits
	}
	return []replacement{t.replacement}
}
