package setup

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/report"
)

// HeadlessClaude runs Claude Code where it can read one repository and record what it finds, and nothing else.
type HeadlessClaude struct {
	program, servers string
}

// HeadlessClaude finds the client on PATH.
func (m Machine) HeadlessClaude() (HeadlessClaude, error) {
	program := m.onPath("claude")
	if program == "" {
		return HeadlessClaude{}, errors.New("--agent runs Claude Code, and `claude` is not on PATH")
	}
	entry := m.claude().serverEntry(server{m.Executable, string(m.Home)})
	entry["alwaysLoad"] = true // Tool search is not among its tools.
	servers, err := json.Marshal(map[string]any{"mcpServers": map[string]any{name: entry}})
	return HeadlessClaude{program, string(servers)}, err
}

// Read also says what the run cost, as the characters that its tokens stand for.
// Neither the user's allow rules nor the repository's hooks and MCP servers take part.
func (c HeadlessClaude) Read(ctx context.Context, folder, request string) (characters int, err error) {
	const patience = 10 * time.Minute
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, c.program, "-p", "--output-format", "json", "--no-session-persistence",
		"--restricted", "--tools", "Read,Glob,Grep", "--permission-mode", "dontAsk",
		"--strict-mcp-config", "--mcp-config", c.servers, "--allowedTools", "mcp__"+name+"__record_dependencies")
	cmd.Dir, cmd.Stdin, cmd.WaitDelay = folder, strings.NewReader(request), time.Second
	out, err := output(cmd)
	var run struct {
		Failed bool   `json:"is_error"`
		Result string `json:"result"`
		Usage  struct {
			Input   int `json:"input_tokens"`
			Written int `json:"cache_creation_input_tokens"`
			Read    int `json:"cache_read_input_tokens"`
			Output  int `json:"output_tokens"`
		} `json:"usage"`
	}
	if decodeErr := json.Unmarshal([]byte(out), &run); run.Failed {
		return 0, fmt.Errorf("%.300s", cmp.Or(run.Result, "Claude Code gave no reason"))
	} else if err := cmp.Or(ctx.Err(), err, decodeErr); err != nil {
		return 0, err
	}
	return int(report.CharactersPerToken * float64(run.Usage.Input+run.Usage.Written+run.Usage.Read+run.Usage.Output)), nil
}
