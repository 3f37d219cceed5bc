package terraform

import (
	"bytes"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// outputReads finds ROOT.LABEL.NAME and ROOT.LABEL[KEY].NAME, and names each LABEL.NAME. The step, if any, stands
// before NAME. It looks at the text, because parsing every expression would cost many times more.
func outputReads(source dep.Source, root, step string) []dep.Mention {
	root += "."
	if !strings.Contains(source.Text, root) {
		return nil
	}
	code, lines := evaluatedText(source), tree.Lines{Text: source.Text}
	var reads []placedRead
	for from := 0; ; {
		at := strings.Index(code[from:], root)
		if at < 0 {
			return uncaught(reads, attempts(code))
		}
		at += from
		from = at + len(root)
		label, before := manifest.LeadingName(code[from:]), code[max(at-1, 0):at]
		rest, ok := strings.CutPrefix(withoutIndex(code[from+len(label):]), step)
		if !ok || label == "" || before == "." || manifest.LeadingName(before) != "" {
			continue
		}
		name := dep.AnyOutput
		rest, ok = strings.CutPrefix(rest, ".")
		if ok && manifest.LeadingName(rest) != "" {
			name = manifest.LeadingName(rest)
		}
		reads = append(reads, placedRead{Mention: dep.Mention{Kind: dep.Output, Name: label + "." + name, Line: lines.At(at)}, at: at})
	}
}

// withoutIndex drops the [KEY], .0 or .* that picks among the instances of a module.
func withoutIndex(code string) string {
	if rest, ok := strings.CutPrefix(code, "."); ok && strings.IndexAny(rest[:min(len(rest), 1)], "*0123456789") == 0 {
		return strings.TrimLeft(rest, "*0123456789")
	}
	depth := 0
	for i := range min(len(code), manifest.MaxExpansion) {
		switch {
		case code[i] == '[':
			depth++
		case depth == 0:
			return code[i:]
		case code[i] == ']':
			depth--
		}
	}
	return ""
}

// evaluatedText has spaces in place of comments, literal text, and the addresses that depends_on, moved and removed hold.
func evaluatedText(source dep.Source) string {
	text := "\n" + source.Text // Items are known by the line end before them.
	code := bytes.Repeat([]byte{' '}, len(text))
	if strings.HasSuffix(source.Path, ".json") {
		copyEvaluated(code, strings.ReplaceAll(text, `\"`, ` "`), []byte{inTemplate})
	} else {
		copyEvaluated(code, text, nil)
	}
	return string(code[1:])
}

// inTemplate stands among the closing quotes and braces for literal text that nothing closes. UTF-8 has no such byte.
const inTemplate = 0xff

func copyEvaluated(code []byte, text string, closers []byte) {
	for i := 0; i < len(text); i++ {
		c, last := text[i], len(closers)-1
		switch {
		case last >= 0 && c == closers[last]:
			closers = closers[:last]
			if c == '}' {
				code[i] = c
			}
		case last >= 0 && closers[last] != '}':
			skip, interpolates := hclStringStep(text[i:])
			i += skip
			if interpolates {
				closers = append(closers, '}')
				code[i] = '{'
			}
		case c == '"':
			closers = append(closers, c)
		case c == '{':
			closers = append(closers, '}')
			code[i] = c
		case c == '\n':
			i += addressesLength(text[i+1:], last < 0)
		case c == '#' || c == '/' || c == '<' && (last < 0 || closers[0] != inTemplate):
			length := hclOpaqueLength(text[i:])
			if length < 0 {
				return
			}
			if c == '<' {
				copyEvaluated(code[i:], text[i:i+length], []byte{inTemplate})
			}
			i += max(0, length-1)
		default:
			code[i] = c
		}
	}
}

// addressesLength measures, up to its last line end, an item that names modules without reading them: 0 for any other.
func addressesLength(text string, isOutermost bool) int {
	if name := manifest.LeadingName(strings.TrimLeft(text, " \t")); name != "depends_on" && (!isOutermost || name != "moved" && name != "removed") {
		return 0
	}
	end, _ := hclItemEnd(text)
	return end - 1
}
