package recognise

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
)

// makefile is as much of one as can be had without running it.
type makefile struct {
	call
	variables map[string]string
	// fixed holds the variables of the command line, which outrank the file's.
	fixed map[string]bool
	rules map[string]*rule
	first string
	// budget counts down expansions and includes, either of which may never end.
	budget int
}

type rule struct {
	needs, recipe []string
	done          bool
}

func (c call) make() shell.Status {
	o := c.options("-C -f -I -o -W --directory --file --makefile")
	if o.Has("-n -q -t --dry-run --just-print --version --help") {
		return c.Unsure()
	}
	for _, dir := range o.Values("-C --directory") {
		c = c.in(dir)
	}
	m := &makefile{
		call: c, fixed: map[string]bool{}, rules: map[string]*rule{}, budget: 100000,
		variables: map[string]string{"RM": "rm -f", "MAKE": "make", "CURDIR": c.Dir, "SHELL": "sh"},
	}
	var goals []string
	for _, word := range o.Operands {
		if name, value, ok := strings.Cut(word, "="); ok {
			m.variables[name], m.fixed[name] = value, true
		} else if _, err := strconv.Atoi(word); err != nil {
			goals = append(goals, word)
		}
	}
	if !slices.ContainsFunc(strings.Fields(cmp.Or(o.Value("-f --file --makefile"), "GNUmakefile makefile Makefile")), m.include) {
		c.Gap("its makefile cannot be read")
	}
	if goals == nil {
		goals = []string{cmp.Or(m.expand(m.variables[".DEFAULT_GOAL"]), m.first)}
	}
	for _, goal := range goals {
		m.build(goal)
	}
	return c.Unfollowed()
}

func (m *makefile) build(target string) {
	rule := m.rules[target]
	if rule == nil || rule.done {
		return
	}
	rule.done = true
	for _, need := range rule.needs {
		m.build(need)
	}
	sub := m.FromFile()
	if phony := m.rules[".PHONY"]; phony == nil || !slices.Contains(phony.needs, target) {
		sub.Builds = filepath.Clean(m.Path(target))
		if m.Find(sub.Builds) != nil && len(rule.needs) == 0 {
			return
		}
	}
	m.variables["@"], m.variables["^"], m.variables["<"] = target, strings.Join(rule.needs, " "), append(slices.Clone(rule.needs), "")[0]
	lines := shell.SplitLines(m.expand(strings.Join(rule.recipe, "\n")))
	for i, line := range lines {
		lines[i] = strings.TrimLeft(line, "@-+ \t")
	}
	if m.rules[".ONESHELL"] != nil {
		lines = []string{strings.Join(lines, "\n")}
	}
	for _, line := range lines {
		sub.Script(line)
	}
}
