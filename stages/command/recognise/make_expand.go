package recognise

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

func (m *makefile) value(name string) string {
	if value, ok := m.variables[name]; ok {
		return value
	}
	return m.Getenv(name)
}

// expand replaces references. As in make, a variable that nothing sets is empty.
func (m *makefile) expand(source string) string {
	const longest = 1 << 20
	var out strings.Builder
	for {
		before, rest, ok := strings.Cut(source, "$")
		out.WriteString(before)
		if !ok || rest == "" {
			return out.String()
		}
		m.budget--
		if m.budget < 0 || out.Len() > longest {
			return unknown
		}
		end := closing(rest, 0)
		switch {
		case rest[0] == '$':
			out.WriteByte('$')
		case end > 0:
			out.WriteString(m.reference(rest[1:end]))
		default:
			out.WriteString(m.reference(rest[:1]))
		}
		source = rest[max(end, 0)+1:]
	}
}

func (m *makefile) reference(inner string) string {
	if name, args, ok := strings.Cut(inner, " "); ok && !strings.ContainsAny(name, "$:") {
		return m.function(name, args)
	}
	name, substitution, _ := strings.Cut(m.expand(inner), ":")
	value := m.value(name)
	m.variables[name] = unknown // It may refer to itself.
	expanded := m.expand(value)
	m.variables[name] = value
	if from, to, ok := strings.Cut(substitution, "="); ok && strings.Contains(from, "%") {
		return substituteWords(from, to, expanded)
	} else if ok {
		return substituteWords("%"+from, "%"+to, expanded)
	}
	return expanded
}

func (m *makefile) function(name, args string) string {
	parts := append(splitOutside(args, ','), "", "")
	arg := func(i int) string { return m.expand(parts[i]) }
	switch name {
	case "shell":
		out, _ := m.Capture(func(sub *shell.Shell) shell.Status { return sub.FromFile().Script(m.expand(args)) })
		return strings.Join(strings.Fields(out.Rest()), " ")
	case "wildcard":
		var names []string
		for pattern := range strings.FieldsSeq(arg(0)) {
			names = append(names, m.glob(pattern)...)
		}
		return strings.Join(slices.DeleteFunc(names, func(name string) bool { return world.Known(name) && m.Find(m.Path(name)) == nil }), " ")
	case "addprefix":
		return substituteWords("%", arg(0)+"%", arg(1))
	case "addsuffix":
		return substituteWords("%", "%"+arg(0), arg(1))
	case "patsubst":
		return substituteWords(arg(0), arg(1), arg(2))
	case "subst":
		return strings.ReplaceAll(arg(2), arg(0), arg(1))
	case "strip", "sort":
		return strings.TrimSpace(arg(0))
	case "if":
		if condition := strings.TrimSpace(arg(0)); condition == "" {
			return arg(2)
		} else if world.Known(condition) {
			return arg(1)
		}
	case "info", "warning", "error", "eval":
		return ""
	case "call":
		for i := range parts[1:] {
			m.variables[strconv.Itoa(i+1)] = arg(i + 1)
		}
		return m.reference(strings.TrimSpace(parts[0]))
	case "foreach":
		var results []string
		for word := range strings.FieldsSeq(arg(1)) {
			m.variables[strings.TrimSpace(parts[0])] = word
			results = append(results, arg(2))
		}
		return strings.Join(results, " ")
	default:
		return m.onWords(name, strings.Fields(arg(0)))
	}
	return unknown
}

// onWords is the functions that pick among words, or reshape each.
func (m *makefile) onWords(function string, words []string) string {
	reshape := map[string]func(string) string{
		"abspath": m.Path, "realpath": m.Path, "notdir": filepath.Base,
		"dir": func(word string) string { return filepath.Dir(word) + "/" },
	}[function]
	switch {
	case function == "firstword":
		words = words[:min(len(words), 1)]
	case function == "lastword":
		words = words[max(len(words)-1, 0):]
	case reshape == nil || !world.Known(words...):
		return unknown
	default:
		for i, word := range words {
			words[i] = reshape(word)
		}
	}
	return strings.Join(words, " ")
}

func substituteWords(from, to, list string) string {
	prefix, suffix, _ := strings.Cut(from, "%")
	words := strings.Fields(list)
	for i, word := range words {
		if rest, ok := strings.CutPrefix(word, prefix); ok && strings.HasSuffix(rest, suffix) {
			words[i] = strings.Replace(to, "%", strings.TrimSuffix(rest, suffix), 1)
		}
	}
	return strings.Join(words, " ")
}
