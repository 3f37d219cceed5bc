package cli

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/blastradius/blastradius/fixtures"
)

// propertyRounds is how many seeds each property is tried with.
const propertyRounds = 16

// project is a small application with one flawed package.
type project struct {
	kind, flawed string
	// manifest asks for the package, and decider fixes its version. They may be one file.
	manifest, decider string
	files             map[string]string
}

func projects() []project {
	return []project{
		{"npm_package", "minimist", "package.json", "package-lock.json", map[string]string{
			"package.json": `{"dependencies": {"minimist": ">=0.0.8"}}`,
			"package-lock.json": `{"lockfileVersion": 3, "packages": {"": {"dependencies": {"minimist": ">=0.0.8"}},
				"node_modules/minimist": {"version": "0.0.8"}}}`,
		}},
		{"npm_package", "minimist", "package.json", "yarn.lock", map[string]string{
			"package.json": `{"dependencies": {"minimist": ">=0.0.8"}}`,
			"yarn.lock":    "# yarn lockfile v1\n\n\"minimist@>=0.0.8\":\n  version \"0.0.8\"\n",
		}},
		{"python_package", "requests", "requirements.txt", "requirements.txt", map[string]string{"requirements.txt": "requests==2.25.0\n"}},
	}
}

// world is the sample advisories, and a repository that holds a project and an image.
type world struct {
	*frontEnds
	project
	random *rand.Rand
	// folder is the project's, within the repository.
	folder string
}

func newWorld(t *testing.T, seed int) *world {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	w := &world{frontEnds: &frontEnds{T: t, dir: t.TempDir()}, project: pick(random, projects()), random: random}
	w.folder = pick(random, []string{".", "service", "apps/vendor", "a b/c"})
	w.write("home/config.json", `{"osv": {"offline": true}}`)
	advisories, err := fixtures.Advisories()
	if err := errors.Join(err, os.CopyFS(w.path("advisories"), advisories)); err != nil {
		t.Fatal(err)
	}
	w.run(nil, io.Discard, "advisories", "import", w.path("advisories"))
	w.write("app/deploy/Dockerfile", "FROM example.com/base:1.0.0\n")
	for name, content := range w.files {
		w.write(path.Join("app", w.folder, name), content)
	}
	return w
}

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

func (w *world) path(name string) string { return filepath.Join(w.dir, filepath.FromSlash(name)) }

func (w *world) write(name, content string) {
	w.Helper()
	if err := os.MkdirAll(filepath.Dir(w.path(name)), 0o700); err != nil {
		w.Fatal(err)
	}
	if err := os.WriteFile(w.path(name), []byte(content), 0o600); err != nil {
		w.Fatal(err)
	}
}

func (w *world) output(stdin string, args ...string) string {
	var out strings.Builder
	w.run(strings.NewReader(stdin), &out, args...)
	return out.String()
}

// answers are what each front end says about the project, after its repository has been indexed.
func (w *world) answers() map[string]string {
	w.run(nil, io.Discard, "index", w.path("app"))
	event := fmt.Sprintf(`{"session_id": "%d", "cwd": %q, "hook_event_name": "PreToolUse", "tool_name": "Read", "tool_input": {"file_path": %q}}`,
		w.random.Int(), w.path("app"), w.path(path.Join("app", w.folder, w.manifest)))
	alerts, _ := w.call("alerts", "{}")
	return map[string]string{
		"check": w.output("", "check", w.path("app"), "--fail-on", "low", "--format", "compact"),
		"hook":  w.output(event, "hook"),
		"MCP":   alerts,
	}
}

// bystanders are files that may be added anywhere. Each has at some time looked like a reason to examine less.
func bystanders(flawed string) [][2]string {
	return [][2]string{
		{"package.json", fmt.Sprintf(`{"name": %q, "version": "0.0.8", "private": true}`, flawed)},
		{"pyproject.toml", fmt.Sprintf("[project]\nname = %q\nversion = \"2.25.0\"\nclassifiers = [\"Private :: Do Not Upload\"]\n", flawed)},
		{".npmrc", "registry=https://mirror.example/\n"},
		{"pyvenv.cfg", "home = /usr/bin\n"},
		{".git", "not a repository\n"},
		{"pom.xml", "<project/>\n"},
		{"npm-shrinkwrap.json", "{"},
		{"bun.lock", `{"lockfileVersion": 1, "workspaces": {"": {}}, "packages": {}}`},
		{"pnpm-workspace.yaml", "packages: ['**']\n"},
		{"constraints.txt", "six==1.16.0\n"},
		{"Dockerfile", "FROM ${UNSET}\n"},
	}
}

func TestAddingAFileOrARepositoryNeverTurnsAFailureIntoAPass(t *testing.T) {
	t.Parallel()
	for seed := range propertyRounds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			w := newWorld(t, seed)
			var added []string
			for range 4 {
				file := pick(w.random, bystanders(w.flawed))
				name := path.Join(pick(w.random, []string{"app", "app/tools", path.Join("app", w.folder), "other"}), file[0])
				if _, err := os.Stat(w.path(name)); err == nil {
					continue
				}
				w.write(name, file[1])
				added = append(added, name)
				w.run(nil, io.Discard, "index", w.path("other"))
				answers := w.answers()
				for frontEnd, answer := range answers {
					isNamed := strings.Contains(answer, "GHSA-") || strings.Contains(answer, "cannot be read")
					if !isNamed || strings.HasPrefix(answer, "pass") {
						t.Fatalf("with %q added to %s in %s, %s says:\n%s", added, w.decider, w.folder, frontEnd, answer)
					}
				}
			}
		})
	}
}

func TestADamagedFileIsAGapInEveryAnswerThatNeededItAndInNoOther(t *testing.T) {
	t.Parallel()
	damages := []func(content string) string{
		func(content string) string { return "<<<<<<< HEAD\n" + content + "\n=======\n>>>>>>> theirs\n" },
		func(content string) string { return "\x00\x01" + content },
		func(string) string { return "<html><body>502 Bad Gateway</body></html>\n" },
	}
	for seed := range propertyRounds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			w := newWorld(t, seed)
			unrelated := func() []string {
				tool, _ := w.call("blast_radius", `{"identifier": "example.com/base", "type": "docker_image"}`)
				return []string{tool, w.output("", "consumers", "example.com/base"), w.output("", "check", w.path("app/deploy"))}
			}
			w.answers()
			before := unrelated()
			w.write(path.Join("app", w.folder, w.decider), pick(w.random, damages)(w.files[w.decider]))

			answers := w.answers()
			answers["consumers"] = w.output("", "consumers", w.flawed, "--type", w.kind)
			answers["blast_radius"], _ = w.call("blast_radius", fmt.Sprintf(`{"identifier": %q}`, w.flawed))
			for frontEnd, answer := range answers {
				if !strings.Contains(answer, w.decider) || strings.HasPrefix(answer, "pass") {
					t.Errorf("%s does not name the damaged %s:\n%s", frontEnd, w.decider, answer)
				}
			}
			if after := unrelated(); !slices.Equal(after, before) {
				t.Errorf("answers about an image changed from\n%q\nto\n%q", before, after)
			}
		})
	}
}
