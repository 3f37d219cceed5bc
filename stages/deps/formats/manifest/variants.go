package manifest

import (
	"slices"

	"github.com/blastradius/blastradius/internal/tree"
)

// MaxVariants is above the jobs that GitHub (256) or GitLab (200) lets one matrix make.
const MaxVariants = 512

// CrossProduct gives a map for each way to choose one value of every axis. It is not ok past MaxVariants.
func CrossProduct(axes []tree.Field) ([]*tree.Node, bool) {
	variants := []*tree.Node{{Kind: tree.Map}}
	for _, axis := range axes {
		values := axis.Value.OneOrMany()
		if len(variants)*len(values) > MaxVariants {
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
