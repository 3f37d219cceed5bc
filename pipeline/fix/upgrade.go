package fix

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/relock"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/deps/climb"
)

// mostRounds bounds how often the findings that one step leaves, or brings, get another.
const mostRounds = 6

// attempt is some moves, and the findings that exactly those are expected to clear.
type attempt struct {
	moves []climb.Move
	goals []open
	// guess chooses among the places that may decide a computed version.
	guess int
	// loosely lets the package manager move more than was asked.
	loosely bool
}

func (a attempt) String() string {
	return strings.Join(lists.Map(a.moves, func(m climb.Move) string { return m.Pin.Name + " " + climb.From(m.Pin) + " " + m.To }), ", ")
}

// upgrade works through one place at a time, until a round changes nothing.
func (r *run) upgrade(ctx context.Context) error {
	for _, place := range lists.Distinct(lists.Map(r.wanted(r.now), func(o open) string { return o.place })) {
		failed := new(failures)
		for range mostRounds {
			before := r.now
			var goals []identity
			for _, o := range r.wanted(r.now) {
				if o.place == place {
					goals = append(goals, o.identity)
				}
			}
			if err := r.settle(ctx, goals, failed); err != nil {
				return err
			}
			if r.now == before {
				break
			}
		}
	}
	return nil
}

// settle tries the moves for some findings of one place all at once, since a package manager is slow to start.
// If that fails it splits them, until the one at fault is alone. Failed has those, and why.
func (r *run) settle(ctx context.Context, goals []identity, failed *failures) error {
	var attempts []attempt
	for _, a := range r.attempts(ctx, goals) {
		if cause := failed.of(a); cause != nil {
			r.block(a.goals, a.moves, cause)
		} else {
			attempts = append(attempts, a)
		}
	}
	if len(attempts) == 0 || ctx.Err() != nil {
		return ctx.Err()
	}
	if len(attempts) == 1 {
		if err := r.tryAlone(ctx, attempts[0]); err != nil {
			*failed = append(*failed, failure{attempts[0], err})
			r.block(attempts[0].goals, attempts[0].moves, err)
		}
		return ctx.Err()
	}
	err := r.try(ctx, attempts)
	if err == nil {
		return nil
	}
	if r.failsAnyway(ctx, attempts, err) {
		for _, a := range attempts {
			*failed = append(*failed, failure{a, err})
			r.block(a.goals, a.moves, err)
		}
		return ctx.Err()
	}
	for _, part := range split(attempts, err) {
		var ids []identity
		for _, a := range part {
			ids = append(ids, lists.Map(a.goals, func(o open) identity { return o.identity })...)
		}
		if err := r.settle(ctx, ids, failed); err != nil {
			return err
		}
	}
	return nil
}

// failsAnyway reports whether a package manager fails in the same way when nothing is moved. Then no split would find a move at fault.
func (r *run) failsAnyway(ctx context.Context, attempts []attempt, cause error) bool {
	if _, isManagers := errors.AsType[notWritten](cause); !isManagers || staysSo(cause) {
		return false
	}
	w := r.writerOf(attempts[0].moves[0].Pin)
	if !w.isTriedUnmoved {
		_, w.unmoved = w.write(ctx, r.now.files, r.now.facts, nil, false)
		w.isTriedUnmoved = true
	}
	return w.unmoved != nil && w.unmoved.Error() == cause.Error()
}

// failure is an attempt that was tried in vain.
type failure struct {
	attempt
	cause error
}

type failures []failure

// of gives why an attempt is not worth trying; nil if it is.
func (f failures) of(a attempt) error {
	for _, earlier := range f {
		was, is := earlier.moves[0], a.moves[0]
		goesFurther := len(earlier.moves) == 1 && was.Pin.Artifact == is.Pin.Artifact && climb.From(was.Pin) == climb.From(is.Pin) && isBelow(is.Pin.Artifact, was.To, is.To)
		isExcused := errors.Is(earlier.cause, errTooLarge) && !a.isLesser()
		if earlier.String() == a.String() || goesFurther && staysSo(earlier.cause) && !isExcused {
			return earlier.cause
		}
	}
	return nil
}

// staysSo knows the failures that a later version would meet too.
func staysSo(cause error) bool {
	return errors.Is(cause, errTooLarge) || errors.Is(cause, relock.ErrMajor)
}

// suspects is a failure that points at some of the attempts.
type suspects struct {
	error
	has func(attempt) bool
}

// Unwrap gives the failure itself.
func (s suspects) Unwrap() error { return s.error }

// split sets apart the attempts that a failure points at or names, and otherwise halves them.
func split(attempts []attempt, cause error) [2][]attempt {
	words := strings.FieldsFunc(cause.Error(), func(r rune) bool { return strings.ContainsRune(" \"'`,:()", r) })
	isSuspect := func(a attempt) bool {
		return slices.ContainsFunc(a.moves, func(m climb.Move) bool {
			return slices.ContainsFunc(words, func(word string) bool { return word == m.Pin.Name || strings.HasPrefix(word, m.Pin.Name+"@") })
		})
	}
	if known, ok := errors.AsType[suspects](cause); ok {
		isSuspect = known.has
	}
	others := slices.DeleteFunc(slices.Clone(attempts), isSuspect)
	if len(others) == 0 || len(others) == len(attempts) {
		return [2][]attempt{attempts[:len(attempts)/2], attempts[len(attempts)/2:]}
	}
	return [2][]attempt{others, slices.DeleteFunc(slices.Clone(attempts), func(a attempt) bool { return !isSuspect(a) })}
}

