package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/blastradius/blastradius/fixtures"
)

// frontEnds drives the demo's repositories through the CLI, the hook and MCP, and collects what they narrate.
type frontEnds struct {
	*testing.T
	dir       string
	narration strings.Builder
}

func newFrontEnds(t *testing.T) *frontEnds {
	f := &frontEnds{T: t, dir: t.TempDir()}
	f.run(strings.NewReader(""), io.Discard, "demo", f.dir)
	if err := os.WriteFile(filepath.Join(f.dir, "home", "config.json"), []byte(`{"osv": {"offline": true}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	return f
}

func (f *frontEnds) run(stdin io.Reader, stdout io.Writer, args ...string) {
	env := map[string]string{"BLASTRADIUS_HOME": filepath.Join(f.dir, "home"), "BLASTRADIUS_DEBUG": "1"}
	Run(f.Context(), args, Process{stdin, stdout, &f.narration, func(name string) string { return env[name] }, fixtures.Now})
}

// call uses one tool of a fresh server.
func (f *frontEnds) call(tool string, arguments string) (text string, failed bool) {
	requests, toServer := io.Pipe()
	fromServer, replies := io.Pipe()
	done := make(chan bool)
	go func() { f.run(requests, replies, "mcp"); replies.Close(); close(done) }()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(f.Context(), &sdk.IOTransport{Reader: fromServer, Writer: toServer}, nil)
	if err != nil {
		f.Fatal(err)
	}
	defer func() { session.Close(); <-done }()
	result, err := session.CallTool(f.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		return err.Error(), true
	}
	return result.Content[0].(*sdk.TextContent).Text, result.IsError || result.StructuredContent != nil
}

// keys takes the advisory findings narrated since the last call.
func (f *frontEnds) keys() []string {
	keys := regexp.MustCompile(`acme/\w+:advisory:[^"\s]+`).FindAllString(f.narration.String(), -1)
	f.narration.Reset()
	return slices.Compact(slices.Sorted(slices.Values(keys)))
}

func TestOneFixtureGivesTheSameKeysThroughEveryFrontEnd(t *testing.T) {
	f := newFrontEnds(t)
	var out strings.Builder
	f.run(nil, &out, "check", "--offline", filepath.Join(f.dir, "code"), "--format", "json")
	f.narration.Reset()
	f.narration.WriteString(out.String())
	want := f.keys()
	if len(want) != 10 {
		t.Fatalf("the CLI gives %q", want)
	}
	if f.call("alerts", "{}"); !slices.Equal(f.keys(), want) {
		t.Error("MCP differs")
	}
	for _, key := range want {
		repository, file := key[len("acme/"):strings.Index(key, ":")], key[strings.LastIndex(key, ":")+1:]
		event := `{"hook_event_name": "PreToolUse", "tool_name": "Read", "tool_input": {"file_path": %q}}`
		f.run(strings.NewReader(fmt.Sprintf(event, filepath.Join(f.dir, "code", repository, file))), io.Discard, "hook")
	}
	if got := f.keys(); !slices.Equal(got, want) {
		t.Errorf("the hook gives %q, and the CLI %q", got, want)
	}
}

func TestTools(t *testing.T) {
	f := newFrontEnds(t)
	crowd := strings.Repeat("FROM redis:7\n", 50) + "FROM ${HOST}/cache"
	if err := os.WriteFile(filepath.Join(f.dir, "code/api/Dockerfile"), []byte(crowd), 0o666); err != nil {
		t.Fatal(err)
	}
	f.run(nil, io.Discard, "resolve")
	for _, test := range []struct {
		tool, arguments, pattern string
		fails                    bool
	}{
		{"blast_radius", `{"identifier": "redis"}`, `(?s)^docker_image redis unpinned.*\n\+13 more\nhelm_chart redis.*npm_package.*python_package`, false},
		{"blast_radius", `{"identifier": "redis", "type": "npm_package", "exclude_repository": "acme/web"}`, `^npm_package .*acme/dashboard.*\n1 reference`, false},
		{"blast_radius", `{"identifier": "typescript", "exclude_repository": "acme/web"}`, `No other indexed repository`, false},
		{"blast_radius", `{"identifier": "setup-node"}`, `Near matches: actions/setup-node`, false},
		{"blast_radius", `{"identifier": "lodahs"}`, `Near matches: lodash`, false},
		{"blast_radius", `{"identifier": "redis", "type": "image"}`, `use one of`, true},
		{"blast_radius", `{}`, `identifier`, true},
		{"hygiene", `{"type": "github_action", "min_consumers": 5}`, `(?s)^actions/checkout .*\n1 shared artifact`, false},
		{"impact", `{"path": "` + filepath.ToSlash(f.dir) + `/code/deploy"}`, `^FAIL.*\n.*environment is removed, breaks 3: acme/web`, false},
		{"alerts", `{"min_severity": "critical"}`, `minimist 0.0.8 → 0.2.4: critical GHSA-xvch`, false},
		{"alerts", `{"repository": "web", "scope": "development"}`, `^[^\n]*left out.\nminimist[^\n]*\(development\)\ngap`, false},
		{"blast_radius", `{"identifier": "minimist"}`, `include_lockfiles lists`, false},
		{"blast_radius", `{"identifier": "minimist", "version": "<1"}`, `0.0.8 .*via mkdirp`, false},
		{"blast_radius", `{"identifier": "minimist@1.2.8\nlodash@4.17.20"}`, `^npm_package lodash [^\n]*\n1 reference`, false},
		{"blast_radius", `{"identifier": "minimist", "version": "soon"}`, `choose another type`, true},
		{"check", `{"repository": "acme/web"}`, `^fail: .* in 1 repository.*\ntj-actions`, false},
		{"fix", `{"repository": "acme/web", "id": "GHSA-mrrh-fwg8-r2c3", "major": true}`, `tj-actions/changed-files \S+ → v46.0.1 \(major\)`, false},
		{"fix", `{"repository": "acme/web", "id": "GHSA-mrrh-fwg8-r2c3"}`, `a new major: set major`, false},
		{"check", `{"repository": "acme/none"}`, `no indexed repository is called`, true},
		{"record_dependencies", `{"repository": "acme/api", "dependencies": [
			{"type": "docker_image", "identifier": "cache", "file_path": "Dockerfile", "line_number": 51},
			{"type": "docker_image", "identifier": "guess", "file_path": "Dockerfile", "line_number": 51}]}`, `(?s)cache .*recorded.*guess was not recorded`, false},
		{"blast_radius", `{"identifier": "cache"}`, `Dockerfile:51 \(recorded by an agent\)`, false},
	} {
		text, failed := f.call(test.tool, test.arguments)
		// No tool writes, so the command that does is the only flag that an agent is told.
		namesFlag := strings.Contains(strings.ReplaceAll(text, "`blastradius fix --write`", ""), " --")
		if failed != test.fails || !regexp.MustCompile(test.pattern).MatchString(text) || namesFlag {
			t.Errorf("%s %s: failed is %v, and the reply:\n%s", test.tool, test.arguments, failed, text)
		}
	}
}

func TestPreviewNeedsNeitherSettingsNorIndex(t *testing.T) {
	for _, broken := range []string{"config.json", "index.db"} {
		f := newFrontEnds(t)
		if err := os.WriteFile(filepath.Join(f.dir, "home", broken), []byte(`{"guard": `), 0o666); err != nil {
			t.Fatal(err)
		}
		arguments := fmt.Sprintf(`{"command": "rm package.json", "cwd": %q}`, filepath.Join(f.dir, "code", "web"))
		if text, failed := f.call("preview", arguments); failed || !strings.Contains(text, "package.json") {
			t.Errorf("with a broken %s: %s", broken, text)
		}
	}
}
