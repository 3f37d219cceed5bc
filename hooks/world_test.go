package hooks

import (
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/blastradius/blastradius/fixtures"
	"github.com/blastradius/blastradius/internal/config"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/pipeline"
	"github.com/blastradius/blastradius/pipeline/index"
	"github.com/blastradius/blastradius/pipeline/query"
	"github.com/blastradius/blastradius/pipeline/session"
)

// world is the sample repositories, indexed, with the sample advisories, and an agent in one of them.
type world struct {
	*testing.T
	code, dir      string
	home           config.Home
	now            time.Time
	session, agent string
}

func newWorld(t *testing.T) *world {
	t.Helper()
	top, err := filepath.EvalSymlinks(t.TempDir())
	w := &world{T: t, code: filepath.Join(top, "code"), home: config.Home(filepath.Join(top, "state")), now: fixtures.Now(), session: "one"}
	w.dir = filepath.Join(w.code, "web")
	w.must(err)
	w.must(fixtures.Build(w.code))
	samples, err := fixtures.Advisories()
	w.must(err)
	_, err = w.env().Advisories().Import(t.Context(), samples, "")
	w.must(err)
	w.index()
	return w
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) env() session.Session {
	db, err := store.Open(w.Context(), w.home.Index())
	w.must(err)
	w.Cleanup(func() { db.Close() })
	return session.Session{Store: db, Config: config.Defaults(), Home: w.home, Now: w.now, Log: slog.New(slog.DiscardHandler)}
}

func (w *world) index() {
	_, err := w.env().Index().Update(w.Context(), index.Request{Dirs: []string{w.code}})
	w.must(err)
}

// write takes a path under the folder of the repositories.
func (w *world) write(path, content string) {
	w.must(os.MkdirAll(filepath.Dir(filepath.Join(w.code, path)), 0o777))
	w.must(os.WriteFile(filepath.Join(w.code, path), []byte(content), 0o666))
}

func (w *world) configure(settings string) {
	w.must(os.WriteFile(w.home.Config(), []byte(settings), 0o600))
}

// consumers lists the repository and spec of each use of a name.
func (w *world) consumers(name string) string {
	found, err := query.Consumers(w.Context(), w.env().Index(), pipeline.Advisories{}, query.ConsumerRequest{Names: []query.Asked{{Name: name}}})
	w.must(err)
	var uses []string
	for _, ref := range found.References {
		uses = append(uses, ref.At.Repository+" "+ref.Spec)
	}
	return strings.Join(uses, ", ")
}

func (w *world) raw(hostName, payload string) string {
	host, err := HostNamed(hostName)
	w.must(err)
	var out strings.Builder
	env := map[string]string{"BLASTRADIUS_HOME": string(w.home), "HOME": filepath.Dir(w.code)}
	Run(w.Context(), host, Process{
		Stdin: strings.NewReader(payload), Stdout: &out, Getenv: func(name string) string { return env[name] },
		Now: w.now, Log: slog.New(slog.DiscardHandler),
	})
	return out.String()
}

// heard is Claude Code's answer.
type heard struct{ AdditionalContext, PermissionDecision, PermissionDecisionReason string }

func (w *world) send(name string, payload fields) heard {
	payload["hook_event_name"], payload["session_id"], payload["agent_id"], payload["cwd"] = name, w.session, w.agent, w.dir
	encoded, err := json.Marshal(payload)
	w.must(err)
	var reply struct{ HookSpecificOutput heard }
	if out := w.raw("claude", string(encoded)); out != "" {
		w.must(json.Unmarshal([]byte(out), &reply))
	}
	return reply.HookSpecificOutput
}

func (w *world) before(tool string, input fields) heard {
	return w.send("PreToolUse", fields{"tool_name": tool, "tool_input": input})
}

func (w *world) read(file string) string {
	return w.before("Read", fields{"file_path": file}).AdditionalContext
}

func (w *world) edit(file, from, to string) heard {
	return w.before("Edit", fields{"file_path": file, "old_string": from, "new_string": to})
}

func (w *world) shell(line string) heard { return w.before("Bash", fields{"command": line}) }

// expect wants each part in the text; one that starts with "!" must not be there. With no parts it wants silence.
func (w *world) expect(text string, parts ...string) {
	w.Helper()
	if len(parts) == 0 && text != "" {
		w.Errorf("want silence, got:\n%s", text)
	}
	for _, part := range parts {
		if sought, unwanted := strings.CutPrefix(part, "!"); strings.Contains(text, sought) == unwanted {
			w.Errorf("want %q in:\n%s", part, text)
		}
	}
}
