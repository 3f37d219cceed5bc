package load

import (
	"io/fs"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
)

// recognising gives a loader that also reads the files which the user named, where a format knows them by their content.
func (l Loader) recognising(files fs.FS, named []string) Loader {
	for _, name := range named {
		if info, err := fs.Stat(files, name); err != nil || !info.Mode().IsRegular() {
			continue
		}
		head, ok := headOf(files, name)
		i := slices.IndexFunc(l.Formats, func(format dep.Format) bool { return ok && format.Sniff != nil && format.Sniff(head) })
		if usual, isKnown := l.format(name); i < 0 || isKnown && !usual.Generic {
			continue
		}
		format := l.Formats[i]
		format.Match = func(path string) bool { return path == name }
		l.Formats = slices.Concat([]dep.Format{format}, l.Formats)
	}
	return l
}

// isNotUnderstood reports whether a file that the user named gave nothing, and may be of a kind that no reader knows.
func (l Loader) isNotUnderstood(file dep.File) bool {
	format, _ := l.format(file.Path)
	return (format.Generic || format.Sniff != nil) && len(file.References)+len(file.Implied)+len(file.Gaps) == 0
}
