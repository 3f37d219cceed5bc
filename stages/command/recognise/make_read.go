package recognise

import (
	"cmp"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
	"github.com/blastradius/blastradius/internal/text"
)

func (m *makefile) include(name string) bool {
	content, ok := m.Read(m.Path(name))
	m.budget -= 1000
	if !ok || m.budget < 0 {
		return false
	}
	m.variables["MAKEFILE_LIST"] += " " + name
	var open []*rule
	var conditions []shell.Status
	lines := shell.SplitLines(strings.ReplaceAll(text.Normal(content), "\\\n", " "))
	for ; len(lines) > 0; lines = lines[1:] {
		line, _, _ := strings.Cut(strings.TrimSpace(lines[0]), "#")
		word, rest, _ := strings.Cut(line, " ")
		switch isRecipe := strings.HasPrefix(lines[0], "\t") && open != nil; {
		case !isRecipe && shell.OneOf(word, "ifeq ifneq ifdef ifndef else endif"):
			conditions = m.branch(conditions, word, strings.TrimSpace(rest))
		case slices.Contains(conditions, failure):
		case isRecipe:
			for _, rule := range open {
				rule.recipe = append(rule.recipe, lines[0][1:])
			}
		case word == "define":
			end := max(slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "endef" }), 1)
			m.variables[strings.Trim(rest, " =")], lines = strings.Join(lines[1:min(end, len(lines))], "\n"), lines[min(end, len(lines)-1):]
		case shell.OneOf(word, "include -include sinclude"):
			for name := range strings.FieldsSeq(m.expand(rest)) {
				m.include(name)
			}
		case line != "":
			open = m.define(line)
		}
	}
	return true
}

// branch keeps the stack of conditions. An unknown one takes both ways.
func (m *makefile) branch(conditions []shell.Status, word, rest string) []shell.Status {
	last := len(conditions) - 1
	switch {
	case word == "endif" || word == "else" && last < 0:
		return conditions[:max(last, 0)]
	case word == "else" && (rest == "" || conditions[last] == success):
		return append(conditions[:last], shell.Not(conditions[last]))
	case word == "else":
		return append(conditions[:last], maybe)
	}
	left, right, _ := strings.Cut(strings.TrimSuffix(strings.TrimPrefix(m.expand(rest), "("), ")"), ",")
	status := shell.StatusOf(strings.TrimSpace(left) == strings.TrimSpace(right))
	if strings.HasSuffix(word, "def") {
		status = shell.StatusOf(m.value(rest) != "")
	}
	if !world.Known(left, right) {
		status = maybe
	} else if strings.HasPrefix(word, "ifn") {
		status = shell.Not(status)
	}
	return append(conditions, status)
}

// define reads an assignment or a rule, and gives the rules that the next recipe lines belong to.
func (m *makefile) define(line string) (open []*rule) {
	if name, value, ok := strings.Cut(line, "="); ok && !strings.Contains(strings.TrimRight(name, ":"), ":") {
		m.assign(name, strings.TrimSpace(value))
		return nil
	}
	head, inline, _ := strings.Cut(line, ";")
	targets, needs, ok := strings.Cut(m.expand(head), ":")
	if !ok || strings.Contains(needs, "=") {
		return nil
	}
	for target := range strings.FieldsSeq(targets) {
		if m.rules[target] == nil {
			m.rules[target] = &rule{}
		}
		if m.first == "" && target[0] != '.' && !strings.Contains(target, "%") {
			m.first = target
		}
		rule := m.rules[target]
		rule.needs, rule.recipe = append(rule.needs, strings.Fields(strings.TrimPrefix(needs, ":"))...), append(rule.recipe, inline)
		open = append(open, rule)
	}
	return open
}

func (m *makefile) assign(left, value string) {
	words := strings.Fields(strings.TrimRight(left, ":+?! "))
	if len(words) == 0 || m.fixed[words[len(words)-1]] || m.has("-e --environment-overrides") && m.Getenv(words[len(words)-1]) != "" {
		return
	}
	switch name := words[len(words)-1]; left[len(left)-1] {
	case ':':
		m.variables[name] = strings.ReplaceAll(m.expand(value), "$", "$$")
	case '+':
		m.variables[name] += " " + value
	case '?':
		m.variables[name] = cmp.Or(m.value(name), value)
	case '!':
		m.variables[name] = unknown
	default:
		m.variables[name] = value
	}
}
