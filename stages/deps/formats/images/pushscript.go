package images

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// AddScriptPushes reads the commands of docker, podman, buildah and kaniko in a CI script that runs in a folder.
func AddScriptPushes(facts *dep.Facts, script *tree.Node, dir string, onMerge bool, expand func(string) string) {
	if !manifest.Mentions(script.Text(), builders()...) {
		return
	}
	text := manifest.ReplaceBetween(script.Text(), "${{", "}}", func(expression string) string { return expand("${{" + expression + "}}") })
	for _, words := range scriptCommands(text) {
		command := strings.Join(words, " ")
		if !manifest.Mentions(command, builders()...) || words[0] == "echo" {
			continue
		}
		for i, word := range words {
			words[i] = expand(word)
		}
		isIndirect := slices.Contains(words, "bake") || slices.Contains(words, "compose")
		switch {
		case isIndirect && manifest.Mentions(command, "push"):
			facts.PushesOnMerge = facts.PushesOnMerge || onMerge
		case slices.Contains(words, "push"):
			AddPush(facts, script.Line, strings.TrimPrefix(lastOperand(words), "docker://"), Build{OnMerge: onMerge})
		case manifest.Mentions(command, " build ", " bud ", "kaniko"):
			addBuilt(facts, script.Line, dir, words, onMerge)
		}
	}
}

// scriptCommands gives the words of each simple command, as they are written.
// A script that is not Bash as a whole, such as one for PowerShell, is read a line at a time.
func scriptCommands(script string) [][]string {
	if commands, ok := parseCommands(script); ok {
		return commands
	}
	var all [][]string
	for line := range strings.Lines(strings.ReplaceAll(script, "\\\n", " ")) {
		if manifest.Mentions(line, builders()...) {
			commands, _ := parseCommands(line)
			all = append(all, commands...)
		}
	}
	return all
}

// maxScript bounds the parser's recursion, because a stack overflow ends the process.
const maxScript = 32 << 10

func parseCommands(script string) (commands [][]string, ok bool) {
	if len(script) > maxScript {
		return nil, false
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return nil, false
	}
	written := func(word *syntax.Word) string { return script[word.Pos().Offset():word.End().Offset()] }
	for node := range syntax.Preorder(file) {
		if call, isCall := node.(*syntax.CallExpr); isCall && len(call.Args) > 0 {
			commands = append(commands, lists.Map(call.Args, written))
		}
	}
	return commands, true
}

func builders() []string { return []string{"docker ", "podman ", "buildah ", "kaniko"} }

func addBuilt(facts *dep.Facts, line int, dir string, words []string, onMerge bool) {
	from := Build{OnMerge: onMerge, Context: path.Join(dir, cmp.Or(optionValue(words, "--context"), lastOperand(words), "."))}
	from.Target = optionValue(words, "--target")
	if dockerfile := optionValue(words, "-f", "--file", "--dockerfile"); dockerfile != "" {
		from.Dockerfile = path.Join(dir, dockerfile)
	}
	for _, image := range optionValues(words, "-t", "--tag", "--destination") {
		AddPush(facts, line, image, from)
	}
}

// lastOperand is the last word after the verb that is neither an option nor an option's value.
func lastOperand(words []string) string {
	switches := []string{"--push", "--pull", "--load", "--no-cache", "--rm", "--force-rm", "--layers", "--squash", "-q", "--quiet", "-a", "--all-tags"}
	for i := len(words) - 1; i > 0 && !slices.Contains([]string{"build", "bud", "push"}, words[i]); i-- {
		before := words[i-1]
		isValue := strings.HasPrefix(before, "-") && !strings.Contains(before, "=") && !slices.Contains(switches, before)
		if !isValue && !strings.HasPrefix(words[i], "-") {
			return words[i]
		}
	}
	return ""
}

func optionValues(words []string, options ...string) (values []string) {
	for i, word := range words {
		if option, value, joined := strings.Cut(word, "="); joined && slices.Contains(options, option) {
			values = append(values, value)
		} else if slices.Contains(options, word) && i+1 < len(words) {
			values = append(values, words[i+1])
		}
	}
	return values
}

func optionValue(words []string, options ...string) string {
	return cmp.Or(optionValues(words, options...)...)
}
