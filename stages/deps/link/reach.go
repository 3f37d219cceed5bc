package link

import (
	"fmt"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/lockfile"
)

// packageScopes calls a package Development only when that is known: what nothing reaches may be anyone's.
func packageScopes(lock *dep.Lock, direct []request) []dep.Scope {
	if lock.Scoped {
		return flaggedScopes(lock, direct)
	}
	production, reached := make([]bool, len(lock.Packages)), make([]bool, len(lock.Packages))
	for _, r := range direct {
		mark(lock.Packages, reached, r.Package)
		if r.Scope != dep.Development {
			mark(lock.Packages, production, r.Package)
		}
	}
	for i := range lock.Packages {
		if !reached[i] {
			mark(lock.Packages, production, int32(i))
		}
	}
	scopes := make([]dep.Scope, len(lock.Packages))
	for i := range scopes {
		scopes[i] = lockfile.ScopeOf(!production[i])
	}
	return scopes
}

// flaggedScopes takes the lockfile's word, but for what a manifest has since moved into production.
func flaggedScopes(lock *dep.Lock, direct []request) []dep.Scope {
	moved := make([]bool, len(lock.Packages))
	for _, r := range direct {
		if r.claimed && r.Scope == dep.Production && lock.Packages[r.Package].Scope == dep.Development {
			mark(lock.Packages, moved, r.Package)
		}
	}
	scopes := make([]dep.Scope, len(lock.Packages))
	for i := range scopes {
		scopes[i] = lockfile.ScopeOf(!moved[i] && lock.Packages[i].Scope == dep.Development)
	}
	return scopes
}

// mark marks a package and all that it needs.
func mark(packages []dep.Package, marked []bool, index int32) {
	if marked[index] {
		return
	}
	marked[index] = true
	for _, needed := range packages[index].Needs {
		mark(packages, marked, needed)
	}
}

// ancestry is the graph with its edges reversed.
type ancestry struct {
	packages []dep.Package
	parents  [][]int32
	direct   []bool
	scopes   []dep.Scope
}

func newAncestry(packages []dep.Package, direct []request, scopes []dep.Scope) ancestry {
	a := ancestry{packages: packages, scopes: scopes, parents: make([][]int32, len(packages)), direct: make([]bool, len(packages))}
	// All the lists share one array, which spares an allocation for each package.
	counts, edges := make([]int, len(packages)), 0
	for i := range packages {
		for _, needed := range packages[i].Needs {
			counts[needed]++
			edges++
		}
	}
	room := make([]int32, edges)
	for i, count := range counts {
		a.parents[i], room = room[:0:count], room[count:]
	}
	for i := range packages {
		for _, needed := range packages[i].Needs {
			a.parents[needed] = append(a.parents[needed], int32(i))
		}
	}
	for _, r := range direct {
		a.direct[r.Package] = true
	}
	return a
}

// paths gives one shortest chain from each direct dependency that reaches the target: production first, and then the shorter.
// Where none does, as when a manifest is missing, chains start at the packages that nothing needs.
// With nearest, it gives only the shortest of all.
func (a ancestry) paths(target int32, nearest bool) [][]string {
	towards := map[int32]int32{target: target}
	queue := []int32{target}
	for i := 0; i < len(queue); i++ {
		if nearest && a.direct[queue[i]] && a.scopes[queue[i]] == a.scopes[target] {
			return [][]string{a.chain(queue[i], towards)}
		}
		for _, parent := range a.parents[queue[i]] {
			if _, seen := towards[parent]; !seen {
				towards[parent], queue = queue[i], append(queue, parent)
			}
		}
	}
	known := slices.ContainsFunc(queue, func(index int32) bool { return a.direct[index] })
	var starts []int32
	for _, scope := range []dep.Scope{dep.Production, dep.Development} {
		for _, start := range queue {
			if a.scopes[start] == scope && (a.direct[start] || !known && start != target && len(a.parents[start]) == 0) {
				starts = append(starts, start)
			}
		}
	}
	var chains [][]string
	for _, start := range starts {
		chains = append(chains, a.chain(start, towards))
	}
	return chains
}

// maxChain bounds the steps that are spelled out, so that a long cycle does not give an answer quadratic in its size.
const maxChain = 32

// chain leaves out the middle of one that is longer than maxChain.
func (a ancestry) chain(at int32, towards map[int32]int32) []string {
	var indexes []int32
	for previous := dep.Local; at != previous; previous, at = at, towards[at] {
		indexes = append(indexes, at)
	}
	if len(indexes) <= maxChain {
		return a.steps(indexes)
	}
	const kept = 4
	middle := fmt.Sprintf("(%d more)", len(indexes)-2*kept)
	return slices.Concat(a.steps(indexes[:kept]), []string{middle}, a.steps(indexes[len(indexes)-kept:]))
}

func (a ancestry) steps(indexes []int32) []string {
	steps := make([]string, len(indexes))
	for i, index := range indexes {
		if locked := a.packages[index]; locked.Name == "" {
			steps[i] = "(excluded)"
		} else {
			steps[i] = locked.Name + "@" + locked.Version
		}
	}
	return steps
}
