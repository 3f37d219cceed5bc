package recognise

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/blastradius/blastradius/internal/shell"
	"github.com/blastradius/blastradius/internal/shell/world"
)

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
	if keyword, value, ok := strings.Cut(expression, "="); ok && shell.OneOf(keyword, "path file src dst args mode") {
		expression = value
	}
	if path := s.builtinPath(expression); path != "" {
		return []string{path}
	}
	if n, err := strconv.Atoi(strings.TrimPrefix(expression, "§")); err == nil && strings.HasPrefix(expression, "§") && n >= 0 && n < len(s.strings) {
		return s.strings[n : n+1]
	}
	if depth > deepest || expression == "" || s.Stopped() {
		return []string{unknown}
	}
	if _, index, ok := strings.Cut(expression, ".argv["); ok {
		if n, err := strconv.Atoi(strings.TrimSuffix(index, "]")); err == nil && n > 0 && n <= len(s.args) {
			return s.args[n-1 : n]
		}
	}
	inner := func(part string) []string { return s.evaluate(part, at, depth+1) }
	for _, operator := range []string{"/", "+"} {
		if parts := splitOutside(expression, operator[0]); len(parts) > 1 {
			return joined(parts, strings.Trim(operator, "+"), inner)
		}
	}
	if path, levels := cutParents(expression); levels > 0 {
		return parents(inner(path), levels)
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

// builtinPath is the path that a language's name for the program, its folder or the working folder stands for; empty for any other.
func (s snippet) builtinPath(expression string) string {
	switch {
	case shell.OneOf(expression, "__file__ __filename import.meta.url import.meta.filename __FILE__"):
		return s.file
	case shell.OneOf(expression, "__dirname import.meta.dirname import.meta.dir __dir__ __DIR__"):
		return filepath.Dir(s.file)
	case shell.OneOf(expression, "process.cwd() os.getcwd() Path.cwd() pathlib.Path.cwd()"):
		return "."
	}
	return ""
}

// cutParents reads pathlib's PATH.parent and PATH.parents[N].
func cutParents(expression string) (path string, levels int) {
	if path, ok := strings.CutSuffix(expression, ".parent"); ok {
		return path, 1
	}
	if i := strings.LastIndex(expression, ".parents["); i >= 0 {
		if n, err := strconv.Atoi(strings.TrimSuffix(expression[i+len(".parents["):], "]")); err == nil && n < 100 {
			return expression[:i], n + 1
		}
	}
	return "", 0
}

func parents(paths []string, levels int) (folders []string) {
	for _, path := range paths {
		for i := 0; i < levels && world.Known(path); i++ {
			path = filepath.Dir(path)
		}
		folders = append(folders, path)
	}
	return folders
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
		all = longer
		if len(all) > most {
			return []string{unknown}
		}
	}
	return all
}

func (s snippet) result(receiver, name string, args []string, evaluate func(string) []string) (results []string) {
	switch name {
	case "Path", "join", "resolve", "str", "abspath", "realpath", "absolute", "fileURLToPath", "text", "toString", "list", "sorted":
		if strings.TrimSpace(args[0]) == "" {
			return evaluate(receiver)
		}
		return joined(args, "/", evaluate)
	case "dirname":
		return parents(evaluate(args[0]), 1)
	case "read", "read_text", "readFileSync":
		path := receiver
		if name == "readFileSync" {
			path = args[0]
		} else if opened, ok := strings.CutPrefix(receiver, "open("); ok {
			path = splitOutside(strings.TrimSuffix(opened, ")"), ',')[0]
		}
		content, _ := s.Read(s.Path(append(evaluate(path), unknown)[0]))
		return []string{content}
	case "iterdir":
		for _, folder := range evaluate(receiver) {
			results = slices.Concat(results, s.glob(folder+"/*"), s.glob(folder+"/.*"))
		}
		return results
	case "home", "homedir":
		return []string{cmp.Or(s.Home, unknown)}
	case "expanduser":
		return []string{strings.Replace(append(evaluate(cmp.Or(args[0], receiver)), unknown)[0], "~", cmp.Or(s.Home, unknown), 1)}
	case "glob", "iglob", "globSync", "rglob":
		parts := args[:1]
		if !shell.OneOf(cmp.Or(receiver, "glob"), "glob fs Dir") {
			parts = []string{receiver, args[0]}
		}
		separator := "/"
		if name == "rglob" {
			separator = "/**/"
		}
		for _, pattern := range joined(parts, separator, evaluate) {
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
	if each := regexp.MustCompile(`(\[[^\[\]]*\])\.(?:forEach|map)\(\(?` + name + `\b`).FindStringSubmatch(s.masked[:at]); each != nil && expression == "" {
		expression = each[1]
	}
	for i := 0; i < len(expression); i++ {
		if strings.IndexByte(")]},", expression[i]) >= 0 {
			expression = expression[:i]
		}
		i = max(i, closing(expression, i))
	}
	return s.evaluate(expression, at, depth+1)
}
