// Package lists has the one operation on slices that the standard library lacks.
package lists

// Map converts each item. The result is never nil.
func Map[In, Out any](items []In, convert func(In) Out) []Out {
	out := make([]Out, len(items))
	for i, item := range items {
		out[i] = convert(item)
	}
	return out
}
