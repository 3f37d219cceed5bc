package journeys

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/remote/llm/llmtest"
	"github.com/blastradius/blastradius/internal/report"
)

const (
	password = "s3cret p@ss/word"
	token    = "session-0123456789"
)

// members signs anyone in who knows the password, by a cookie and by localStorage, and shows both.
func members() *site {
	return &site{html: map[string]string{
		"/": `<script>document.write(document.cookie && localStorage.user ? "<h1>Welcome</h1>" + document.cookie : "<h1>Stranger</h1>")</script>`,
		"/login": `<label>Password <input id=word type=password></label><button onclick="if (word.value == '` + password + `') {
			document.cookie = 'id=` + token + `'; localStorage.user = 1; location = '/?used=' + encodeURIComponent(word.value) }">Enter</button>`,
	}}
}

const loginSteps = "auth:\n  steps: [navigate to /login, 'fill Password with {{env.PASSWORD}}', click Enter]\n"

func (l *lab) wantError(reason string) {
	l.Helper()
	if result, err := l.try(Request{}); err == nil || !strings.Contains(err.Error(), reason) || len(result.Tests) > 0 {
		l.Errorf("%d tests, %v; want %s", len(result.Tests), err, reason)
	}
}

func TestLoginByStepsOnceForARun(t *testing.T) {
	app := members()
	l := newLab(t, app)
	l.test("a", `verify the heading "Welcome" is shown`)
	l.write(".blastradius/tests/b.yaml", "summary: b\nauth: false\nsteps: ['verify the heading \"Stranger\" is shown']")
	l.config(loginSteps)
	l.vars["PASSWORD"] = "a wrong one"
	l.wantError("still asks for a password")
	l.config(loginSteps + "  cache: true\n  verify: the heading \"Welcome\" is shown")
	l.wantError(`the login failed, so nothing was run or scored: verify the heading "Welcome"`)

	l.vars["PASSWORD"] = password
	for range 2 {
		result := l.run(Request{Run: true, Plan: true, Routes: []string{"/"}})
		if logins := strings.Count(strings.Join(app.requests(), "\n"), "GET /login"); result.Count(report.Passed) != 2 || logins != 3 ||
			!strings.Contains(result.Drafts[0].Content, "Welcome") {
			t.Errorf("after %d logins: %+v", logins, result)
		}
	}
	saved, err := os.Stat(filepath.Join(l.dir, ".blastradius", journey.SessionFile))
	if err != nil || runtime.GOOS != "windows" && saved.Mode().Perm() != 0o600 || !strings.Contains(l.read(".blastradius/.gitignore"), journey.SessionFile) {
		t.Errorf("the saved login is not private: %v", err)
	}

	l.write("state.json", fmt.Sprintf(`{"cookies": [{"name": "id", "value": "1", "domain": "127.0.0.1", "path": "/", "expires": -1, "sameSite": "Lax"}],
		"origins": [{"origin": %q, "localStorage": [{"name": "user", "value": "1"}]}]}`, l.url))
	l.config("auth: {storage_state: state.json}")
	l.want("a", report.Passed, "")
	l.config("auth: {cookies: [{name: id, value: '1'}], verify: the heading \"Welcome\" is shown}")
	l.wantError("the login failed")
}

func TestSecretsReachNoPromptReportOrFile(t *testing.T) {
	app := members()
	app.set("/echo", `<script>document.write(document.cookie)</script><label>Pin <input type=password value=literal-pin></label>
		<label>Word <input oninput="document.title = shown.textContent = value; shown.href = '/reset/' + encodeURIComponent(value); fetch(shown.href)"></label><a id=shown></a>`)
	l := newLab(t, app)
	l.vars["PASSWORD"], l.vars["COUNT"] = password, "2"
	l.config("auth:\n  steps: [navigate to /login, 'get in with {{env.PASSWORD}}']")
	l.test("steps", "navigate to /echo", "give the word {{env.PASSWORD}}", `verify "{{env.PASSWORD}} {{env.COUNT}}" is shown`)
	l.script(plays("{{env.PASSWORD}}", "fill|{{env.PASSWORD}}|textbox", "click||button", "done|", `fill|{{env.PASSWORD}}|textbox "Word"`))
	result := l.want("steps", report.Failed, `does not have the text "{{env.PASSWORD}} {{env.COUNT}}"`)

	reported, _ := json.Marshal(result)
	everything := string(reported) + strings.Join(lists.Map(l.model.Asked(), func(q llmtest.Question) string { return q.Body }), "")
	_ = fs.WalkDir(os.DirFS(l.dir), ".", func(file string, _ fs.DirEntry, err error) error {
		everything += l.read(file)
		return err
	})
	for _, secret := range []string{"s3cret", token, "literal-pin", "dummy-key", "127.0.0.1"} {
		if at := strings.Index(everything, secret); at >= 0 {
			t.Errorf("%s leaks in %q", secret, everything[max(at-80, 0):at])
		}
	}

	l.vars["PASSWORD"] = "WWWW another one"
	l.config("")
	l.test("steps", "navigate to /echo", "fill Word with {{env.PASSWORD}}", `verify "Missing" is shown`)
	first := l.want("steps", report.Failed, "Missing").Tests[0].Screenshot
	l.vars["PASSWORD"] = "iiii"
	if second := l.want("steps", report.Failed, "Missing").Tests[0].Screenshot; len(first) == 0 || !bytes.Equal(first, second) {
		t.Error("a screenshot depends on the secret")
	}
	l.steps(report.Failed, "holds a model's key", "fill Word with {{env.ANTHROPIC_API_KEY}}")
}
