package fix_test

import (
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/blastradius/blastradius/internal/git/gittest"
	"github.com/blastradius/blastradius/internal/remote/osv/osvtest"
	"github.com/blastradius/blastradius/internal/remote/packages"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/pipeline/fix"
	"github.com/blastradius/blastradius/pipeline/session"
	"github.com/blastradius/blastradius/reporters"
)

// project is a repository, an advisory store, and a user with a home folder of their own.
type project struct {
	gittest.Repository
	t     *testing.T
	fixer fix.Fixer
	// home is the user's folder. Programs maps a name to the one to run, and variables are the user's settings.
	home      string
	programs  map[string]string
	variables []string
	// fired is the file that any of the repository's code makes when it runs.
	fired string
}

func newProject(t *testing.T, ecosystem string, records ...string) *project {
	t.Parallel()
	p := &project{Repository: gittest.New(t), t: t, home: t.TempDir(), programs: map[string]string{}, fired: filepath.Join(t.TempDir(), "fired")}
	state := t.TempDir()
	env, err := session.New(func(name string) string { return map[string]string{"BLASTRADIUS_HOME": state}[name] }, time.Now(), slog.New(slog.DiscardHandler))
	must(t, err)
	db, err := store.Open(t.Context(), env.Home.Index())
	must(t, err)
	t.Cleanup(func() { db.Close() })
	env, err = env.WithIndex(t.Context(), db)
	must(t, err)
	_, err = env.Advisories().Import(t.Context(), fstest.MapFS{ecosystem + "/all.zip": {Data: osvtest.Archive(records...)}}, "")
	must(t, err)
	p.fixer = fix.Fixer{Checker: env.Checker(), Run: p.run, Message: reporters.CommitMessage}
	return p
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// flaw is a record without a score, for the versions below a fix.
func flaw(ecosystem, name, fixed string) string {
	return osvtest.Record("FLAW-"+name[strings.LastIndexAny(name, "/:")+1:], time.Now(), ecosystem, fixed, name)
}

// flawBetween is a record with a severity, for the versions from one up to a fix.
func flawBetween(id, severity, ecosystem, name, from, fixed string) string {
	record := strings.Replace(osvtest.Record(id, time.Now(), ecosystem, fixed, name), `"introduced": "0"`, fmt.Sprintf(`"introduced": %q`, from), 1)
	return strings.Replace(record, "{", fmt.Sprintf(`{"database_specific": {"severity": %q}, `, severity), 1)
}

func (p *project) run(ctx context.Context, dir string, variables []string, program string, args ...string) ([]byte, error) {
	if chosen, ok := p.programs[program]; ok {
		program = chosen
	}
	own := []string{"HOME=" + p.home, "XDG_CACHE_HOME=" + p.home + "/.cache", "XDG_CONFIG_HOME=" + p.home + "/.config", "XDG_DATA_HOME=" + p.home + "/.data"}
	return packages.Run(ctx, dir, slices.Concat(own, p.variables, variables), program, args...)
}

// tool runs a command line in the repository, as its user would.
func (p *project) tool(line string) {
	p.t.Helper()
	words := strings.Fields(line)
	_, err := p.run(p.t.Context(), p.Dir, nil, words[0], words[1:]...)
	must(p.t, err)
}

// plant writes files in which FIRE stands for the file that shows that they ran. All may be run.
func (p *project) plant(files map[string]string) {
	for name, content := range files {
		p.Write(map[string]string{name: strings.NewReplacer("FIRE", p.fired, "HERE", p.Dir).Replace(content)})
		must(p.t, os.Chmod(filepath.Join(p.Dir, name), 0o755))
	}
}

func (p *project) remove(names ...string) {
	for _, name := range names {
		must(p.t, os.RemoveAll(filepath.Join(p.Dir, name)))
	}
}

func (p *project) read(name string) string {
	p.t.Helper()
	content, err := os.ReadFile(filepath.Join(p.Dir, name))
	must(p.t, err)
	return string(content)
}

func (p *project) files() map[string]string {
	files := map[string]string{}
	must(p.t, fs.WalkDir(os.DirFS(p.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !strings.HasPrefix(name, ".git/") {
			files[name] = p.read(name)
		}
		return err
	}))
	return files
}

// fix fails the test if any of the repository's code has run.
func (p *project) fix(request fix.Request) report.Fix {
	p.t.Helper()
	request.Paths = []string{p.Dir}
	result, err := p.fixer.Fix(p.t.Context(), request)
	must(p.t, err)
	if _, err := os.Stat(p.fired); err == nil {
		p.t.Fatal("the repository's code ran")
	}
	return result
}

// expectFiring shows that a trap is a real one, by a command line that sets it off.
func (p *project) expectFiring(line string) {
	p.t.Helper()
	words := strings.Fields(line)
	_, err := p.run(p.t.Context(), p.Dir, nil, words[0], words[1:]...)
	if _, missing := os.Stat(p.fired); missing != nil {
		p.t.Errorf("`%s` set off no trap, and gave: %v", line, err)
	}
	must(p.t, os.RemoveAll(p.fired))
}

// expect writes the fix, and compares its steps and the files that it changed. It gives the reasons for what is left, by package.
func (p *project) expect(request fix.Request, changed string, steps ...string) map[string]string {
	p.t.Helper()
	before := p.files()
	request.Write = true
	result := p.fix(request)
	var got, differing []string
	for _, step := range result.Repositories[0].Steps {
		got = append(got, step.Name+" "+step.From+" "+step.To)
	}
	for name, content := range p.files() {
		if before[name] != content {
			differing = append(differing, name)
		}
	}
	left := map[string]string{}
	for _, r := range result.Repositories[0].Remaining {
		left[r.Finding.Artifact().Name] = r.Because + " | " + r.Parent + " | " + r.Command
	}
	slices.Sort(got)
	slices.Sort(differing)
	if diff := cmp.Diff(steps, got); diff != "" || strings.Join(differing, " ") != changed {
		p.t.Fatalf("steps (-want +got):\n%s\nchanged: %v, want %s\nleft: %v\ngaps: %v", diff, differing, changed, left, result.Gaps)
	}
	return left
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}
