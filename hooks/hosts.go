package hooks

import (
	"fmt"
	"strings"
)

// Host is a coding agent's client, and how it wants to be answered.
type Host struct {
	Name string
	// speaksBefore says that context given before a tool runs reaches the model.
	speaksBefore bool
	// reply spells an answer; nil for silence.
	reply func(event, answer) fields
}

// fields is a JSON object.
type fields map[string]any

// Hosts lists the clients, the default first.
func Hosts() []Host {
	return []Host{
		{Name: "claude", speaksBefore: true, reply: claudeReply},
		{Name: "codex", speaksBefore: true, reply: codexReply},
		{Name: "gemini", reply: geminiReply},
		{Name: "copilot", speaksBefore: true, reply: copilotReply},
		cursor(),
	}
}

func cursor() Host { return Host{Name: "cursor", reply: cursorReply} }

// HostNamed finds a client.
func HostNamed(name string) (Host, error) {
	var names []string
	for _, host := range Hosts() {
		if host.Name == name {
			return host, nil
		}
		names = append(names, host.Name)
	}
	return Host{}, fmt.Errorf("unknown host %q: use %s", name, strings.Join(names, ", "))
}

// with adds keys and values, in pairs, if the text is not empty.
func (f fields) with(text string, pairs ...string) fields {
	if f == nil && text != "" {
		f = fields{}
	}
	for i := 0; i < len(pairs) && text != ""; i += 2 {
		f[pairs[i]] = pairs[i+1]
	}
	return f
}

// nested is Claude Code's envelope, which the others have copied.
func (f fields) nested(e event) fields {
	if f == nil {
		return nil
	}
	f["hookEventName"] = e.name
	return fields{"hookSpecificOutput": f}
}

func (a answer) contextFields(key string) fields { return fields(nil).with(a.context, key, a.context) }

// refusal is a hold on a host that cannot ask its user, so that the model must.
func (a answer) refusal() string {
	return a.hold + "\nIt was refused, and nothing ran. If it is really wanted, tell the user what is at stake and let them run it."
}

// claudeReply asks for one more turn with context, which the client does not show as a problem.
func claudeReply(e event, a answer) fields {
	return a.contextFields("additionalContext").with(a.request, "additionalContext", a.request).
		with(a.hold, "permissionDecision", "ask", "permissionDecisionReason", a.hold).nested(e)
}

// codexReply never asks: Codex counts that as a failed hook, and runs the command.
func codexReply(e event, a answer) fields {
	return a.contextFields("additionalContext").with(a.hold, "permissionDecision", "deny", "permissionDecisionReason", a.refusal()).
		nested(e).with(a.request, "decision", "block", "reason", a.request)
}

// geminiReply never asks: that hangs a headless run.
func geminiReply(e event, a answer) fields {
	return a.contextFields("additionalContext").nested(e).
		with(a.hold, "decision", "deny", "reason", a.refusal()).with(a.request, "decision", "deny", "reason", a.request)
}

func copilotReply(_ event, a answer) fields {
	return a.contextFields("additionalContext").with(a.hold, "permissionDecision", "ask", "permissionDecisionReason", a.hold).
		with(a.request, "decision", "block", "reason", a.request)
}

// cursorReply can ask only about a shell command.
func cursorReply(e event, a answer) fields {
	reply := a.contextFields("additional_context").with(a.request, "followup_message", a.request)
	if e.name == "beforeShellExecution" {
		return reply.with(a.hold, "permission", "ask", "user_message", a.hold, "agent_message", a.hold)
	}
	return reply.with(a.hold, "permission", "deny", "agent_message", a.refusal())
}
