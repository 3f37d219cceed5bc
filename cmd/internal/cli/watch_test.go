package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/blastradius/blastradius/internal/remote/osv/osvtest"
)

// watched is one indexed repository that pins left 1.0.0, with a loopback OSV and a loopback webhook.
type watched struct {
	*testing.T
	dir   string
	osv   *osvtest.Server
	mutex sync.Mutex
	posts []string
	// accepts is how many more posts the webhook takes before it refuses.
	accepts int
}

func newWatched(t *testing.T, records ...string) *watched {
	w := &watched{T: t, dir: t.TempDir(), osv: osvtest.New(records...), accepts: 1000}
	hook := httptest.NewServer(w)
	t.Cleanup(hook.Close)
	t.Cleanup(w.osv.Close)
	w.write("state/config.json", fmt.Sprintf(`{"watch": {"webhook_url": "%s/secret"}}`, hook.URL))
	w.write("app/package.json", `{"dependencies": {"left": "1.0.0"}}`)
	w.run(0, "index", filepath.Join(w.dir, "app"))
	return w
}

func (w *watched) ServeHTTP(reply http.ResponseWriter, request *http.Request) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.accepts--; w.accepts < 0 {
		reply.WriteHeader(http.StatusForbidden)
		return
	}
	var message struct{ Text string }
	_ = json.NewDecoder(request.Body).Decode(&message)
	w.posts = append(w.posts, message.Text)
}

func (w *watched) write(name, content string) {
	path := filepath.Join(w.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		w.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		w.Fatal(err)
	}
}

func (w *watched) process(out io.Writer) Process {
	variables := map[string]string{
		"HOME": w.dir, "BLASTRADIUS_HOME": filepath.Join(w.dir, "state"), "PATH": filepath.Join(w.dir, "bin"),
		"BLASTRADIUS_OSV_API_URL": w.osv.Options().API, "BLASTRADIUS_OSV_BULK_URL": w.osv.Options().Bulk,
	}
	return Process{Stdout: out, Stderr: out, Getenv: func(name string) string { return variables[name] }, Now: time.Now}
}

func (w *watched) run(status int, args ...string) string {
	w.Helper()
	var out strings.Builder
	if got := Run(w.Context(), args, w.process(&out)); got != status || strings.Contains(out.String(), "secret") {
		w.Errorf("%v exited %d, want %d and no secret:\n%s", args, got, status, &out)
	}
	return out.String()
}

// poll checks how many advisories the log and the webhook name, and returns the log.
func (w *watched) poll(status, logged, posted int) string {
	w.Helper()
	w.posts = nil
	log := w.run(status, "watch", "--once")
	if posts := strings.Join(w.posts, "\n"); strings.Count(log, ": left ") != logged || strings.Count(posts, ": left ") != posted {
		w.Errorf("want %d logged and %d posted:\n%s\n%s", logged, posted, log, posts)
	}
	return log
}

func (w *watched) expect(text, part string) {
	w.Helper()
	if !strings.Contains(text, part) {
		w.Errorf("%q is not in:\n%s", part, text)
	}
}

func flaw(id, severity string, aliases ...string) string {
	names, _ := json.Marshal(aliases)
	return fmt.Sprintf(`{"id": %q, "aliases": %s, "modified": "2026-01-01T00:00:00Z", "database_specific": {"severity": %q}, "affected": [
		{"package": {"ecosystem": "npm", "name": "left"}, "ranges": [{"type": "SEMVER", "events": [{"introduced": "0"}, {"fixed": "2.0.0"}]}]}]}`,
		id, names, severity)
}

func flaws(prefix string, n int) (records []string) {
	for i := range n {
		records = append(records, flaw(fmt.Sprint(prefix, i), "HIGH"))
	}
	return records
}

func TestWatchAnnouncesEachAlertOnce(t *testing.T) {
	w := newWatched(t)
	w.expect(w.poll(0, 0, 0), "0 alerts open in 1 repository")
	w.osv.Put(flaw("OSV-1", "HIGH"), flaw("OSV-2", "LOW"))
	w.run(1, "check", "--refresh")
	w.expect(w.poll(0, 2, 1), "high OSV-1: left 1.0.0 in app; fixed in 2.0.0")
	w.poll(0, 0, 0)

	w.osv.Put(flaw("GHSA-aaaa-bbbb-cccc", "HIGH", "OSV-1"))
	if log := w.poll(0, 0, 0); strings.Contains(log, "closed") {
		t.Errorf("a new name closed an alert: %s", log)
	}
	w.osv.Put(strings.Replace(flaw("OSV-2", "CRITICAL"), "2026-01", "2026-02", 1))
	w.poll(0, 0, 1)

	for _, fixed := range []string{`"left": "2.0.0" `, ""} {
		w.write("app/package.json", `{"dependencies": {`+fixed+`}}`)
		w.expect(w.poll(0, 0, 0), "0 alerts open in 1 repository, 2 closed")
		w.write("app/package.json", `{"dependencies": {"left": "1.0.0"}}`)
		w.poll(0, 2, 2)
	}
}

func TestWatchBeginsWithASummaryEvenAfterAnOutage(t *testing.T) {
	w := newWatched(t, flaws("OLD-", 30)...)
	w.osv.Fail(403)
	w.expect(w.poll(2, 0, 0), "INCOMPLETE")
	w.expect(w.poll(0, 10, 10), "30 alerts are open as watching begins")
	w.poll(0, 0, 0)
	w.osv.Fail(403)
	w.expect(w.poll(2, 0, 0), "30 alerts open")
	w.poll(0, 0, 0)
}

func TestAFailingWebhookLosesNothing(t *testing.T) {
	w := newWatched(t)
	w.poll(0, 0, 0)
	w.osv.Put(flaws("NEW-", 25)...)
	w.accepts = 1
	w.expect(w.poll(2, 25, 10), "some alerts could not be sent to the webhook, and will be tried again: it answered 403")
	w.accepts = 1000
	w.poll(0, 0, 15)
	w.poll(0, 0, 0)
}

func TestTwoWatchesAnnounceOnce(t *testing.T) {
	w := newWatched(t, flaw("OSV-1", "HIGH"))
	for _, program := range []string{"notify-send", "osascript"} {
		w.write("bin/"+program, "#!/bin/sh\necho \"$@\" >> \"${0%/*}/shown\"\n")
	}
	var watches sync.WaitGroup
	for range 4 {
		watches.Go(func() { w.run(0, "watch", "--once") })
	}
	watches.Wait()
	if shown, _ := os.ReadFile(filepath.Join(w.dir, "bin", "shown")); len(w.posts) != 1 || strings.Count(string(shown), "OSV-1") != 1 {
		t.Errorf("posted %q, and showed %q", w.posts, shown)
	}
}

type writerFunc func(line string)

func (f writerFunc) Write(p []byte) (int, error) {
	f(string(p))
	return len(p), nil
}

func TestWatchOutlivesBrokenSettings(t *testing.T) {
	w := newWatched(t, flaw("OSV-1", "HIGH"))
	w.write("state/config.json", "{")
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	var log string
	status := Run(ctx, []string{"watch", "--interval", "1s"}, w.process(writerFunc(func(line string) {
		w.write("state/config.json", "{}")
		if log += line; strings.Contains(line, "open in") {
			stop()
		}
	})))
	if status != 0 || !strings.Contains(log, "config.json: line 1") || !strings.Contains(log, "OSV-1") {
		t.Errorf("exit status %d:\n%s", status, log)
	}
}
