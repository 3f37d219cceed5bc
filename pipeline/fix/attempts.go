package fix

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/parallel"
	"github.com/blastradius/blastradius/internal/relock"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/deps/climb"
	"github.com/blastradius/blastradius/stages/deps/formats/python"
)

// registryRequests is how many packages are looked up at once.
const registryRequests = 6

// refusal is a reason not to try, with the command that the user can run instead.
type refusal struct {
	error
	command string
}

// attempts climbs for those of the findings that are still open, all of one place. It blocks those for which there is no move.
func (r *run) attempts(ctx context.Context, ids []identity) (attempts []attempt) {
	goals := slices.DeleteFunc(slices.Clone(r.now.open), func(o open) bool { return !slices.Contains(ids, o.identity) })
	if len(goals) == 0 {
		return nil
	}
	type plan struct {
		moves []climb.Move
		err   error
	}
	climbers := map[string]*climb.Climber{}
	for _, o := range goals {
		if lockfile := o.pins[0].Lockfile; climbers[lockfile] == nil {
			climbers[lockfile] = r.climber(ctx, o.pins[0])
		}
	}
	plans, err := parallel.Map(ctx, parallel.Options{AtOnce: registryRequests}, goals, nil, func(o open) (p plan, _ error) {
		p.moves, p.err = r.climb(climbers[o.pins[0].Lockfile], o)
		return p, nil
	})
	if err != nil {
		return nil
	}
	for i, p := range plans {
		if p.err != nil {
			r.block(goals[i:i+1], p.moves, p.err)
			continue
		}
		a := attempt{moves: merged([]attempt{{moves: p.moves}})}
		at := slices.IndexFunc(attempts, func(other attempt) bool { return other.String() == a.String() })
		if at < 0 {
			at, attempts = len(attempts), append(attempts, a)
		}
		attempts[at].goals, attempts[at].moves = append(attempts[at].goals, goals[i]), merged([]attempt{attempts[at], a})
	}
	// The smaller moves of a package come first, so that they are kept when a larger one fails.
	slices.SortStableFunc(attempts, func(a, b attempt) int {
		x, y := a.moves[0], b.moves[0]
		order, _ := x.Pin.Type.Versions().Compare(x.To, y.To)
		return cmp.Or(strings.Compare(x.Pin.Name, y.Pin.Name), order)
	})
	return attempts
}

// climber is for all the pins that share a pin's lockfile. Where no manager can be run, it goes by the advisories alone.
func (r *run) climber(ctx context.Context, like *dep.Pin) *climb.Climber {
	c := &climb.Climber{Judge: r.now.judge, Major: r.Major}
	w := r.writerOf(like)
	if w == nil {
		return c
	}
	for i := range r.now.Pins {
		if pin := &r.now.Pins[i]; pin.Lockfile == like.Lockfile {
			c.Pins = append(c.Pins, pin)
		}
	}
	for _, file := range r.now.facts {
		for _, override := range file.Overrides {
			if override.With.File = file.Path; path.Dir(file.Path) == path.Dir(like.Lockfile) {
				c.Overrides = append(c.Overrides, override.With)
			}
		}
	}
	if r.prepare(ctx, w) == nil && w.Releases != nil {
		c.Releases = func(name, from string) ([]relock.Release, error) { return w.releases(ctx, name, from) }
	}
	return c
}

// climb may give moves with an error, for the command that the user is told.
func (r *run) climb(c *climb.Climber, o open) (moves []climb.Move, err error) {
	if err := checkKnown(o); err != nil {
		return nil, err
	}
	for _, pin := range o.pins {
		more, err := c.Clear(pin, o.finding)
		if err != nil {
			return nil, err
		}
		moves = append(moves, more...)
	}
	if w := r.writers[o.pins[0].Lockfile]; w != nil {
		return moves, w.refusal
	}
	return moves, r.checkEditable(o.pins[0], moves[0].To)
}

// checkKnown refuses a finding that no change of version is known to settle.
func checkKnown(o open) error {
	pin, note := o.pins[0], o.finding.Vulnerability().Note
	switch {
	case pin.Listed:
		return errors.New("an SBOM only lists it: fix what the SBOM was made from")
	case o.finding.Certainty == report.Unknown:
		return errors.New(note)
	case pin.Scope == dep.Peer && pin.Lockfile == "":
		return errors.New(cmp.Or(note, "it is a range that someone else resolves"))
	case pin.Type == ecosystem.GoModule && ecosystem.IsGoRelease(pin.Name) && !strings.HasPrefix(pin.Spec, "go"):
		return errors.New("it is the Go of an image: move its tag to a later release")
	case pin.Type == ecosystem.GitHubAction && o.finding.Certainty == report.Possible:
		return errors.New(note + ", and naming the fix could be a downgrade: pass --pin")
	default:
		return nil
	}
}

// checkEditable refuses to edit a manifest alone where a program has written it, or a lockfile goes with it.
func (r *run) checkEditable(pin *dep.Pin, to string) error {
	if command := python.Generated(r.now.file(pin.File), r.now.files.saved(pin.File), pin.Name+"=="+to); command != "" {
		if !relock.IsPlainWord(pin.Name) || !relock.IsPlainWord(to) {
			command = ""
		}
		return refusal{fmt.Errorf("%s was written by a program, with pins or hashes that must change together", pin.File), command}
	}
	for _, gap := range r.now.Gaps {
		if isStale(gap) && gap.At.File == pin.File {
			return errors.New(gap.Reason)
		}
		_, isManifest := ecosystem.OfManifest(gap.At.File)
		isBeside := gap.At.File != pin.File && path.Dir(gap.At.File) == path.Dir(pin.File) && !isManifest
		if isBeside && gap.Kind.HidesFile() && strings.Contains(path.Base(gap.At.File), "lock") && gap.Types.Includes(string(pin.Type)) {
			return fmt.Errorf("%s was not read, and would be out of step", gap.At.File)
		}
	}
	return nil
}

// isStale knows the gap of a manifest that asks for what its lockfile lacks.
func isStale(gap report.Gap) bool { return gap.Kind == report.GapUnlocked && gap.At.Line > 0 }
