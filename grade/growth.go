package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// site is an indexed organisation, and one of its checkouts.
type site struct{ home, code, dir string }

// growthSpeed times each command, format, hook event and MCP tool on an organisation, and on one ten times its size.
func (g *grader) growthSpeed() error {
	const small, runs, mostGrowth = 100, 3, 13
	o, err := g.organisation()
	if err != nil {
		return err
	}
	g.heading("Every interface, at 1,000 repositories against 100")
	var sites []site
	for _, size := range []int{small, 10 * small} {
		code := filepath.Join(g.scratch, fmt.Sprint("growth", size))
		s := site{g.home(fmt.Sprint("growth", size)), code, filepath.Join(code, "service-0")}
		if err := o.writeAll(code, 0, size); err != nil {
			return err
		}
		if _, err := g.indexOrganisation(s.home, code, size); err != nil {
			return err
		}
		if err := writeFiles(s.home, map[string]string{"config.json": `{"osv": {"offline": true}}`}); err != nil {
			return err
		}
		sites = append(sites, s)
	}
	for _, use := range g.interfaces(runs) {
		few, fewErr := use.time(sites[0])
		many, err := use.time(sites[1])
		if err := errors.Join(fewErr, err); err != nil {
			return fmt.Errorf("%s: %w", use.name, err)
		}
		g.limit(use.name, float64(many.wall)/float64(few.wall), mostGrowth, fmt.Sprintf("times (%s against %s)", many, few))
	}
	return nil
}

type timedUse struct {
	name string
	time func(site) (timing, error)
}

func (g *grader) interfaces(runs int) (uses []timedUse) {
	for _, line := range []string{
		"index CODE", "resolve", "repos", "stats", "cost", "config", "list CODE", "list --indexed", "hygiene", "alerts", "consumers node", "consumers node --to 24",
		"consumers debug --all", "check --offline CODE", "check --offline", "check --offline -f json", "check --offline -f sarif",
		"check --offline -f compact", "check --offline -f markdown", "check --offline -f html",
		"check --offline -f openvex", "check --offline --scope production", "consumers debug@4.4.2 lodash@<4.17.21 @babel/*", "sbom CODE/service-0",
	} {
		uses = append(uses, timedUse{line, func(s site) (timing, error) {
			return measure(runs, func() *exec.Cmd {
				return g.command(s.home, strings.Fields(strings.Replace(line, "CODE", s.code, 1))...)
			})
		}})
	}
	for _, event := range []hookEvent{
		{event: "SessionStart"}, {event: "UserPromptSubmit", prompt: "upgrade actions/checkout"}, {event: "PreCompact"}, {event: "Stop"},
		{event: "PreToolUse", tool: "Bash", input: `{"command": "npm install debug@4.4.2"}`},
		{event: "PostToolUse", tool: "Bash", input: `{"command": "npm install debug@4.4.2"}`},
	} {
		uses = append(uses, timedUse{"hook " + event.event, func(s site) (timing, error) {
			event.dir = s.dir
			return measure(ourRuns, g.hook(s.home, event))
		}})
	}
	for _, call := range []mcp.CallToolParams{
		{Name: "blast_radius", Arguments: map[string]any{"identifier": "node"}}, {Name: "hygiene"}, {Name: "alerts"}, {Name: "check"},
		{Name: "preview", Arguments: map[string]any{"command": "rm -rf ."}},
	} {
		uses = append(uses, timedUse{"mcp " + call.Name, func(s site) (timing, error) { return g.timeTool(s, call) }})
	}
	return uses
}

// timeTool times the first call of a new server.
func (g *grader) timeTool(s site, call mcp.CallToolParams) (timing, error) {
	server := g.command(s.home, "mcp")
	server.Dir = s.dir
	session, err := mcp.NewClient(&mcp.Implementation{Name: "grade"}, nil).Connect(context.Background(), &mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		return timing{}, err
	}
	start := time.Now()
	result, err := session.CallTool(context.Background(), &call)
	wall := time.Since(start)
	if err := errors.Join(err, session.Close()); err != nil || result.IsError {
		return timing{}, errors.Join(errors.New("the tool failed"), err)
	}
	return timing{wall: wall, memory: peakMemory(server.ProcessState)}, nil
}
