package world

import (
	"fmt"
	"os"

	"github.com/blastradius/blastradius/internal/git"
)

// Content is one version of a file. It never changes, wherever it is copied or committed.
type Content struct {
	// Origin is the real file that has it. Without one it is Blob, or else Text, which may be unknown in part.
	Origin, Blob, Text string
	// Mode is git's, for a link or a submodule.
	Mode string
	// Holds is what it contains in full, as a file does after an append.
	Holds []*Content
	// From is what a filter made it from. Put in place of one of those, it is an edit.
	From []*Content
	// Members is what unpacking an archive, or taking back a patch, puts in place; nil where that is not known.
	Members Tree
}

// Content is nil for anything but a file or a link.
func (n *Node) Content() *Content {
	switch {
	case n.IsLink() && n.content == nil:
		n.content = &Content{Text: n.Target(), Mode: git.LinkMode}
	case n.IsFile() && n.content == nil:
		n.content = &Content{Origin: n.Origin}
	case n == nil:
		return nil
	}
	return n.content
}

// Text is Unknown for content that is large, or not at hand.
func Text(content *Content) string {
	const largest = 4 << 20
	text, ok := content.read(largest)
	if !ok {
		return Unknown
	}
	return text
}

func (c *Content) read(largest int64) (string, bool) {
	if c.Origin == "" {
		return c.Text, true
	}
	if info, err := os.Stat(c.Origin); err != nil || info.Size() > largest {
		return "", false
	}
	raw, err := os.ReadFile(c.Origin)
	return string(raw), err == nil
}

// Read gives a file's text, and whether it is there.
func (w *World) Read(path string) (string, bool) {
	if node := w.Follow(path); node.IsFile() {
		return Text(node.Content()), true
	}
	return Unknown, false
}

// ID is git's name for the content. Where that cannot be known, it is a name that no other content has.
func (w *World) ID(c *Content) string {
	const largest = 64 << 20
	if c == nil {
		return ""
	}
	if c.Blob == "" {
		if text, ok := c.read(largest); ok && (c.Origin != "" || Known(text)) {
			c.Blob = git.BlobID(text, w.exampleID)
		} else {
			c.Blob = fmt.Sprintf("%s%p", Unknown, c)
		}
	}
	return c.Blob
}

// Same compares two contents, either of which may be nil.
func (w *World) Same(a, b *Content) bool {
	return a == b || a != nil && b != nil && w.ID(a) == w.ID(b)
}

// KeepsMost tells an edit of a file of some size from its destruction. What cannot be known is taken for an edit.
func KeepsMost(size int64, after string) bool { return !Known(after) || 2*int64(len(after)) >= size }
