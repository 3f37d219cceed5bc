package routes

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/source"
	"github.com/blastradius/blastradius/internal/text"
)

const quoted = "[\"'`]([^\"'`\n]+)[\"'`]"

var (
	// looseImport finds more than there is, in text that no parser here reads.
	looseImport = text.LazyRegexp(`\b(?:from|import|require)\s*\(?\s*` + quoted)
	styleImport = text.LazyRegexp(`(?:@(?:import|use|forward|config|plugin|reference)\s+(?:\(\w+\)\s*)?|\bfrom\s+)["']([^"'\n]+)|url\(\s*["']?([^"')\s#]+)`)
	linkedFile  = text.LazyRegexp(`(?m)\b(?:src|href)=["']([^"'{}:\n]+\.\w+)["']|^layout:\s*["']?([^"'\s]+)`)
	anyString   = text.LazyRegexp(quoted)
	placeholder = text.LazyRegexp(`\$\{[^}]*\}`)
)

// mentions lists what may be a file although no import statement names it: globs, workers, styles and linked assets.
// Unlike an import, one that leads nowhere is no gap.
func mentions(file, content string) (specifiers []string) {
	switch {
	case source.IsStyle(file):
		return captures(styleImport(), content)
	case source.IsComponent(file):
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
			if !strings.Contains(name, "/") && (source.IsScript(name) || path.Ext(name) == ".json") && !slices.Contains([]string{"package", "tsconfig", "index"}, source.Stem(name)) {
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
