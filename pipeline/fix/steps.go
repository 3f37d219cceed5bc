package fix

import (
	"cmp"
	"context"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/version"
	"github.com/blastradius/blastradius/pipeline/impact"
	"github.com/blastradius/blastradius/stages/deps/climb"
)

// record keeps a change, and describes it by what the files now say rather than by what was asked for.
func (r *run) record(after *state, change difference, attempts []attempt, moves []climb.Move) {
	place, changed := placeOf(moves[0].Pin), after.files.since(r.now.files)
	versions := after.versionsIn(place)
	var steps []report.FixStep
	var made []climb.Move
	for _, move := range lists.DistinctBy(moves, func(m climb.Move) [2]string { return [2]string{m.Pin.Name, climb.From(m.Pin)} }) {
		from, has := climb.From(move.Pin), versions[move.Pin.Canonical()]
		to := nextAbove(move.Pin.Artifact, from, slices.DeleteFunc(slices.Clone(has), func(v string) bool { return isBelow(move.Pin.Artifact, v, move.To) }))
		to = cmp.Or(to, nextAbove(move.Pin.Artifact, from, has))
		if to == "" && len(moves) > 1 && move.Pin.Lockfile != "" {
			continue // Its parent no longer needs it.
		}
		step := report.FixStep{
			Kind: report.StepUpgrade, File: fileOf(move, changed, r.writerOf(move.Pin) != nil), Type: string(move.Pin.Type), Name: move.Pin.Name,
			From: from, To: cmp.Or(to, move.To), Commit: after.commitOf(move.Pin, to),
		}
		step.Major = (len(move.Pin.Users) > 0 || move.Pin.Lockfile == "") && move.Pin.IsNewMajor(from, step.To)
		steps, made = append(steps, step), append(made, move)
	}
	if len(steps) == 0 {
		pin := moves[0].Pin
		steps = []report.FixStep{{Kind: report.StepUpgrade, File: place, Type: string(pin.Type), Name: pin.Name, From: climb.From(pin), To: "(removed)"}}
		made = moves[:1]
	}
	for _, o := range change.cleared {
		for _, at := range responsible(o, attempts, made) {
			steps[at].Clears = append(steps[at].Clears, o.finding)
		}
	}
	for _, o := range change.brought {
		at := responsible(o, nil, made)[0]
		steps[at].Brings = append(steps[at].Brings, o.finding)
	}
	steps[0].Notes = notesOn(r.now, after, place)
	r.keep(after, steps...)
}

// fileOf is the manifest that was edited for a move, else the lockfile.
func fileOf(move climb.Move, changed []string, isLocked bool) string {
	for _, ref := range move.Written {
		if slices.Contains(changed, ref.File) && (!isLocked || ref.Type.Versions().Admits(ref.Spec, move.To) == version.No) {
			return ref.File
		}
	}
	if slices.Contains(changed, placeOf(move.Pin)) || len(changed) == 0 {
		return placeOf(move.Pin)
	}
	return changed[0]
}

// responsible gives the moves that were made for a finding, else the one that it lies behind, else the first.
func responsible(o open, attempts []attempt, moves []climb.Move) (positions []int) {
	for _, a := range attempts {
		for i, move := range moves {
			if hasMoveOf(a, move.Pin) && slices.ContainsFunc(a.goals, func(goal open) bool { return goal.identity == o.identity }) {
				positions = append(positions, i)
			}
		}
	}
	if len(positions) > 0 {
		return positions
	}
	own := slices.IndexFunc(moves, func(move climb.Move) bool { return move.Pin.Canonical() == o.Artifact })
	if own >= 0 {
		return []int{own}
	}
	return []int{max(0, slices.IndexFunc(moves, func(move climb.Move) bool { return isBehind(o, []climb.Move{move}) }))}
}

// notesOn says what else has changed that a reviewer would not look for.
func notesOn(before, after *state, place string) (notes []string) {
	was, is := before.file(place).Implied, after.file(place).Implied
	if len(was) == 1 && len(is) == 1 && was[0].Name == ecosystem.GoStdlib && was[0].Scope == dep.Peer && was[0].Spec != is[0].Spec {
		notes = append(notes, "the go line rises from "+was[0].Spec+" to "+is[0].Spec)
	}
	for _, gap := range after.Gaps {
		if !slices.ContainsFunc(before.Gaps, func(old report.Gap) bool { return old.Kind == gap.Kind && old.Types == gap.Types }) {
			notes = append(notes, gap.Reason)
		}
	}
	return notes
}

// keep makes a state the current one. A step that goes on from an earlier one is joined to it.
func (r *run) keep(after *state, steps ...report.FixStep) {
	for _, step := range steps {
		step.Files = after.files.since(r.now.files)
		at := slices.IndexFunc(r.steps, func(earlier report.FixStep) bool {
			return earlier.Name == step.Name && earlier.To == step.From && slices.Contains(step.Files, earlier.File)
		})
		if at < 0 {
			r.steps = append(r.steps, step)
			continue
		}
		earlier := r.steps[at]
		if earlier.Kind == report.StepUpgrade {
			step.Kind = earlier.Kind
		}
		step.From, step.Major = earlier.From, step.Major || earlier.Major
		step.Files, step.Notes = lists.Distinct(slices.Concat(earlier.Files, step.Files)), slices.Concat(earlier.Notes, step.Notes)
		step.Clears, step.Brings = slices.Concat(earlier.Clears, step.Clears), slices.Concat(earlier.Brings, step.Brings)
		r.steps[at] = step
	}
	r.now = after
	for i := range r.steps {
		r.steps[i].Brings = slices.DeleteFunc(r.steps[i].Brings, func(brought report.Finding) bool {
			return brought.Vulnerability().Image == nil && !slices.ContainsFunc(after.open, func(o open) bool {
				return o.Name == brought.Artifact().Name && o.flaw == brought.Vulnerability().Identity()
			})
		})
	}
}

// findBreaks gives each new major the lines of the repository that it breaks.
func (r *run) findBreaks(ctx context.Context, first *state, code git.Files) error {
	for i, step := range r.steps {
		var upgrades []impact.Upgrade
		for _, ref := range first.References {
			if step.Major && string(ref.Type) == step.Type && ref.Name == step.Name && ref.Floor() == step.From {
				upgrades = append(upgrades, impact.Upgrade{From: ref, To: ref.Exactly(step.To)})
			}
		}
		consumer := impact.Consumer{Name: r.name, Dir: r.Dir, Files: code, Facts: first.facts}
		found, err := impact.OfUpgrades(ctx, r.quiet().Index, r.Packages, consumer, upgrades)
		if err != nil {
			return err
		}
		r.steps[i].Breaks = found.Findings
		for _, gap := range found.Gaps {
			r.steps[i].Notes = append(r.steps[i].Notes, gap.Reason)
		}
	}
	return nil
}
