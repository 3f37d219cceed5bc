// Package climb finds the smallest moves that clear a finding: the package within the ranges that ask for it,
// then the manifest's range, then the parent that pins it. It proposes, and changes nothing.
package climb

import (
	"fmt"
	"slices"
	"sync"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/relock"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/version"
)

// mostLevels is how far above a vulnerable package a parent is looked for.
const mostLevels = 4

// Climber works on the pins of one lockfile, or on pins that have none. It is safe for concurrent use.
type Climber struct {
	Pins []*dep.Pin
	// Overrides take the place of what parents ask for.
	Overrides []dep.Reference
	// Judge gives the findings of a reference.
	Judge func(dep.Reference) []report.Finding
	// Releases lists a package's versions from a given one on. Where it is nil, only the fixes that advisories name are known.
	Releases func(name, from string) ([]relock.Release, error)
	// Major allows a new major.
	Major bool

	once    sync.Once
	parents map[dep.Node][]*dep.Pin
}

// Move takes a pin to a later version.
type Move struct {
	Pin *dep.Pin
	To  string
	// Written are the references in the repository that ask for it.
	Written []dep.Reference
	Parents []string
}

// Blocked says why no move clears a finding.
type Blocked struct {
	Because string
	// Parent is the package that holds it back, as name@version; empty for none.
	Parent string
}

func (b *Blocked) Error() string { return b.Because }

// goal is what is wanted of a package.
type goal struct {
	// finding is the one to clear, which may be of a package further down.
	finding report.Finding
	// isMetBy reports whether a release would do.
	isMetBy func(relock.Release) bool
	level   int
}

// Clear gives the moves that take a finding away from a pin. The error is a *Blocked, or the registry's.
func (c *Climber) Clear(pin *dep.Pin, finding report.Finding) ([]Move, error) {
	c.once.Do(c.findParents)
	flaw := finding.Vulnerability().Identity()
	return c.solve(pin, goal{finding: finding, isMetBy: func(release relock.Release) bool {
		return !slices.ContainsFunc(c.judge(pin, release.Version), func(f report.Finding) bool { return f.Vulnerability().Identity() == flaw })
	}})
}

func (c *Climber) findParents() {
	c.parents = map[dep.Node][]*dep.Pin{}
	for _, pin := range c.Pins {
		if pin.Node.Lock == nil {
			continue
		}
		for _, index := range pin.Node.Lock.Packages[pin.Node.Index].Needs {
			if child := (dep.Node{Lock: pin.Node.Lock, Index: index}); child != pin.Node {
				c.parents[child] = append(c.parents[child], pin)
			}
		}
	}
}

func (c *Climber) judge(pin *dep.Pin, at string) []report.Finding { return c.Judge(pin.Exactly(at)) }

// solve frees a pin from everything that asks for it, since one request that stays keeps the finding.
func (c *Climber) solve(pin *dep.Pin, wanted goal) ([]Move, error) {
	candidates, err := c.candidates(pin, wanted)
	if err != nil {
		return nil, err
	}
	parents := c.parents[pin.Node]
	own := Move{Pin: pin, Written: slices.Clone(pin.Users), Parents: lists.Map(parents, func(parent *dep.Pin) string { return parent.Name })}
	for _, override := range c.Overrides {
		if override.Canonical() == pin.Canonical() && admits(pin, override.Spec, From(pin)) {
			own.Written, parents = append(own.Written, override), nil
		}
	}
	if c.Releases == nil {
		parents = nil // Their ranges are not known, so the package manager is left to find a conflict.
	}
	var moves []Move
	if len(own.Written) > 0 || len(parents) == 0 {
		own.To, err = c.within(pin, candidates, wanted)
		if err != nil {
			return nil, err
		}
		moves = append(moves, own)
	}
	for _, parent := range parents {
		to, above, err := c.past(parent, pin, candidates, wanted)
		if err != nil {
			return nil, err
		}
		moves = append(moves, above...)
		if own.To = to; to != "" {
			moves = append(moves, own)
		}
	}
	return moves, nil
}

// within chooses for a pin that the repository itself may raise.
func (c *Climber) within(pin *dep.Pin, candidates []string, wanted goal) (string, error) {
	for _, candidate := range candidates {
		if c.Major || !pin.IsNewMajor(From(pin), candidate) {
			return candidate, nil
		}
	}
	blocked := &Blocked{Because: "no later version is known to be free of it and to bring nothing as bad"}
	if len(candidates) > 0 {
		blocked.Because = fmt.Sprintf("it needs %s %s, a new major: pass --major", pin.Name, candidates[0])
	}
	if wanted.level > 0 && len(candidates) == 0 {
		blocked.Because = "no later " + pin.Name + " lets go of it"
	}
	return "", blocked
}

// past gets a package past one parent's range: by a version within it, else by moving that parent.
// The version is empty where the parent's move is enough.
func (c *Climber) past(parent, pin *dep.Pin, candidates []string, wanted goal) (to string, moves []Move, err error) {
	spec, err := c.rangeOf(parent, pin)
	if err != nil {
		return "", nil, err
	}
	firstIn := func(spec string) string {
		for _, candidate := range candidates {
			if admits(pin, spec, candidate) {
				return candidate
			}
		}
		return ""
	}
	if to := firstIn(spec); to != "" {
		return to, nil, nil
	}
	letsGo := func(release relock.Release) bool {
		spec, needs := release.Ranges[pin.Name]
		return !needs || firstIn(spec) != ""
	}
	err = &Blocked{Because: "no parent within reach lets go of it"}
	if wanted.level < mostLevels {
		moves, err = c.solve(parent, goal{finding: wanted.finding, isMetBy: letsGo, level: wanted.level + 1})
	}
	if err != nil {
		return "", nil, heldBy(parent, pin, spec, wanted.level == 0, len(candidates) > 0, err)
	}
	// A package manager keeps a locked version that the parent's new range still admits.
	for _, move := range moves {
		if spec, needs := c.release(parent, move.To).Ranges[pin.Name]; move.Pin == parent && needs && admits(pin, spec, From(pin)) {
			to = firstIn(spec)
		}
	}
	return to, moves, nil
}

// heldBy puts the nearest parent before the reason that was found further up.
func heldBy(parent, pin *dep.Pin, spec string, isNearest, hasFix bool, cause error) error {
	above, isBlocked := cause.(*Blocked) //nolint:errorlint // This package never wraps one.
	if !isBlocked || !isNearest {
		return cause
	}
	because := fmt.Sprintf("%s %s asks for %s %s, and %s", parent.Name, From(parent), pin.Name, spec, above.Because)
	if !hasFix {
		because = "no version is fixed; " + because
	}
	return &Blocked{Because: because, Parent: parent.Name + "@" + From(parent)}
}

// rangeOf is what a parent asks of a package, by the lockfile, else by the registry.
func (c *Climber) rangeOf(parent, pin *dep.Pin) (string, error) {
	if details := parent.Node.Lock.Packages[parent.Node.Index].Details; details != nil {
		if spec, ok := details.Ranges[pin.Name]; ok {
			return spec, nil
		}
	}
	if _, err := c.releases(parent); err != nil {
		return "", err
	}
	if spec, ok := c.release(parent, From(parent)).Ranges[pin.Name]; ok {
		return spec, nil
	}
	return "^" + From(pin), nil
}

// From is the version that a pin has, or the first that it can mean.
func From(pin *dep.Pin) string { return pin.Floor() }

func admits(pin *dep.Pin, spec, candidate string) bool {
	return spec == "" || spec == "latest" || pin.Type.Versions().Admits(spec, candidate) == version.Yes
}
