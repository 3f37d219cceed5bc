package git

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/blastradius/blastradius/internal/glob"
)

// Ignores is the ignore rules in force in one folder, outermost first.
// It follows https://git-scm.com/docs/gitignore, and needs neither git nor a repository.
type Ignores []ignoreRule

type ignoreRule struct {
	// folder is that of the file which holds the rule: empty, or ending in "/".
	folder, pattern string
	// byName says that the pattern is for a path's last element, at any depth.
	byName, negated, foldersOnly bool
}

// With adds the rules of an ignore file that lies in folder, which is empty or ends in "/".
func (rules Ignores) With(folder, content string) Ignores {
	rules = slices.Clip(rules)
	for line := range strings.Lines(content) {
		line = trimUnescaped(strings.TrimSuffix(line, "\n"))
		if line != "" && line[0] != '#' {
			rules = append(rules, parseIgnoreRule(folder, line))
		}
	}
	return rules
}

func trimUnescaped(line string) string {
	trimmed := strings.TrimRight(line, " ")
	if strings.HasSuffix(trimmed, `\`) && trimmed != line {
		return trimmed + " "
	}
	return trimmed
}

func parseIgnoreRule(folder, line string) ignoreRule {
	rule := ignoreRule{folder: folder, foldersOnly: strings.HasSuffix(line, "/")}
	line, rule.negated = strings.CutPrefix(line, "!")
	// Git has no {a,b}, and its "dir/**" leaves dir itself alone.
	line = glob.Rooted(strings.ReplaceAll(line, "{", `\{`))
	if strings.HasSuffix(line, "/**") {
		line += "/*"
	}
	name, anywhere := strings.CutPrefix(line, "**/")
	rule.byName = anywhere && !strings.Contains(name, "/")
	if rule.byName {
		line = name
	}
	rule.pattern = line
	return rule
}

// Match reports whether a path, whose folders are not ignored, is itself ignored. The last rule that fits decides.
func (rules Ignores) Match(path string, isFolder bool) bool {
	name := path[strings.LastIndexByte(path, '/')+1:]
	for _, rule := range slices.Backward(rules) {
		subject := name
		if !rule.byName {
			subject = path[len(rule.folder):]
		}
		if (isFolder || !rule.foldersOnly) && doublestar.MatchUnvalidated(rule.pattern, subject) {
			return !rule.negated
		}
	}
	return false
}