// tryAlone tries each place that may decide a version, or else lets the package manager move more. It gives the first failure.
func (r *run) tryAlone(ctx context.Context, a attempt) error {
	first := r.try(ctx, []attempt{a})
	err := first
	if w := r.writerOf(a.goals[0].pins[0]); err != nil && w != nil {
		a.loosely = true
		if w.Loosely == nil || staysSo(first) || r.try(ctx, []attempt{a}) != nil {
			return first
		}
		return nil
	}
	for err != nil && r.guesses(a) && ctx.Err() == nil {
		if _, isLast := errors.AsType[notEdited](err); isLast {
			break
		}
		a.guess++
		err = r.try(ctx, []attempt{a})
	}
	if err == nil {
		return nil
	}
	return first
}

// try keeps the attempts if each clears a finding, and together they bring none as bad.
func (r *run) try(ctx context.Context, attempts []attempt) error {
	moves := merged(attempts)
	r.Checker.Index.Log.Debug("trying", "repository", r.name, "moves", attempt{moves: moves}.String())
	files, err := r.apply(ctx, attempts, moves)
	if err != nil {
		r.Checker.Index.Log.Debug("failed", "because", err)
		return err
	}
	after, err := r.recheck(ctx, files)
	if err != nil {
		return err
	}
	change := compare(r.now, after)
	if err := cmp.Or(r.checkSideEffects(after, attempts[0].goals[0].place), change.judge(attempts), r.checkSize(after, attempts)); err != nil {
		r.Checker.Index.Log.Debug("refused", "because", err)
		return err
	}
	r.record(after, change, attempts, moves)
	return nil
}

func (d difference) judge(attempts []attempt) error {
	isIdle := func(a attempt) bool {
		return !slices.ContainsFunc(a.goals, func(o open) bool { return d.clears(o.identity) })
	}
	if at := slices.IndexFunc(attempts, isIdle); at >= 0 {
		last := attempts[at].moves[len(attempts[at].moves)-1]
		return suspects{fmt.Errorf("asking for %s %s did not clear it", last.Pin.Name, last.To), isIdle}
	}
	for _, added := range d.brought {
		isTooDear := func(a attempt) bool {
			isWorse := func(o open) bool { return d.clears(o.identity) && !added.finding.IsAsBadAs(o.finding) }
			return (len(attempts) == 1 || isBehind(added, a.moves) || !anyBehind(added, attempts)) &&
				(added.finding.Vulnerability().Malware || !slices.ContainsFunc(a.goals, isWorse))
		}
		if slices.ContainsFunc(attempts, isTooDear) {
			return suspects{fmt.Errorf("it would bring %s, in %s %s", added.finding.Vulnerability().ID, added.Name, added.version), isTooDear}
		}
	}
	return nil
}

// isBehind reports whether a finding is of one of the moved packages, or is reached through one.
func isBehind(o open, moves []climb.Move) bool {
	steps := slices.Concat(o.finding.Vulnerability().Paths...)
	return slices.ContainsFunc(moves, func(m climb.Move) bool {
		return m.Pin.Canonical() == o.Artifact || slices.ContainsFunc(steps, func(step string) bool { return strings.HasPrefix(step, m.Pin.Name+"@") })
	})
}

func anyBehind(o open, attempts []attempt) bool {
	return slices.ContainsFunc(attempts, func(a attempt) bool { return isBehind(o, a.moves) })
}

// merged gives one move for each pin, to the highest version that is asked for.
func merged(attempts []attempt) (moves []climb.Move) {
	for _, a := range attempts {
		for _, move := range a.moves {
			at := slices.IndexFunc(moves, func(m climb.Move) bool { return m.Pin == move.Pin })
			if at < 0 {
				moves = append(moves, move)
			} else if isBelow(move.Pin.Artifact, moves[at].To, move.To) {
				moves[at].To = move.To
			}
		}
	}
	return moves
}

// block notes why findings stay. The moves are those that were meant for them, if any.
func (r *run) block(goals []open, moves []climb.Move, cause error) {
	for _, o := range goals {
		left := report.Remaining{Because: cause.Error()}
		if blocked, ok := errors.AsType[*climb.Blocked](cause); ok {
			left.Parent = blocked.Parent
		} else if chains := o.finding.Vulnerability().Paths; len(chains) > 0 && len(chains[0]) > 1 && len(o.pins[0].Users) == 0 {
			left.Parent = chains[0][len(chains[0])-2]
		}
		if refused, ok := errors.AsType[refusal](cause); ok {
			left.Command = refused.command
		} else if w := r.writerOf(o.pins[0]); w != nil && len(moves) > 0 {
			left.Command = w.command(moves[len(moves)-1])
		}
		r.blocked[o.identity] = left
	}
}
