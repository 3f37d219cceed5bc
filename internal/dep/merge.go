package dep

import (
	"slices"
	"strings"
)

// Merge replaces the files that were read and drops those that are gone. The result is sorted by path.
func Merge(before, read []File, gone []string) []File {
	replaced := map[string]bool{}
	for _, path := range gone {
		replaced[path] = true
	}
	for _, file := range read {
		replaced[file.Path] = true
	}
	after := slices.DeleteFunc(slices.Clone(before), func(file File) bool { return replaced[file.Path] })
	after = append(after, read...)
	slices.SortFunc(after, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return after
}

// Inherit gives each file that was read again what an agent recorded for it, as long as its content is the same.
func Inherit(read, before []File) []File {
	read = slices.Clone(read)
	for i := range read {
		file := &read[i]
		at, found := slices.BinarySearchFunc(before, file.Path, func(f File, path string) int { return strings.Compare(f.Path, path) })
		if !found || file.Capture.Asked || file.Capture.Digest == "" || before[at].Capture.Digest != file.Capture.Digest {
			continue
		}
		file.Capture, file.References = before[at].Capture, slices.Clip(file.References)
		for _, ref := range before[at].References {
			if ref.Recorded {
				file.References = append(file.References, ref)
			}
		}
	}
	return read
}
