package jsondoc

import "bytes"

// blankExtensions overwrites comments and trailing commas with spaces. Unlike hujson.Standardize, it also works on
// broken or deeply nested input, so the parser can name the real error and keep its limits.
func blankExtensions(data []byte) {
	// comma is the offset of a comma that only white space and comments have followed, or -1.
	comma := -1
	for i := 0; i < len(data); i++ {
		size := commentSize(data[i:])
		if size < 0 {
			return
		}
		if size > 0 {
			copy(data[i:], bytes.Repeat([]byte{' '}, size))
			i += size - 1
			continue
		}
		switch data[i] {
		case ' ', '\t', '\r', '\n':
			continue
		case ',':
			comma = i
			continue
		case '"':
			i = endOfString(data, i)
		case '}', ']':
			if comma >= 0 {
				data[comma] = ' '
			}
		}
		comma = -1
	}
}

// commentSize is the length of the comment that data starts with, 0 for none, and -1 for a block that is never closed.
func commentSize(data []byte) int {
	if rest, ok := bytes.CutPrefix(data, []byte("//")); ok {
		line, _, _ := bytes.Cut(rest, []byte("\n"))
		return len("//") + len(line)
	}
	if rest, ok := bytes.CutPrefix(data, []byte("/*")); ok {
		inner, _, closed := bytes.Cut(rest, []byte("*/"))
		if closed {
			return len("/**/") + len(inner)
		}
		return -1
	}
	return 0
}

// endOfString gives the offset of the quote that closes the string at start.
func endOfString(data []byte, start int) int {
	i := start + 1
	for i < len(data) && data[i] != '"' {
		if data[i] == '\\' {
			i++
		}
		i++
	}
	return i
}
