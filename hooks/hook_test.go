package hooks

import (
	"context"
	"database/sql"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/blastradius/blastradius/internal/contain"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/pipeline/agent"
	"github.com/blastradius/blastradius/pipeline/index"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func TestPayloadsOfTheRealClients(t *testing.T) {
	w := newWorld(t)
	paths, err := filepath.Glob("testdata/payloads/*.json")
	w.must(err)
	w.configure(`{"inject": {"dedupe_minutes": 0}}`)
	w.write("repo/.git/HEAD", "ref: refs/heads/main")
	w.write("repo/sub/Dockerfile", "FROM alpine")
	w.write("repo/package.json", `{"dependencies": {"react": "18.0.0"}}`)
	var got strings.Builder
	for _, path := range paths {
		payload, err := os.ReadFile(path)
		w.must(err)
		name := filepath.Base(path)
		edited := strings.Contains(name, "posttooluse-edit") || strings.Contains(name, "posttooluse-apply")
		w.write("repo/Dockerfile", map[bool]string{false: "FROM node:18\n", true: "FROM node:22\n"}[edited])
		host, _, _ := strings.Cut(name, "-")
		if out := w.raw(host, strings.ReplaceAll(string(payload), `"/repo`, `"`+filepath.ToSlash(w.code)+"/repo")); out != "" {
			fmt.Fprintf(&got, "%s\n%s", name, out)
		}
	}
	const golden = "testdata/payloads.golden"
	if *update {
		w.must(os.WriteFile(golden, []byte(got.String()), 0o666))
	}
	want, err := os.ReadFile(golden)
	if diff := cmp.Diff(string(want), got.String()); diff != "" || err != nil {
		t.Error(err, diff)
	}
}

func TestEachHostsWayToHold(t *testing.T) {
	w := newWorld(t)
	for host, want := range map[string]string{
		"claude": `"permissionDecision":"ask"`, "codex": `"permissionDecision":"deny"`, "gemini": `"decision":"deny"`,
		"copilot": `"permissionDecision":"ask"`, "cursor": `"permission":"deny"`,
	} {
		payload := fmt.Sprintf(`{"hook_event_name": "PreToolUse", "cwd": %q, "tool_name": "Bash", "tool_input": {"command": "npm i debug@4.4.2"}}`, w.dir)
		w.expect(w.raw(host, payload), want, "!allow")
	}
}

func TestNonsenseGetsSilence(t *testing.T) {
	w := newWorld(t)
	for _, payload := range []string{
		"", "{", "[]", "null", `{"hook_event_name": 1}`, strings.Repeat("[", 1<<20),
		`{"hook_event_name": "PreToolUse", "tool_name": "Read", "tool_input": "x"}`,
		`{"hook_event_name": "PreToolUse", "tool_name": "Read", "tool_input": {"file_path": "/no/such/package.json"}}`,
		`{"hook_event_name": "PreToolUse", "tool_name": "apply_patch", "tool_input": {"command": "*** Update File: \n@@"}}`,
	} {
		w.expect(w.raw("claude", payload))
	}
}

func TestAPanicAndADeadlineAreErrors(t *testing.T) {
	if _, err := contain.Run(t.Context(), func() (int, error) { panic("boom") }); err == nil || !strings.Contains(err.Error(), "boom") {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := contain.Run(ctx, func() (int, error) { cancel(); <-t.Context().Done(); return 0, nil }); err == nil {
		t.Error("work that never ends gave no error")
	}
}

func TestManyHooksSpeakWhileAWriterHoldsTheLock(t *testing.T) {
	w := newWorld(t)
	db, err := sql.Open("sqlite", "file:"+w.home.Index()+"?_txlock=immediate")
	w.must(err)
	defer db.Close()
	tx, err := db.Begin()
	w.must(err)
	w.write("web/Dockerfile", "FROM nginx:1.29\nFROM ${UNKNOWN}")
	var group sync.WaitGroup
	for i := range 10 {
		agent := *w
		agent.session = fmt.Sprint(i)
		group.Go(func() { agent.expect(agent.read("Dockerfile"), "nginx 1.29") })
	}
	group.Wait()
	// A request that cannot be put on record might be made for ever.
	w.expect(w.send("Stop", fields{}).AdditionalContext)
	w.must(tx.Rollback())
	w.expect(w.consumers("nginx"), "!1.29")
	w.expect(w.send("Stop", fields{}).AdditionalContext, `"Dockerfile" [2]`)
	w.expect(w.consumers("nginx"), "1.29")
}

func TestCaptureAsksOncePerContent(t *testing.T) {
	w := newWorld(t)
	stop := func() string { return w.send("Stop", fields{}).AdditionalContext }
	w.expect(stop())
	w.write("web/base.Dockerfile", "FROM ${REGISTRY}/tools")
	w.expect(w.send("Stop", fields{"stop_hook_active": true}).AdditionalContext)
	w.expect(stop(), `"base.Dockerfile" [1]`, "record_dependencies")
	w.write("web/base.Dockerfile", "FROM ${REGISTRY}/tools")
	w.session = "another"
	w.expect(stop())
	w.write("web/base.Dockerfile", "FROM ${REGISTRY}/other")
	w.expect(stop(), "base.Dockerfile")
}

func TestARecordedReferenceLastsAsLongAsItsFile(t *testing.T) {
	w := newWorld(t)
	const script = "docker run valkey:8.0\n"
	w.write("web/run.sh", script)
	w.write("web/tools.Dockerfile", "FROM ${REGISTRY}/valkey:8.1")
	ref := func(file string, line int, name, spec string) dep.Reference {
		return dep.Reference{Artifact: dep.Artifact{Type: ecosystem.DockerImage, Name: name}, Spec: spec, File: file, Span: dep.Span{Line: line}}
	}
	env := w.env()
	env.Config.Exclude.Artifacts = []string{"docker"}
	result, err := agent.Record(t.Context(), env.Index(), "acme/web", []dep.Reference{
		ref("run.sh", 1, "valkey", "8.0"), ref("tools.Dockerfile", 1, "valkey", "8.1"),
		ref("run.sh", 1, "invented", ""), ref("run.sh", 1, "valkey", "9"), ref("run.sh", 9, "valkey", ""), ref("run.sh", 1, "docker", ""),
		ref("../api/Dockerfile", 2, "python", ""), ref("Dockerfile", 5, "debian", "12"),
	})
	w.must(err)
	w.expect(fmt.Sprint(result.Gaps), "not at that line", "does not hold that version", "no line 9", "excluded", "inside it", "left no gap")
	w.write("web/run.sh", script)
	_, err = w.env().Index().Update(t.Context(), index.Request{Dirs: []string{w.code}, Force: true})
	w.must(err)
	w.expect(w.consumers("valkey"), "8.0", "8.1")
	w.write("web/run.sh", "# "+script)
	w.must(os.Remove(filepath.Join(w.dir, "tools.Dockerfile")))
	w.index()
	w.expect(w.consumers("valkey"))
}

func TestHooksCannotReachTheNetwork(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", ".").Output()
	if deps := string(out); err != nil || strings.Contains(deps, "\nnet/http\n") || strings.Contains(deps, "/internal/remote") {
		t.Errorf("%v\n%s", err, deps)
	}
}
