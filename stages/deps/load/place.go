package load

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/blastradius/blastradius/internal/dep"
)

// maxSearchedLine keeps a minified lockfile from being searched once for each of its packages.
const maxSearchedLine = 16 << 10

// fillPlaces gives each reference its file, and each span its columns, so that parsers need only lines.
func fillPlaces(file *dep.File, content string) {
	if len(file.References) == 0 && file.Lock == nil {
		return
	}
	lines := strings.Split(content, "\n")
	for i := range file.References {
		ref := &file.References[i]
		ref.File = file.Path
		ref.Span = narrow(lines, ref.Span.Line, cmp.Or(ref.Alias, ref.Name), ref.Spec)
	}
	slices.SortStableFunc(file.References, func(a, b dep.Reference) int { return cmp.Compare(a.Span.Line, b.Span.Line) })
	if file.Lock != nil {
		for i := range file.Lock.Packages {
			locked := &file.Lock.Packages[i]
			locked.Span = narrow(lines, locked.Span.Line, locked.Name, locked.Version)
		}
	}
}

// narrow spans a name and the version after it, or as much of the two as the line shows, else the line's text.
func narrow(lines []string, number int, name, version string) dep.Span {
	if number < 1 || number > len(lines) || len(lines[number-1]) > maxSearchedLine {
		return dep.Span{Line: number}
	}
	line := lines[number-1]
	start, end := len(line)-len(strings.TrimLeft(line, " \t")), len(strings.TrimRight(line, " \t"))
	nameStart, from := indexWord(line, name), 0
	if nameStart >= 0 {
		from = nameStart + len(name)
		start, end = nameStart, from
	}
	if at := strings.Index(line[from:], version); version != "" && at >= 0 {
		if end = from + at + len(version); nameStart < 0 {
			start = at
		}
	}
	return dep.Span{Line: number, Column: column(line[:start]), EndColumn: column(line[:max(start, end)])}
}

// indexWord finds a name where it is not part of a longer one, as "ms" is of "items".
func indexWord(line, name string) int {
	for from := 0; name != ""; {
		at := strings.Index(line[from:], name)
		if at < 0 {
			break
		}
		at += from
		if !isNameByte(line, at-1) && !isNameByte(line, at+len(name)) {
			return at
		}
		from = at + 1
	}
	return -1
}

func isNameByte(line string, i int) bool {
	if i < 0 || i >= len(line) {
		return false
	}
	c := line[i]
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '-' || c == '_'
}

func column(before string) int {
	units := 1
	for _, r := range before {
		units += utf16.RuneLen(r)
	}
	return units
}
