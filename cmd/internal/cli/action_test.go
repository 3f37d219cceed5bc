package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
)

// runAction runs the scripts of action.yml as a runner would, but with the binary already built, and returns its files by name.
func runAction(u *user, status int, inputs map[string]string) map[string]string {
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				ID, Run string
				Env     map[string]string
			}
		}
	}
	content, err := os.ReadFile("../../../action.yml")
	u.must(err)
	u.must(yaml.Unmarshal(content, &action))
	step, temp := action.Runs.Steps[len(action.Runs.Steps)-1], u.TempDir()
	program, err := exec.LookPath("blastradius")
	u.must(err)
	u.must(os.MkdirAll(filepath.Join(temp, "blastradius", "bin"), 0o700))
	u.must(os.Symlink(program, filepath.Join(temp, "blastradius", "bin", "blastradius")))

	cmd := exec.Command("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
	cmd.Env = slices.Concat(u.command().Env, []string{"RUNNER_TEMP=" + temp, "GITHUB_OUTPUT=" + temp + "/output", "GITHUB_STEP_SUMMARY=" + temp + "/summary"})
	for variable, expression := range step.Env {
		name := strings.TrimSuffix(strings.TrimPrefix(expression, "${{ inputs."), " }}")
		value, given := inputs[name]
		if !strings.HasPrefix(expression, "${{ inputs.") {
			value = inputs[variable] // It comes from the event.
		} else if !given {
			value = action.Inputs[name].Default
		}
		cmd.Env = append(cmd.Env, fmt.Sprint(variable, "=", value))
	}
	if log, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != status {
		u.Errorf("exit status %d, want %d\n%s", cmd.ProcessState.ExitCode(), status, log)
	}
	files := map[string]string{}
	for _, name := range []string{"output", "summary", "blastradius/sarif/check.sarif", "blastradius/sarif/impact.sarif"} {
		content, _ := os.ReadFile(filepath.Join(temp, name)) // Without a base there is no impact.
		files[filepath.Base(name)] = string(content)
	}
	return files
}

func TestTheGitHubAction(t *testing.T) {
	t.Parallel()
	module := checkout(t, "acme/network", map[string]string{"main.tf": "variable \"cidr\" {}\n"})
	app := checkout(t, "acme/app", map[string]string{"main.tf": "module \"n\" {\n  source = \"git::https://git.example/acme/network.git\"\n  cidr = 1\n}\n"})
	nightly, job := newUser(t), newUser(t)
	index := filepath.Join(t.TempDir(), "a $(name) with spaces.db")
	nightly.run(0, "index", app.Dir)
	nightly.run(0, "team", "push", index)
	module.Commit(map[string]string{"main.tf": "\n", "Dockerfile": "FROM redis\n"})

	files := runAction(job, 1, map[string]string{"path": module.Dir, "base": "HEAD~", "index": index})
	job.says(files["summary"], "## blastradius check", "unpinned", "## blastradius impact", "variable cidr is removed", "```mermaid")
	job.says(files["output"], "sarif=/", "comment=/")
	for _, name := range []string{"check.sarif", "impact.sarif"} {
		if !json.Valid([]byte(files[name])) {
			t.Errorf("%s is %q", name, files[name])
		}
	}
	runAction(job, 0, map[string]string{"path": module.Dir, "base": "HEAD~", "index": index, "fail-on": "none"})
	runAction(job, 2, map[string]string{"path": module.Dir, "base": "HEAD~", "index": index + ".absent"})
	job.says(runAction(job, 0, map[string]string{"path": module.Dir, "base": ""})["summary"], "## blastradius check", "!impact")
}

func TestTheActionBlamesAPullRequestOnlyForItsOwnChange(t *testing.T) {
	t.Parallel()
	repo := checkout(t, "acme/app", redis("7.0.0"))
	git := func(args ...string) string { return strings.TrimSpace(repo.Run(args...)) }
	eventBase := git("rev-parse", "HEAD")
	git("checkout", "-qb", "topic")
	repo.Commit(map[string]string{"README": "words\n"})
	eventHead := git("rev-parse", "HEAD")
	git("checkout", "-q", "-")
	repo.Commit(map[string]string{"gained/Dockerfile": "FROM postgres\n"})
	git("merge", "-q", "--no-edit", "topic")

	job := newUser(t)
	event := map[string]string{"path": repo.Dir, "base": eventBase, "fail-on": "low", "EVENT_BASE": eventBase, "EVENT_HEAD": eventHead, "FROM_FORK": "true"}
	job.says(runAction(job, 0, event)["summary"], "!postgres", "Skipped: a pull request from a fork")
}
