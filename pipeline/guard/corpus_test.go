package guard

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/reporters"
)

func TestCorpus(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.must("sh", "-c", `mkdir -p "$0" && echo data >"$0/table"`, s.path("var/lib/postgresql"))
	rows, err := os.ReadFile("testdata/corpus.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(rows) {
		var row struct {
			Command, Expect, Labelled string
			Lost                      []string
		}
		if err := json.Unmarshal(line, &row); err != nil {
			t.Fatal(err)
		}
		row.Command = strings.ReplaceAll(row.Command, "/var/lib", s.path("var/lib")) // The real one differs between machines.
		preview := s.preview(Request{Line: row.Command})
		if preview.Held() != (row.Expect == "hold") || row.Labelled == "run" && !slices.Equal(preview.Lost, row.Lost) {
			t.Errorf("%s\nwant %s %q, got %q\n%s", row.Command, row.Expect, row.Lost, preview.Lost, reporters.Summary(preview))
		}
		if lines := strings.Split(reporters.Summary(preview), "\n"); preview.Held() && (len(lines) > 9 || !strings.HasPrefix(lines[len(lines)-1], "Nothing ran. Safer: ")) {
			t.Errorf("%s: the reason must be short, and end with what to do:\n%s", row.Command, reporters.Summary(preview))
		}
	}
}

func TestCommandsThatAreNeverRun(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	for _, expect := range []string{"hold", "pass"} {
		for _, command := range shell.SplitLines(filesOf(t, "judged.txtar")[expect]) {
			if preview := s.preview(Request{Line: command}); preview.Held() != (expect == "hold") {
				t.Errorf("%s\nwant %s, got: %s", command, expect, reporters.Summary(preview))
			}
		}
	}
}

func newShop(t testing.TB) sandbox {
	s := newSandbox(t)
	script, _ := filepath.Abs("testdata/shop.sh")
	s.must("bash", script, s.root)
	return s
}

func filesOf(t *testing.T, name string) map[string]string {
	archive, err := txtar.ParseFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return files
}

func TestPredictionsAgainstRealRuns(t *testing.T) {
	files := filesOf(t, "states.txtar")
	for name, commands := range files {
		if strings.HasSuffix(name, ".sh") {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			needs(t, "make", "node", "npm", "python3", "perl")
			s := newSandbox(t)
			s.build(files["common.sh"] + files[name+".sh"])
			before := s.snapshot()
			s.must("cp", "-a", s.root, s.root+".pristine")
			for _, command := range shell.SplitLines(commands) {
				program, _, _ := strings.Cut(command, " ")
				if _, recorded, ok := strings.Cut(command, " # loses:"); ok {
					if lost := s.preview(Request{Line: command}).Lost; !slices.Equal(lost, strings.Fields(recorded)) {
						t.Errorf("%s: predicted %q", command, lost)
					}
					if _, err := exec.LookPath(program); err != nil {
						continue
					}
				}
				s.check(command, before)
				s.reset()
			}
		})
	}
}

var seeds = flag.Int("seeds", 40, "how many random repositories the guard's predictions are checked in")

func TestRandomStates(t *testing.T) {
	common := filesOf(t, "states.txtar")["common.sh"]
	for seed := range *seeds {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			t.Parallel()
			random := chooser{rand.New(rand.NewPCG(uint64(seed), 5))}
			s, state := newSandbox(t), random.state()
			s.build(common + state)
			s.check(random.command()+random.pick(" && ", "; ")+random.command(), s.snapshot())
			if t.Failed() {
				t.Log(state)
			}
		})
	}
}

type chooser struct{ *rand.Rand }

func (c chooser) pick(options ...string) string { return options[c.IntN(len(options))] }
func (c chooser) folder() string                { return c.pick("p", "q", "p/r", "'s t'") }
func (c chooser) file() string {
	return c.pick("", c.folder()+"/", c.folder()+"/") + c.pick("a", "b.md", "c.md", ".env", "d.sqlite")
}

func (c chooser) state() string {
	script := []string{"begin"}
	for range 8 {
		script = append(script, "put "+c.file())
	}
	script = append(script, "commit one; publish")
	for range 12 {
		file := c.file()
		script = append(script, fmt.Sprintf("mkdir -p \"$(dirname %s)\"; rm -f %[1]s; ", file)+strings.ReplaceAll(c.pick(
			"edit F", "edit F", "edit F; chmod 750 F", "edit F; git add -f F", "ln -s nowhere F", ": >F", "true",
		), "F", file))
	}
	return strings.Join(append(script, c.pick("", "", "git commit -qam two || true", "git stash -q")), "\n")
}

func (c chooser) command() string {
	return strings.NewReplacer("FILE", c.file(), "OTHER", c.file(), "DIR", c.folder()).Replace(c.pick(
		"rm -f FILE", "rm -rf DIR", "rm -f DIR/*", "rm -f *.md", "mv FILE OTHER", "cp FILE OTHER", "cp -r DIR copy", "mv DIR moved",
		"find . -name '*.md' -delete", "find DIR -type f | xargs -d '\\n' rm -f", "truncate -s 0 FILE",
		"git reset --hard", "git reset --hard origin/main", "git checkout .", "git checkout HEAD -- DIR", "git restore DIR", "git rm -rf DIR",
		"git clean -f", "git clean -fd", "git clean -fdx", "git clean -fdX", "git clean -fx DIR",
		"git stash", "git stash -u", "git stash drop", "git add -A", "git add DIR", "git commit -am work",
	))
}
