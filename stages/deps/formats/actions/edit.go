package actions

import (
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/text"
)

// Pin gives the edits that hold an action to a commit, with its version in the line's comment. Saved is the file.
func Pin(saved string, ref dep.Reference, commit, tag string) []dep.Edit {
	find := func(in, piece string) int { return strings.Index(in, text.EncodeLike(saved, piece)) }
	size := func(piece string) int { return len(text.EncodeLike(saved, piece)) }
	start := int(ref.Span.Spec.End)
	rest := saved[start:]
	for _, lineEnd := range []string{"\n", "\r"} {
		if end := find(rest, lineEnd); end >= 0 {
			rest = rest[:end]
		}
	}
	edit := func(from, length int, replacement string) dep.Edit {
		return dep.Edit{File: ref.File, At: dep.ByteRange{Start: int32(start + from), End: int32(start + from + length)}, Text: replacement}
	}
	comment := edit(len(rest), 0, " # "+tag)
	if mark := find(rest, " #"); mark >= 0 {
		comment = edit(mark+size(" #"), 0, " "+tag)
		if hint := find(rest[mark:], ref.Hint); ref.Hint != "" && hint >= 0 {
			comment = edit(mark+hint, size(ref.Hint), tag)
		}
	}
	return []dep.Edit{{File: ref.File, At: ref.Span.Spec, Text: commit}, comment}
}
