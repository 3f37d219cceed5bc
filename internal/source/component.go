package source

import (
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/text"
)

var scriptBlock = text.LazyRegexp(`(?s)<!--.*?-->|<script\b(?:"[^"]*"|'[^']*'|[^>])*>(.*?)</script>`)

// ScriptOf gives the JavaScript or TypeScript in a file: all of a script, the script blocks of a Vue or Svelte component,
// or the front matter of an Astro one. Each line keeps its number.
func ScriptOf(file, content string) string {
	switch extension := path.Ext(file); {
	case IsScript(file):
		return content
	case extension == ".svelte" || extension == ".vue":
		return scriptBlocks(content)
	case extension == ".astro":
		before, rest, _ := strings.Cut(content, "---")
		if strings.TrimSpace(before) != "" {
			return ""
		}
		matter, _, _ := strings.Cut(rest, "\n---")
		return before + matter
	default:
		return ""
	}
}

func scriptBlocks(content string) string {
	var script strings.Builder
	end := 0
	for _, at := range scriptBlock().FindAllStringSubmatchIndex(content, -1) {
		if from, to := at[2], at[3]; from >= 0 {
			script.WriteString(strings.Repeat("\n", strings.Count(content[end:from], "\n")))
			script.WriteString(content[from:to] + ";")
			end = to
		}
	}
	return script.String()
}
