package routes

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/source"
)

// NoPages gives the gap for a diff that changes user interface files in a project whose pages are unknown.
func NoPages(changed []string) []report.Gap {
	for _, file := range changed {
		if isMarkup(file) && IsAppCode(file) {
			return []report.Gap{{At: report.Location{File: file}, Reason: "pages could not be mapped, because no supported router or route table was found: " +
				"map files to routes with `routes:` in .blastradius/config.yaml (`blastradius journey init` creates it)"}}
		}
	}
	return nil
}

func isMarkup(file string) bool {
	return slices.Contains(strings.Fields(".jsx .tsx .vue .svelte .astro .html .erb .haml .slim .twig .hbs .ejs .pug .njk .cshtml .razor .jsp .heex .gohtml .templ"), path.Ext(file))
}

// IsAppCode reports whether a file is source code that a page could depend on: not a test, a tool's config, a document or data.
func IsAppCode(file string) bool {
	if within("docs", file) || within("scripts", file) {
		return false
	}
	name := path.Base(file)
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		hidden := folder != "." && strings.HasPrefix(folder, ".")
		if hidden || slices.Contains(strings.Fields("test tests __tests__ __mocks__ spec e2e cypress testdata fixtures"), folder) {
			return false
		}
	}
	if strings.HasPrefix(name, ".") || strings.HasPrefix(name, "test_") || containsAny(name, ".config.", ".test.", ".spec.", ".stories.", ".d.ts", "_test.", "_spec.") {
		return false
	}
	isServerCode := slices.Contains(strings.Fields(".py .rb .php .go .java .kt .cs .rs .ex"), path.Ext(file))
	return isServerCode || isMarkup(file) || source.IsScript(file) || source.IsStyle(file)
}
