package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/syntax"

	"github.com/blastradius/blastradius/internal/report"
)

const top = "../../.."

// eachPage runs a test on each page of the manual.
func eachPage(t *testing.T, test func(t *testing.T, path, page string)) {
	t.Parallel()
	pages, _ := filepath.Glob(top + "/docs/*.md")
	for _, path := range append(pages, top+"/README.md", top+"/CONTRIBUTING.md") {
		t.Run(filepath.Base(path), func(t *testing.T) { test(t, path, readFile(t, path)) })
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func blocks(page, language string) (found []string) {
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```").FindAllStringSubmatch(page, -1) {
		found = append(found, match[1])
	}
	return found
}

// checkUsage wants every call of the program in a script to name a command, its flags and as many arguments as it takes.
func checkUsage(t *testing.T, script string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		t.Errorf("%v in:\n%s", err, script)
		return
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		call, ok := node.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 || call.Args[0].Lit() != "blastradius" {
			return true
		}
		var args []string
		for _, word := range call.Args[1:] {
			args = append(args, script[word.Pos().Offset():word.End().Offset()])
		}
		root := rootCommand(Process{})
		root.InitDefaultCompletionCmd()
		cmd, rest, err := root.Find(args)
		if cmd.InitDefaultHelpFlag(); err == nil {
			err = cmd.ParseFlags(rest)
		}
		if err == nil {
			err = cmd.ValidateArgs(cmd.Flags().Args())
		}
		if err != nil {
			t.Errorf("%v: %v", args, err)
		}
		return true
	})
}

func TestEveryCommandHasAnExampleThatParses(t *testing.T) {
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s has no example", cmd.CommandPath())
		}
		checkUsage(t, cmd.Example)
		for _, member := range cmd.Commands() {
			if !member.Hidden {
				visit(member)
			}
		}
	}
	visit(rootCommand(Process{}))
}

func TestDocumentedCommandsParse(t *testing.T) {
	inYAML := regexp.MustCompile(`(?m)^\s*- (?:run: )?(blastradius .*)`)
	eachPage(t, func(t *testing.T, _, page string) {
		for _, script := range blocks(page, "sh") {
			checkUsage(t, script)
		}
		for _, match := range inYAML.FindAllStringSubmatch(page, -1) {
			checkUsage(t, match[1])
		}
	})
}

// A console block is run where `demo DIR` leaves the samples.
func TestDocumentedOutputIsReal(t *testing.T) {
	eachPage(t, func(t *testing.T, _, page string) {
		sessions := blocks(page, "console")
		if len(sessions) == 0 {
			return
		}
		u := newUser(t, "LATER=0", "BLASTRADIUS_HOME=home")
		u.run(0, "demo", u.home)
		for _, step := range strings.Split("\n"+strings.Join(sessions, ""), "\n$ ")[1:] {
			line, want, _ := strings.Cut(step, "\n")
			cmd := u.command()
			cmd.Path, cmd.Args = "/bin/sh", []string{"sh", "-c", line}
			if got, _ := cmd.CombinedOutput(); strings.TrimSpace(string(got)) != strings.TrimSpace(want) {
				t.Errorf("$ %s\n%s\nThe page has:\n%s", line, got, want)
			}
		}
	})
}

func TestDocumentedSettingsLoad(t *testing.T) {
	eachPage(t, func(t *testing.T, _, page string) {
		u := newUser(t)
		for _, settings := range blocks(page, "json") {
			u.configure(settings)
			u.run(0, "config")
		}
		for _, settings := range blocks(page, "yaml") {
			if strings.HasPrefix(settings, "ignore:") || strings.HasPrefix(settings, "publishes:") {
				u.says(u.run(0, "list", checkout(t, "acme/a", map[string]string{".blastradius.yaml": settings}).Dir), "!Not examined")
			}
		}
	})
}

func TestDocumentedWorkflowsPassActionlint(t *testing.T) {
	if _, err := exec.LookPath("actionlint"); err != nil {
		t.Skip(err)
	}
	eachPage(t, func(t *testing.T, _, page string) {
		for _, workflow := range slices.DeleteFunc(blocks(page, "yaml"), func(block string) bool { return !strings.Contains(block, "runs-on:") }) {
			cmd := exec.Command("actionlint", "-")
			cmd.Stdin = strings.NewReader(workflow)
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		}
	})
}

func TestLinksLeadSomewhere(t *testing.T) {
	link, punctuation := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`), regexp.MustCompile(`[^\w\n# -]`)
	eachPage(t, func(t *testing.T, path, page string) {
		for _, match := range link.FindAllStringSubmatch(page, -1) {
			target := page
			if match[1] != "" {
				target = readFile(t, filepath.Join(filepath.Dir(path), match[1]))
			}
			anchors := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(target), ""), " ", "-")
			if match[2] != "" && !strings.Contains(anchors, "#-"+match[2]+"\n") {
				t.Errorf("%s has no such heading", match[0])
			}
		}
	})
}

func TestEveryRuleIsDocumented(t *testing.T) {
	page := readFile(t, top+"/docs/rules.md")
	for _, rule := range report.Rules() {
		if !strings.Contains(page, "\n## "+string(rule.ID)+"\n") {
			t.Errorf("docs/rules.md has no section for %s", rule.ID)
		}
	}
}
