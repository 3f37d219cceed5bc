package lists

import "slices"

// WithPrefix gives the part of a sorted list whose texts start with prefix.
func WithPrefix(sorted []string, prefix string) []string {
	start, _ := slices.BinarySearch(sorted, prefix)
	end, _ := slices.BinarySearch(sorted, prefix+"\xff")
	return sorted[start:end:end]
}
