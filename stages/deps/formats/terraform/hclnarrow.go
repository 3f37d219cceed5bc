package terraform

import (
	"strings"
	"unicode"
)

// narrowHCL empties the lines of the blocks and attributes that are not wanted, because finding their ends
// costs far less than parsing them. What looks broken stays, for the library to name.
// wanted is given an item's name and the whole item. Of a module or provider only the source and version keep their values.
func narrowHCL(text string, wanted func(name, item string) bool) string {
	return narrowItems(text, wanted, func(string, string) string { return "" })
}

// narrowItems leaves a stub of one line in place of each unwanted item.
func narrowItems(text string, wanted func(name, item string) bool, stub func(name, item string) string) string {
	var out strings.Builder
	for text != "" {
		end, ok := hclItemEnd(text)
		item := text[:end]
		switch name := hclItemName(item); {
		case !ok || name == "" && !isHCLComment(item):
			out.WriteString(item)
		case name == "" || !wanted(name, item):
			out.WriteString(stub(name, item) + strings.Repeat("\n", strings.Count(item, "\n")))
		case name == "module" || name == "provider":
			out.WriteString(withAddressAlone(item, name == "module"))
		default:
			out.WriteString(item)
		}
		text = text[end:]
	}
	return out.String()
}

func withAddressAlone(block string, keepNames bool) string {
	header, rest, _ := strings.Cut(block, "\n")
	body, isClosed := strings.CutSuffix(strings.TrimRight(rest, " \n"), "\n}")
	if !isClosed || !strings.HasSuffix(header, "{") || strings.ContainsAny(header, "=#/") {
		return block
	}
	isAddress := func(name, _ string) bool { return name == "source" || name == "version" }
	seen := map[string]bool{"": true}
	return header + "\n" + narrowItems(body+"\n", isAddress, func(name, item string) string {
		if !keepNames || seen[name] {
			return ""
		}
		seen[name] = true
		return name + "=" + shapeStub(item)
	}) + rest[len(body)+1:]
}

func hclItemName(item string) string {
	item = strings.TrimLeft(item, " \t")
	isOther := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }
	return item[:max(0, strings.IndexFunc(item, isOther))]
}

func isHCLComment(item string) bool {
	item = strings.TrimSpace(item)
	return strings.HasPrefix(item, "#") || strings.HasPrefix(item, "//") ||
		strings.HasPrefix(item, "/*") && strings.Index(item, "*/") == len(item)-2
}

// hclItemEnd is the offset past the first line end that is outside brackets, strings, comments and heredocs.
// It is not ok when one of those is left open or closed wrongly.
func hclItemEnd(text string) (end int, ok bool) { return hclScan(text, false) }

// hclScan is hclItemEnd, but with firstOnly it ends where the first bracket or string is closed.
func hclScan(text string, firstOnly bool) (end int, ok bool) {
	var closers []byte
	for i := 0; i < len(text); i++ {
		c, last := text[i], len(closers)-1
		switch {
		case last >= 0 && c == closers[last]:
			closers = closers[:last]
			if firstOnly && last == 0 {
				return i + 1, true
			}
		case last >= 0 && closers[last] == '"':
			skip, interpolates := hclStringStep(text[i:])
			i += skip
			if interpolates {
				closers = append(closers, '}')
			}
		case c == '\n' && last < 0:
			return i + 1, true
		case c == '"':
			closers = append(closers, c)
		case c == '{' || c == '[' || c == '(':
			closers = append(closers, "}])"[strings.IndexByte("{[(", c)])
		case c == '}' || c == ']' || c == ')':
			return len(text), false
		case c == '#' || c == '/' || c == '<':
			length := hclOpaqueLength(text[i:])
			if length < 0 {
				return len(text), false
			}
			i += max(0, length-1)
		}
	}
	return len(text), len(closers) == 0
}

// hclStringStep says how many more bytes belong to an escape or an opening "${" at the start of the text.
func hclStringStep(text string) (skip int, interpolates bool) {
	switch {
	case text[0] == '\\':
		return 1, false
	case text[0] != '$' && text[0] != '%':
		return 0, false
	case strings.HasPrefix(text, "$${") || strings.HasPrefix(text, "%%{"):
		return 2, false
	case strings.HasPrefix(text[1:], "{"):
		return 1, true
	default:
		return 0, false
	}
}

// hclOpaqueLength measures the comment or heredoc that starts the text, up to its last line end: 0 for none, -1 for an endless one.
func hclOpaqueLength(text string) int {
	switch {
	case text[0] == '#' || strings.HasPrefix(text, "//"):
		line, _, _ := strings.Cut(text, "\n")
		return len(line)
	case strings.HasPrefix(text, "/*"):
		if comment, _, isClosed := strings.Cut(text[2:], "*/"); isClosed {
			return len(comment) + len("/**/")
		}
		return -1
	case strings.HasPrefix(text, "<<"):
		return heredocLength(text)
	default:
		return 0
	}
}

func heredocLength(text string) int {
	opener, body, _ := strings.Cut(text, "\n")
	marker, length := strings.TrimPrefix(opener[len("<<"):], "-"), len(opener)+1
	for line := range strings.Lines(body) {
		if strings.TrimSpace(line) == marker {
			return length + len(strings.TrimSuffix(line, "\n"))
		}
		length += len(line)
	}
	return -1
}
