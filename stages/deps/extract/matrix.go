package extract

import (
	"slices"

	"github.com/blastradius/blastradius/internal/tree"
)

// maxVariants is above the jobs that GitHub (256) or GitLab (200) lets one matrix make.
const maxVariants = 512

// workflowMatrix gives each job that a matrix makes as a map of its values, by the rules of
// https://docs.github.com/actions/reference/workflows-and-actions/workflow-syntax#jobsjob_idstrategymatrixinclude.
// A matrix that is computed at run time gives one nil job.
func workflowMatrix(matrix *tree.Node) []*tree.Node {
	axes := slices.DeleteFunc(slices.Clone(matrix.Entries()), func(f tree.Field) bool { return f.Key == "include" || f.Key == "exclude" })
	variants, ok := crossProduct(axes)
	isComputed := func(f tree.Field) bool { return f.Value.Is(tree.Scalar) }
	ok = ok && len(matrix.Get("include").Elements())+len(matrix.Get("exclude").Elements()) <= maxVariants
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

// crossProduct gives a map for each way to choose one value of every axis. It is not ok past maxVariants.
func crossProduct(axes []tree.Field) ([]*tree.Node, bool) {
	variants := []*tree.Node{{Kind: tree.Map}}
	for _, axis := range axes {
		values := axis.Value.OneOrMany()
		if len(variants)*len(values) > maxVariants {
			return nil, false
		}
		var next []*tree.Node
		for _, variant := range variants {
			for _, value := range values {
				fields := append(slices.Clip(variant.Fields), tree.Field{Key: axis.Key, Value: value})
				next = append(next, &tree.Node{Kind: tree.Map, Fields: fields})
			}
		}
		variants = next
	}
	return variants, true
}
