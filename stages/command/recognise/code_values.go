package recognise

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
)

// mask takes the strings and comments out of code.
func mask(source string, slashes bool) (masked string, values []string) {
	comment := map[bool]string{true: "//", false: "#"}[slashes]
	var out []byte
	for i := 0; i < len(source); i++ {
		switch quote := source[i : i+1]; {
		case strings.HasPrefix(source[i:], comment):
			i += strings.IndexByte(source[i:]+"\n", '\n') - 1
		case strings.Contains("'\"`", quote):
			if strings.HasPrefix(source[i:], strings.Repeat(quote, 3)) && !slashes {
				quote = source[i : i+3]
			}
			start := i + len(quote)
			for i = start; i < len(source) && !strings.HasPrefix(source[i:], quote); i++ {
				if source[i] == '\\' {
					i++
				}
			}
			value, formatted := source[start:min(i, len(source))], quote == "`"
			if n := len(out); n > 0 && strings.IndexByte("frb", out[n-1]) >= 0 && (n == 1 || !isNameByte(out[n-2])) {
				out, formatted = out[:n-1], out[n-1] == 'f'
			}
			if formatted {
				value = regexp.MustCompile(`\$?\{[^}]*\}`).ReplaceAllString(value, unknown)
			}
			out, values, i = fmt.Appendf(out, "§%d", len(values)), append(values, value), i+len(quote)-1
		default:
			out = append(out, source[i])
		}
	}
	return string(out), values
}

// values lists the strings that an expression may be. It is never empty, but for a pattern that matches nothing.
func (s snippet) values(expression string, at int) []string {
	if found := s.evaluate(expression, at, 0); len(found) > 0 {
		return found
	}
	return []string{""}
}

func (s snippet) evaluate(expression string, at, depth int) []string {
	const deepest = 8
	expression = strings.TrimSpace(expression)
	if n, err := strconv.Atoi(strings.TrimPrefix(expression, "§")); err == nil && strings.HasPrefix(expression, "§") && n >= 0 && n < len(s.strings) {
		return s.strings[n : n+1]
	}
	if depth > deepest || expression == "" || s.Stopped() {
		return []string{unknown}
	}
	inner := func(part string) []string { return s.evaluate(part, at, depth+1) }
	for _, operator := range []string{"/", "+"} {
		if parts := splitOutside(expression, operator[0]); len(parts) > 1 {
			return joined(parts, strings.Trim(operator, "+"), inner)
		}
	}
	if closing(expression, 0) == len(expression)-1 {
		var all []string
		for _, part := range splitOutside(strings.TrimRight(expression[1:len(expression)-1], ", \n"), ',') {
			all = append(all, inner(part)...)
		}
		return all
	}
	for open := range len(expression) {
		if expression[open] == '(' && closing(expression, open) == len(expression)-1 {
			receiver, name := calleeBefore(expression[:open])
			return s.result(receiver, name, splitOutside(expression[open+1:len(expression)-1], ','), inner)
		}
	}
	return s.variable(expression, at, depth)
}

func joined(parts []string, separator string, evaluate func(string) []string) []string {
	const most = 10000
	all := evaluate(parts[0])
	for _, part := range parts[1:] {
		var longer []string
		for _, end := range evaluate(part) {
			for _, start := range all {
				longer = append(longer, start+separator+end)
			}
		}
		if all = longer; len(all) > most {
			return []string{unknown}
		}
	}
	return all
}

func (s snippet) result(receiver, name string, args []string, evaluate func(string) []string) (results []string) {
	switch name {
	case "Path", "join", "resolve", "str", "abspath", "list", "sorted":
		if strings.TrimSpace(args[0]) == "" {
			return evaluate(receiver)
		}
		return joined(args, "/", evaluate)
	case "home", "homedir":
		return []string{cmp.Or(s.Home, unknown)}
	case "expanduser":
		return []string{strings.Replace(append(evaluate(cmp.Or(args[0], receiver)), unknown)[0], "~", cmp.Or(s.Home, unknown), 1)}
	case "glob", "iglob", "globSync", "rglob":
		parts := args[:1]
		if !shell.OneOf(cmp.Or(receiver, "glob"), "glob fs Dir") {
			parts = []string{receiver, args[0]}
		}
		for _, pattern := range joined(parts, map[bool]string{true: "/**/", false: "/"}[name == "rglob"], evaluate) {
			results = append(results, s.glob(filepath.Clean(pattern))...)
		}
		return results
	}
	return []string{unknown}
}

// variable reads the last assignment before a place, or the loop that gives the name its values.
func (s snippet) variable(name string, at, depth int) []string {
	if strings.IndexFunc(name, func(r rune) bool { return r > 0x7f || !isNameByte(byte(r)) }) >= 0 {
		return []string{unknown}
	}
	name = regexp.QuoteMeta(name)
	sources := regexp.MustCompile(`(?:^|[^\w.])` + name + `\s*=([^=>;\n][^;\n]*)|\bfor\W+(?:(?:const|let|var) )?` + name + ` (?:in|of) ([^\n:;]*)`)
	expression := ""
	for _, match := range sources.FindAllStringSubmatchIndex(s.masked, -1) {
		start, end := max(match[2], match[4]), max(match[3], match[5])
		if match[0] < at || expression == "" && match[4] >= 0 { // A comprehension names its variable afterwards.
			expression = s.masked[start:end]
		}
	}
	for i := 0; i < len(expression); i++ {
		if strings.IndexByte(")]},", expression[i]) >= 0 {
			expression = expression[:i]
		}
		i = max(i, closing(expression, i))
	}
	return s.evaluate(expression, at, depth+1)
}
