// Package evaluate decides which advisories reach which pins, how surely, and what clears them.
package evaluate

import (
	"strings"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/version"
)

// Evaluator remembers its answers, since repositories share most pins. It is not safe for concurrent use.
type Evaluator struct {
	// NearestPath gives each finding one path, since all of them, for a whole index, outgrow memory.
	NearestPath bool

	known       map[dep.Artifact][]advisory.Advisory
	ownRegistry func(dep.Artifact) bool
	flaws       map[target][]flaw
	verdicts    map[question][]verdict
}

// New does no work until a pin needs it. The advisories are keyed by canonical artifact.
// OwnRegistry picks out the packages that the user's settings take from a registry of their own; nil for none.
func New(known map[dep.Artifact][]advisory.Advisory, ownRegistry func(dep.Artifact) bool) *Evaluator {
	return &Evaluator{known: known, ownRegistry: ownRegistry, flaws: map[target][]flaw{}, verdicts: map[question][]verdict{}}
}

// target is a canonical artifact, and for an action the part of its repository that is used.
type target struct {
	dep.Artifact
	subpath string
}

// question is all about a pin that its verdicts depend on.
type question struct {
	target
	// version is the one in use. Without it, the spec and its pinning decide.
	version, spec, hint string
	pinning             version.Pinning
	origin              dep.Origin
	peer                bool
	// namesake says why the advisories may be about another package of this name; empty when they are not.
	namesake string
	// ownRegistry says that it comes from a scope's or a named index's own registry, which is often a mirror.
	ownRegistry bool
}

// Advisories gives a finding for each flaw that reaches a pin, in the order of the pins.
// Pins that a file repeats share one finding.
func (e *Evaluator) Advisories(inventory dep.Inventory) []report.Finding {
	var findings findings
	for i := range inventory.Pins {
		pin := &inventory.Pins[i]
		if len(e.known[pin.Canonical()]) == 0 {
			continue
		}
		verdicts := e.answer(e.question(pin.Reference))
		var paths [][]string
		if len(verdicts) > 0 && pin.Paths != nil {
			paths = pin.Paths(e.NearestPath)
		}
		for _, v := range verdicts {
			findings.add(v.finding(inventory.Repository, pin, paths))
		}
	}
	return findings.list
}

func (e *Evaluator) question(ref dep.Reference) question {
	q := question{target: target{ref.Canonical(), strings.ToLower(strings.Trim(ref.Subpath, "/"))}, version: ref.InUse()}
	if q.version == "" {
		q.spec, q.hint, q.pinning, q.origin = ref.Spec, ref.Hint, ref.Pinning(), ref.Origin
	}
	q.peer = ref.Scope == dep.Peer && ref.Resolved == ""
	switch {
	case ref.Origin == dep.PrivateRegistry:
		q.ownRegistry = true
	case ref.Origin == dep.Folder:
		q.namesake = "it is a crate in this repository, which may or may not be the published one"
	case !advisory.Describes(ref):
		q.namesake = "it comes from outside the registry that the advisory is about"
	case e.ownRegistry != nil:
		q.ownRegistry = e.ownRegistry(ref.Artifact)
	}
	return q
}

func (e *Evaluator) answer(q question) []verdict {
	if verdicts, ok := e.verdicts[q]; ok {
		return verdicts
	}
	if _, ok := e.flaws[q.target]; !ok {
		e.flaws[q.target] = groupAliases(compile(e.known[q.Artifact], q.subpath))
	}
	e.verdicts[q] = judge(q, e.flaws[q.target])
	return e.verdicts[q]
}
