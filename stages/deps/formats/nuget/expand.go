package nuget

import (
	"path"
	"strings"

	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// expand gives each value that a text in a file can have. What has no value stays as it is written.
// The repository's folder is "/" in the paths that it gives.
func (e *evaluation) expand(file, text string) []string {
	before, expression, after, found := cutExpression(text)
	if !found || len(text) > maxValue {
		return []string{text}
	}
	values := e.valuesOf(file, expression)
	if len(values) == 0 {
		return []string{text}
	}
	var expanded []string
	for _, tail := range e.expand(file, after) {
		for _, value := range values {
			expanded = append(expanded, before+value+tail)
		}
	}
	return expanded[:min(len(expanded), maxValues)]
}

// cutExpression splits a text around its first $(EXPRESSION).
func cutExpression(text string) (before, expression, after string, found bool) {
	before, rest, _ := strings.Cut(text, "$(")
	depth := 1
	for i, r := range rest {
		switch r {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			return before, rest[:i], rest[i+1:], true
		}
	}
	return text, "", "", false
}

func (e *evaluation) valuesOf(file, expression string) []string {
	if _, call, isCall := strings.Cut(expression, "]::"); isCall {
		return e.call(file, call)
	}
	switch name := strings.ToLower(expression); name {
	case "msbuildthisfiledirectory":
		return []string{folderOf(file) + "/"}
	case "msbuildthisfile":
		return []string{path.Base(file)}
	case "msbuildprojectdirectory":
		return []string{folderOf(e.source.Path)}
	default:
		return e.properties[name].values
	}
}

func folderOf(file string) string { return path.Dir("/" + file) }

// call knows the functions with which projects find the files that they import.
// See https://learn.microsoft.com/visualstudio/msbuild/property-functions.
func (e *evaluation) call(file, call string) []string {
	name, list, _ := strings.Cut(strings.TrimSuffix(call, ")"), "(")
	var arguments []string
	for argument := range strings.SplitSeq(e.expand(file, list)[0], ",") {
		arguments = append(arguments, strings.Trim(argument, " '\"`"))
	}
	if strings.Contains(strings.Join(arguments, ""), "$(") {
		return nil
	}
	arguments = append(arguments, "")
	switch strings.ToLower(name) {
	case "getdirectorynameoffileabove":
		if found := e.fileAbove(file, arguments[0], arguments[1]); found != "" {
			return []string{folderOf(found)}
		}
	case "getpathoffileabove":
		if found := e.fileAbove(file, arguments[1], arguments[0]); found != "" {
			return []string{"/" + found}
		}
	case "combine", "getfullpath", "normalizepath":
		return []string{path.Join(arguments...)}
	case "normalizedirectory", "ensuretrailingslash":
		return []string{path.Join(arguments...) + "/"}
	}
	return nil
}

// fileAbove looks in a folder and above it. It is empty when there is no such file.
func (e *evaluation) fileAbove(from, folder, name string) string {
	for above := range manifest.FoldersAbove(path.Join(inRepository(from, folder), "any")) {
		if _, err := e.source.Read(path.Join(above, name)); err == nil {
			return path.Join(above, name)
		}
	}
	return ""
}

// inRepository turns a path that a file gives into one from the repository's folder.
func inRepository(from, target string) string {
	target = strings.ReplaceAll(target, `\`, "/")
	if strings.HasPrefix(target, "/") {
		return path.Clean(strings.TrimLeft(target, "/"))
	}
	return manifest.Beside(from, target)
}
