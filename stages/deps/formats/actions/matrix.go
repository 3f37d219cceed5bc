package actions

import (
	"slices"

	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// workflowMatrix gives each job that a matrix makes as a map of its values, by the rules of
// https://docs.github.com/actions/reference/workflows-and-actions/workflow-syntax#jobsjob_idstrategymatrixinclude.
// A matrix that is computed at run time gives one nil job.
func workflowMatrix(matrix *tree.Node) []*tree.Node {
	axes := slices.DeleteFunc(slices.Clone(matrix.Entries()), func(f tree.Field) bool { return f.Key == "include" || f.Key == "exclude" })
	variants, ok := manifest.CrossProduct(axes)
	isComputed := func(f tree.Field) bool { return f.Value.Is(tree.Scalar) }
	ok = ok && len(matrix.Get("include").Elements())+len(matrix.Get("exclude").Elements()) <= manifest.MaxVariants
	if !ok || !matrix.Is(tree.Map) || slices.ContainsFunc(matrix.Fields, isComputed) {
		return []*tree.Node{nil}
	}
	variants = slices.DeleteFunc(variants, func(variant *tree.Node) bool {
		return len(axes) == 0 || slices.ContainsFunc(matrix.Get("exclude").Elements(), func(e *tree.Node) bool { return covers(variant, e) })
	})
	original := len(variants)
	for _, extra := range matrix.Get("include").Elements() {
		if !extendVariants(variants[:original], extra, matrix) {
			variants = append(variants, extra)
		}
	}
	return variants
}

// extendVariants adds an include's values to each variant whose own values it would not change.
func extendVariants(variants []*tree.Node, extra, matrix *tree.Node) (extended bool) {
	for _, variant := range variants {
		if !slices.ContainsFunc(extra.Entries(), func(f tree.Field) bool {
			return matrix.Get(f.Key) != nil && !covers(variant.Get(f.Key), f.Value)
		}) {
			variant.Fields, extended = slices.Concat(extra.Entries(), variant.Fields), true
		}
	}
	return extended
}

// covers reports whether a value has all that a part of it names.
func covers(value, part *tree.Node) bool {
	return value.Text() == part.Text() &&
		!slices.ContainsFunc(part.Entries(), func(f tree.Field) bool { return !covers(value.Get(f.Key), f.Value) })
}
