package fix

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/version"
	"github.com/blastradius/blastradius/stages/deps/climb"
	"github.com/blastradius/blastradius/stages/deps/formats"
)

var errNoPlace = errors.New("its version is not written in one piece in this repository")

// notEdited is a failure to make an edit at all, after which no other guess is left.
type notEdited struct{ error }

// apply gives the files with the manifests edited, and the lockfile written by its manager.
func (r *run) apply(ctx context.Context, attempts []attempt, moves []climb.Move) (overlay, error) {
	if len(attempts) > 1 && slices.ContainsFunc(attempts, r.guesses) {
		// Only alone does a guess show whether it is right.
		return overlay{}, suspects{errNoPlace, r.guesses}
	}
	w := r.writerOf(moves[0].Pin)
	var edits []dep.Edit
	for _, move := range moves {
		for _, ref := range toEdit(move, w) {
			more, err := r.editsOf(ctx, ref, move, w != nil, attempts[0].guess)
			if err != nil {
				return overlay{}, suspects{notEdited{err}, func(a attempt) bool { return hasMoveOf(a, move.Pin) }}
			}
			edits = append(edits, more...)
		}
	}
	files := r.now.files.edited(edits)
	if w == nil {
		return files, nil
	}
	return w.write(ctx, files, r.now.facts, moves, attempts[0].loosely)
}

func hasMoveOf(a attempt, pin *dep.Pin) bool {
	return slices.ContainsFunc(a.moves, func(m climb.Move) bool { return m.Pin == pin })
}

// toEdit lists the references that must change for a move. Under a lockfile, a range that admits the version stays as it is.
func toEdit(move climb.Move, w *writer) []dep.Reference {
	isMet := func(ref dep.Reference) bool {
		return ref.Spec == "" || ref.Type.Versions().Admits(ref.Spec, move.To) != version.No
	}
	switch {
	case w != nil && w.WritesManifest:
		return nil
	case w != nil:
		return slices.DeleteFunc(slices.Clone(move.Written), isMet)
	case move.Pin.Lockfile != "" && len(move.Written) > 0:
		return move.Written
	case move.Pin.Lockfile != "":
		// A POM's graph has it, and a managed entry may decide it.
		ref := move.Pin.Exactly(move.Pin.Resolved)
		ref.Span.Spec = dep.ByteRange{}
		return []dep.Reference{ref}
	default:
		// The pin's own line decides it. The others are ranges that it meets.
		own := move.Pin.Reference
		others := slices.DeleteFunc(slices.Clone(move.Written), func(ref dep.Reference) bool {
			if ref.File == own.File && ref.Span == own.Span {
				own = ref // The pin's spec may have been joined with a constraint.
				return true
			}
			return isMet(ref)
		})
		return append(others, own)
	}
}

// guesses reports whether an attempt edits a version that is computed.
func (r *run) guesses(a attempt) bool {
	return slices.ContainsFunc(a.moves, func(move climb.Move) bool {
		return slices.ContainsFunc(toEdit(move, r.writerOf(move.Pin)), func(ref dep.Reference) bool { return ref.Span.Spec.IsZero() })
	})
}

func (r *run) editsOf(ctx context.Context, ref dep.Reference, move climb.Move, isLocked bool, guess int) ([]dep.Edit, error) {
	if ref.Type == ecosystem.GitHubAction && ref.Pinning() == version.SHA && !ref.Span.Spec.IsZero() {
		return r.movePinned(ctx, ref, move.To)
	}
	spec, ok := formats.Respell(ref, move.To, isLocked)
	if !ok {
		return nil, fmt.Errorf("%s:%d asks for %q, which cannot be raised to %s by changing a version", ref.File, ref.Span.Line, ref.Spec, move.To)
	}
	if !ref.Span.Spec.IsZero() {
		return []dep.Edit{{File: ref.File, At: ref.Span.Spec, Text: spec}}, nil
	}
	places := formats.Definitions(r.now.files, r.now.file(ref.File), ref)
	if guess >= len(places) {
		return nil, fmt.Errorf("%w: ask for %s %s, or raise the parent that decides it", errNoPlace, ref.Name, move.To)
	}
	places[guess].Text = spec
	return places[guess : guess+1], nil
}
