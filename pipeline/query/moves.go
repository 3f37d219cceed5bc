package query

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/version"
	"github.com/blastradius/blastradius/pipeline"
)

// addMoves says of each row what a version would mean for it. The rows are those of the uses, in order.
func addMoves(ctx context.Context, advisories pipeline.Advisories, result *report.References, uses []dep.Use, target string) error {
	refs := make([]dep.Reference, len(uses))
	for i, use := range uses {
		refs[i] = use.Reference
	}
	evaluator, known, err := advisories.Fetch(ctx, pipeline.Wanted{Names: refs}, false)
	if err != nil {
		return err
	}
	result.Gaps = append(result.Gaps, known.Gaps...)
	counts := map[string]int{}
	for i, ref := range refs {
		moved := ref
		moved.Resolved, moved.Hint = target, ""
		now, then := evaluator.Flaws(ref), evaluator.Flaws(moved)
		move := &report.Move{Status: moveStatus(ref, target), Clears: lacking(now, then), Brings: lacking(then, now)}
		result.References[i].Move = move
		counts[move.Status]++
	}
	var parts []string
	for _, status := range [][2]string{{"floats", "floating to it"}, {"behind", "left behind"}, {"there", "there"}, {"ahead", "ahead"}, {"unknown", "not comparable"}} {
		if counts[status[0]] > 0 {
			parts = append(parts, fmt.Sprint(counts[status[0]], " ", status[1]))
		}
	}
	result.Notes = append(result.Notes, fmt.Sprintf("At %s: %s.", target, strings.Join(parts, ", ")))
	return nil
}

func moveStatus(ref dep.Reference, target string) string {
	order, comparable := ref.Type.Versions().Compare(ref.Floor(), target)
	switch pinning := ref.Pinning(); {
	case comparable && order == 0 && !ref.Wanted().Open:
		return "there"
	case comparable && order > 0:
		return "ahead"
	case pinning == version.Unpinned || pinning == version.Partial && ref.Takes(target) == version.Yes:
		return "floats"
	case comparable || pinning == version.SHA:
		return "behind"
	default:
		return "unknown"
	}
}

// lacking names the flaws that are not among the others, under any alias.
func lacking(flaws, others []*report.Flaw) []string {
	var ids []string
	for _, flaw := range flaws {
		if !slices.ContainsFunc(others, func(other *report.Flaw) bool { return slices.Contains(other.Names(), flaw.ID) }) {
			ids = append(ids, flaw.ID)
		}
	}
	return ids
}
