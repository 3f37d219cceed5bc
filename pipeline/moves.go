package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/version"
	"github.com/blastradius/blastradius/stages/deps/evaluate"
)

// addMoves says of each row what a version would mean for it. The rows are those of the uses, in order.
func (e Env) addMoves(ctx context.Context, result *report.References, uses []dep.Use, target string) error {
	refs := make([]dep.Reference, len(uses))
	for i, use := range uses {
		refs[i] = use.Reference
	}
	evaluator, known, err := e.evaluator(ctx, nil, slices.Values(refs), false)
	if err != nil {
		return err
	}
	result.Gaps = append(result.Gaps, known.Gaps...)
	counts := map[string]int{}
	for i, ref := range refs {
		moved := ref
		moved.Resolved, moved.Hint = target, ""
		now, then := flawsAt(evaluator, ref), flawsAt(evaluator, moved)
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

func flawsAt(evaluator *evaluate.Evaluator, ref dep.Reference) []report.Vulnerability {
	var flaws []report.Vulnerability
	for _, finding := range evaluator.Advisories(dep.Inventory{Pins: []dep.Pin{{Reference: ref}}}) {
		flaws = append(flaws, finding.Detail.(report.Vulnerability))
	}
	return flaws
}

// lacking names the flaws that are not among the others, under any alias.
func lacking(flaws, others []report.Vulnerability) []string {
	var ids []string
	for _, flaw := range flaws {
		if !slices.ContainsFunc(others, func(other report.Vulnerability) bool { return slices.Contains(other.Names(), flaw.ID) }) {
			ids = append(ids, flaw.ID)
		}
	}
	return ids
}
