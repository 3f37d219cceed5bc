package yamldoc

import (
	"slices"
	"strings"
)

// Masked stands where MaskTemplate took an action out of a line that also holds text.
const Masked = "__template__"

// MaskTemplate takes the {{ }} actions out of a Go template, so that the YAML around them parses
// and keeps its lines. A line of actions alone becomes empty. Every branch of a condition stays.
func MaskTemplate(text string) string {
	var masked strings.Builder
	for line := range strings.Lines(replaceActions(text)) {
		if rest := strings.ReplaceAll(line, Masked, ""); strings.TrimSpace(rest) == "" {
			line = strings.TrimLeft(rest, " \t")
		}
		masked.WriteString(line)
	}
	return masked.String()
}

// WithoutActions masks a document in which a {{ }} action stands where YAML would take it for a map: at the start
// of a line, an item or a value. Actions in quotes are valid YAML as they are, and so is the text of a block scalar.
func (d Document) WithoutActions() Document {
	isBare := func(e Entry) bool { return strings.HasPrefix(e.Value, "{{") }
	if strings.Contains(d.Text, "{{") && slices.ContainsFunc(d.Outline(), isBare) {
		d.Text = MaskTemplate(d.Text)
	}
	return d
}

func replaceActions(text string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "{{")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		end := actionEnd(rest)
		if prints(rest[:end]) || strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:]) != "" {
			out.WriteString(Masked)
		}
		out.WriteString(strings.Repeat("\n", strings.Count(rest[:end], "\n")))
		text = rest[end:]
	}
}

// prints is false for an action that only steers the template.
func prints(action string) bool {
	action = strings.TrimLeft(action, "- \t\n")
	word := action[:max(0, strings.IndexAny(action, " \t\n}"))]
	switch word {
	case "if", "else", "end", "range", "with", "define":
		return false
	default:
		return !strings.HasPrefix(action, "/*")
	}
}

// actionEnd is the offset past the "}}" that closes an action, skipping those in strings and comments.
func actionEnd(action string) int {
	for i := 0; i < len(action); i++ {
		switch rest := action[i:]; {
		case strings.HasPrefix(rest, "}}"):
			return i + 2
		case strings.HasPrefix(rest, "/*"):
			comment, _, _ := strings.Cut(rest, "*/")
			i += len(comment)
		case rest[0] == '"' || rest[0] == '`':
			i += stringEnd(rest)
		}
	}
	return len(action)
}

// stringEnd is the offset of the quote that closes the string at the start of text.
func stringEnd(text string) int {
	i := 1
	for ; i < len(text) && text[i] != text[0]; i++ {
		if text[i] == '\\' && text[0] == '"' {
			i++
		}
	}
	return i
}
