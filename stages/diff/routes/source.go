package routes

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const quoted = "[\"'`]([^\"'`\n]+)[\"'`]"

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	scriptBlock = lazyRegexp(`(?s)<script\b(?:"[^"]*"|'[^']*'|[^>])*>(.*?)</script>`)
	// looseImport finds more than there is, in text that no parser here reads.
	looseImport = lazyRegexp(`\b(?:from|import|require)\s*\(?\s*` + quoted)
	styleImport = lazyRegexp(`(?:@(?:import|use|forward|config|plugin|reference)\s+(?:\(\w+\)\s*)?|\bfrom\s+)["']([^"'\n]+)|url\(\s*["']?([^"')\s#]+)`)
	linkedFile  = lazyRegexp(`(?m)\b(?:src|href)=["']([^"'{}:\n]+\.\w+)["']|^layout:\s*["']?([^"'\s]+)`)
	anyString   = lazyRegexp(quoted)
	placeholder = lazyRegexp(`\$\{[^}]*\}`)
)

// scriptOf is the part of a file that esbuild reads.
func scriptOf(file, content string) string {
	if isScript(file) {
		return content
	}
	var script strings.Builder
	if extension := path.Ext(file); extension == ".svelte" || extension == ".vue" {
		for _, block := range scriptBlock().FindAllStringSubmatch(content, -1) {
			script.WriteString(block[1] + "\n;")
		}
	}
	return script.String()
}

// mentions lists what may be a file although no import statement names it: globs, workers, styles and linked assets.
// Unlike an import, one that leads nowhere is no gap.
func mentions(file, content string) (specifiers []string) {
	switch {
	case isStyle(file):
		return captures(styleImport(), content)
	case isComponent(file):
		specifiers = captures(linkedFile(), content)
		if _, styles, ok := strings.Cut(content, "<style"); ok {
			specifiers = append(specifiers, captures(styleImport(), styles)...)
		}
	case strings.Contains(path.Base(file), ".config.") || strings.Contains(file, "postcssrc"):
		specifiers = namedInConfig(content)
	}
	for _, call := range []string{"import.meta.glob", "Astro.glob", "import(", "new URL(", "require.context("} {
		for _, after := range strings.Split(content, call)[1:] {
			arguments, _, _ := strings.Cut(after[:min(len(after), 400)], ")")
			for _, specifier := range captures(anyString(), arguments) {
				specifiers = append(specifiers, asGlob(call, specifier, strings.Contains(arguments, "+"))...)
			}
		}
	}
	return specifiers
}

// asGlob widens an import whose name is made at run time to all that it could be.
func asGlob(call, specifier string, joined bool) []string {
	switch {
	case !strings.Contains(specifier, "/") && call != "new URL(" || strings.HasPrefix(specifier, "${"):
		return nil
	case call == "new URL(" && specifier[0] != '.':
		return []string{"./" + specifier}
	case call == "require.context(":
		return []string{specifier + "/**"}
	case joined:
		specifier += "${}"
	}
	if !strings.Contains(specifier, "${") {
		return []string{specifier}
	}
	return []string{placeholder().ReplaceAllString(specifier, "*"), placeholder().ReplaceAllString(specifier, "*/**/*")}
}

// namedInConfig lists the plugins and files that a config names in strings. Its globs only say where to look for class names.
func namedInConfig(content string) (names []string) {
	for _, name := range captures(anyString(), content) {
		if !strings.ContainsAny(name, "* ") && name[0] != '/' {
			names = append(names, name)
			// A locale or a worker is named apart from its folder.
			if !strings.Contains(name, "/") && (isScript(name) || path.Ext(name) == ".json") && !slices.Contains([]string{"package", "tsconfig", "index"}, stem(name)) {
				names = append(names, "./**/"+name)
			}
		}
	}
	return names
}

func captures(pattern *regexp.Regexp, content string) (texts []string) {
	for _, match := range pattern.FindAllStringSubmatch(content, -1) {
		texts = append(texts, strings.Join(match[1:], ""))
	}
	return texts
}
