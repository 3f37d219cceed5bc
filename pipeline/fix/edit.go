package fix

import (
	"context"
	"errors"
	"fmt"
	"maps"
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

// notWritten is a failure of a package manager, or a lockfile from it that cannot be kept.
type notWritten struct{ error }

// Unwrap gives the failure itself.
func (n notWritten) Unwrap() error { return n.error }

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
	files, err := w.write(ctx, files, r.now.facts, moves, attempts[0].loosely)
	if err != nil {
		return files, notWritten{err}
	}
	return r.writeOthers(ctx, files, moves, w)
}

// writeOthers keeps in step every other lockfile that answers an edited reference.
func (r *run) writeOthers(ctx context.Context, files overlay, moves []climb.Move, own *writer) (overlay, error) {
	others := map[string][]climb.Move{}
	for _, move := range moves {
		for _, pin := range r.now.pinsFor(toEdit(move, own)) {
			if pin.Lockfile == move.Pin.Lockfile {
				continue
			}
			alike := climb.Move{Pin: pin, To: move.To}
			if isBelow(pin.Artifact, move.To, pin.Resolved) {
				alike.To = pin.Resolved
			}
			others[pin.Lockfile] = append(others[pin.Lockfile], alike)
		}
	}
	for _, lockfile := range slices.Sorted(maps.Keys(others)) {
		asked := others[lockfile]
		w := r.writerOf(asked[0].Pin)
		err := r.prepare(ctx, w)
		if err == nil {
			files, err = w.write(ctx, files, r.now.facts, asked, false)
		}
		if err != nil {
			return files, suspects{fmt.Errorf("%s would be out of step: %w", lockfile, err), func(a attempt) bool {
				return slices.ContainsFunc(a.moves, func(m climb.Move) bool { return slices.Contains(r.now.pinsFor(toEdit(m, own)), asked[0].Pin) })
			}}
		}
	}
	return files, nil
}

// pinsFor gives the locked versions that answer some references.
func (s *state) pinsFor(refs []dep.Reference) (pins []*dep.Pin) {
	isAmong := func(user dep.Reference) bool {
		return slices.ContainsFunc(refs, func(ref dep.Reference) bool { return ref.File == user.File && ref.Span == user.Span })
	}
	for i := range s.Pins {
		if pin := &s.Pins[i]; pin.Lockfile != "" && slices.ContainsFunc(pin.Users, isAmong) {
			pins = append(pins, pin)
		}
	}
	return pins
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
