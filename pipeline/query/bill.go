package query

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline"
	"github.com/blastradius/blastradius/stages/deps/load"
)

// Bill lists what the tree at a path locks. Repositories inside it count as parts of it.
func Bill(ctx context.Context, loader load.Loader, path string) (report.Bill, error) {
	loader.Details = true
	trees, err := loader.DiscoverAll(ctx, []string{path})
	if err != nil {
		return report.Bill{}, err
	}
	if len(trees) == 0 {
		return report.Bill{}, errors.New(path + " is excluded in your settings")
	}
	top := slices.MinFunc(trees, func(a, b load.Tree) int { return len(a.Dir) - len(b.Dir) })
	b := billBuilder{Bill: report.Bill{Repository: top.Name()}, positions: map[release]int{}}
	labels := load.Labels(trees)
	for _, tree := range trees {
		change, err := loader.Tree(tree, nil)
		if err != nil {
			return report.Bill{}, err
		}
		b.addRepository(pipeline.NewSubject(dep.Repository{Name: labels[tree.Dir], Files: change.Read}, tree))
	}
	for i := range b.Packages {
		b.Packages[i].Needs = lists.Distinct(b.Packages[i].Needs)
	}
	return b.Bill, nil
}

type billBuilder struct {
	report.Bill
	positions map[release]int
}

type release struct {
	dep.Artifact
	version string
}

func (b *billBuilder) addRepository(s pipeline.Subject) {
	b.Gaps = append(b.Gaps, s.Gaps...)
	nodes := map[dep.Node]int{}
	var open []dep.Pin
	for _, pin := range s.Pins {
		switch {
		case !isInstalled(pin):
		case releaseOf(pin).version == "":
			open = append(open, pin)
		default:
			nodes[pin.Node] = b.add(s.Repository, pin)
		}
	}
	for _, pin := range s.Pins {
		from, isListed := nodes[pin.Node]
		if !isListed || pin.Node.Lock == nil {
			continue
		}
		for _, index := range pin.Node.Lock.Packages[pin.Node.Index].Needs {
			if to, ok := nodes[dep.Node{Lock: pin.Node.Lock, Index: index}]; ok && to != from {
				b.Packages[from].Needs = append(b.Packages[from].Needs, to)
			}
		}
	}
	if len(open) > 0 {
		reason := "left out of the SBOM, since nothing selects one version: " + report.Count(len(open), "dependency", "dependencies")
		b.Gaps = append(b.Gaps, report.Gap{At: open[0].At(s.Repository), Kind: report.GapUnlocked, Reason: reason})
	}
}

// isInstalled is false for the pins that only stand for a risk: a peer range, the go line, and a Go module that another replaces.
func isInstalled(pin dep.Pin) bool {
	isReplaced := pin.Type == ecosystem.GoModule && pin.Origin != dep.Registry && pin.Origin != dep.PrivateRegistry
	return !isReplaced && (pin.Scope != dep.Peer || pin.Lockfile != "")
}

// releaseOf takes the tag of an image or action as its version, since no lockfile will ever say more.
func releaseOf(pin dep.Pin) release {
	version := pin.InUse()
	if pin.Type == ecosystem.DockerImage || pin.Type == ecosystem.GitHubAction {
		version = cmp.Or(pin.Spec, version)
	}
	return release{pin.Canonical(), version}
}

// add gives the position of the pin's package.
func (b *billBuilder) add(repository string, pin dep.Pin) int {
	key := releaseOf(pin)
	position, isKnown := b.positions[key]
	if !isKnown {
		position = len(b.Packages)
		b.positions[key] = position
		b.Packages = append(b.Packages, report.BillPackage{Reference: pin.LockedRow(repository)})
		b.Packages[position].Version = key.version
	}
	listed := &b.Packages[position]
	listed.Direct = listed.Direct || len(pin.Users) > 0
	listed.Dev = listed.Dev && pin.Scope == dep.Development
	if advisory.Describes(pin.Reference) || pin.Origin == dep.PrivateRegistry {
		listed.PURL = pin.Type.PURL(pin.Name, key.version)
	}
	if pin.Node.Lock == nil {
		return position
	}
	if details := pin.Node.Lock.Packages[pin.Node.Index].Details; details != nil {
		listed.License = cmp.Or(listed.License, details.License)
		listed.Hashes = lists.Distinct(append(listed.Hashes, details.Hashes...))
	}
	return position
}
