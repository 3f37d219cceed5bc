package setup

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/blastradius/blastradius/fixtures"
	"github.com/blastradius/blastradius/hooks"
)

// sampleConsumer shares react with the sample repository acme/web.
const sampleConsumer = "acme/dashboard"

// samples is a folder with the sample repositories and an index of their own, so that a probe has a known answer and leaves no trace.
type samples string

func withSamples(ctx context.Context, binary string, probe func(samples) error) error {
	dir, err := os.MkdirTemp("", "blastradius-doctor-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	s := samples(dir)
	if err := fixtures.Build(s.path("code")); err != nil {
		return err
	}
	if _, err := output(s.command(ctx, binary, "index", s.path("code"))); err != nil {
		return fmt.Errorf("indexing the samples: %w", err)
	}
	return probe(s)
}

func (s samples) path(names ...string) string {
	return filepath.Join(append([]string{string(s)}, names...)...)
}

func (s samples) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = string(s), append(os.Environ(), "BLASTRADIUS_HOME="+s.path("home")), time.Second
	return cmd
}

// output runs a command, and words a failure with what the command said about it.
func output(cmd *exec.Cmd) (string, error) {
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = fmt.Errorf("%w: %.300s", err, bytes.TrimSpace(exit.Stderr))
	}
	return string(out), err
}

func (s samples) callHook(ctx context.Context, registered hook) error {
	ctx, cancel := context.WithTimeout(ctx, hooks.Timeout)
	defer cancel()
	payload, err := json.Marshal(map[string]any{
		"hook_event_name": registered.name, "session_id": "doctor", "cwd": s.path("code", "web"),
		"tool_name": "Read", "tool_input": map[string]string{"file_path": s.path("code", "web", "package.json")},
	})
	if err != nil {
		return err
	}
	cmd := s.command(ctx, "sh", "-c", registered.command)
	cmd.Stdin = bytes.NewReader(payload)
	reply, err := output(cmd)
	if err != nil {
		return fmt.Errorf("`%s` failed: %w", registered.command, err)
	}
	if !json.Valid([]byte(reply)) || !strings.Contains(reply, sampleConsumer) {
		return fmt.Errorf("`%s` gave no useful answer about a sample manifest", registered.command)
	}
	return nil
}

func (s samples) callServer(ctx context.Context, binary string) (tools int, err error) {
	const patience = 20 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	client := sdk.NewClient(&sdk.Implementation{Name: name + " doctor"}, nil)
	session, err := client.Connect(ctx, &sdk.CommandTransport{Command: s.command(ctx, binary, "mcp")}, nil)
	if err != nil {
		return 0, fmt.Errorf("the server did not start: %w", err)
	}
	defer session.Close()
	listed, listErr := session.ListTools(ctx, nil)
	result, err := session.CallTool(ctx, &sdk.CallToolParams{Name: "blast_radius", Arguments: map[string]string{"identifier": "react"}})
	if err := errors.Join(listErr, err); err != nil {
		return 0, fmt.Errorf("the server did not answer: %w", err)
	}
	if reply, err := json.Marshal(result.Content); err != nil || !bytes.Contains(reply, []byte(sampleConsumer)) {
		return 0, fmt.Errorf("blast_radius gave a wrong answer about the samples: %.300s", reply)
	}
	return len(listed.Tools), nil
}
