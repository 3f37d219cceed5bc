package dep

import (
	"cmp"
	"slices"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/text"
	"github.com/blastradius/blastradius/internal/version"
)

// Edit replaces some bytes of a file as it is saved.
type Edit struct {
	File string
	At   ByteRange
	Text string
}

// ApplyEdits makes the edits of one file, in that file's encoding. Of several edits of one place, the last stands.
func ApplyEdits(saved string, edits []Edit) string {
	edits = slices.Clone(edits)
	slices.Reverse(edits)
	edits = lists.DistinctBy(edits, func(edit Edit) ByteRange { return edit.At })
	slices.SortFunc(edits, func(a, b Edit) int { return cmp.Compare(b.At.Start, a.At.Start) })
	for _, edit := range edits {
		saved = saved[:edit.At.Start] + text.EncodeLike(saved, edit.Text) + saved[edit.At.End:]
	}
	return saved
}

// IsNewMajor reports whether a move between two versions may break the artifact's users, by its ecosystem's custom.
func (a Artifact) IsNewMajor(from, to string) bool {
	if a.Type == ecosystem.GoModule && ecosystem.IsGoRelease(a.Name) {
		// Go 1.22 is to Go 1.21 as 0.22 is to 0.21.
		return from == "" || to == "" || version.IsNewMajor("0"+from[1:], "0"+to[1:], true)
	}
	return version.IsNewMajor(from, to, ecosystem.Of(a.Type).MinorOfZeroBreaks)
}

// Exactly is the reference as it would be at one version.
func (r Reference) Exactly(version string) Reference {
	r.Spec, r.Resolved, r.Hint = version, version, ""
	return r
}
