package fix

import (
	"errors"
	"fmt"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/deps/climb"
)

// mostForLesser is how many other packages may move for findings that are below high, unless the user has asked for those.
const mostForLesser = 20

var errTooLarge = errors.New("pass --id, or --severity low")

// checkSize refuses a large change for a small flaw. What moves for a serious one anyway does not count.
func (r *run) checkSize(after *state, attempts []attempt) error {
	if r.ID != "" || r.Floor != report.Unscored {
		return nil
	}
	had := r.now.versionsIn(attempts[0].goals[0].place)
	anyway := map[dep.Node]bool{}
	for _, a := range attempts {
		if !a.isLesser() {
			after.addNewBelow(anyway, a.moves, had)
		}
	}
	sizeOf := func(a attempt) (size int) {
		moved := map[dep.Node]bool{}
		after.addNewBelow(moved, a.moves, had)
		for node := range moved {
			if !anyway[node] {
				size++
			}
		}
		return size - len(a.moves)
	}
	isLarge := func(a attempt) bool { return a.isLesser() && sizeOf(a) > mostForLesser }
	if at := slices.IndexFunc(attempts, isLarge); at >= 0 {
		move := attempts[at].moves[0]
		return suspects{fmt.Errorf("%s %s would move %d other packages for a lesser finding: %w", move.Pin.Name, move.To, sizeOf(attempts[at]), errTooLarge), isLarge}
	}
	return nil
}

// addNewBelow adds the new versions of the moved packages, and the new packages that they lead to.
func (s *state) addNewBelow(found map[dep.Node]bool, moves []climb.Move, had map[dep.Artifact][]string) {
	var visit func(dep.Node)
	visit = func(node dep.Node) {
		locked := node.Lock.Packages[node.Index]
		if found[node] || slices.Contains(had[dep.Artifact{Type: node.Lock.Type, Name: locked.Name}.Canonical()], locked.Version) {
			return
		}
		found[node] = true
		for _, index := range locked.Needs {
			visit(dep.Node{Lock: node.Lock, Index: index})
		}
	}
	for _, move := range moves {
		for i := range s.Pins {
			pin := &s.Pins[i]
			if pin.Node.Lock != nil && pin.Lockfile == move.Pin.Lockfile && pin.Artifact == move.Pin.Artifact && !pin.IsNewMajor(move.To, pin.Resolved) {
				visit(pin.Node)
			}
		}
	}
}

func (a attempt) isLesser() bool {
	return !slices.ContainsFunc(a.goals, func(o open) bool { return o.finding.Severity.Meets(report.High) })
}
