package fix

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline"
	"github.com/blastradius/blastradius/stages/deps/climb"
	"github.com/blastradius/blastradius/stages/deps/evaluate"
)

// state is the files at some point of the plan, and what a check says of them.
type state struct {
	files overlay
	facts []dep.File
	pipeline.Examined
	open []open
}

// open is a finding in one lockfile, or in a manifest that has none.
type open struct {
	identity
	finding report.Finding
	pins    []*dep.Pin
}

// identity tells a finding from the others without a line number, which an edit may shift.
type identity struct {
	strand
	version string
}

// strand is one flaw of one package in one place, whatever the version.
type strand struct {
	place string
	dep.Artifact
	flaw string
}

func placeOf(pin *dep.Pin) string { return cmp.Or(pin.Lockfile, pin.File) }

func (r *run) examine(ctx context.Context, files overlay, facts []dep.File) (*state, error) {
	examined, err := r.Checker.Examine(ctx, dep.Repository{Name: r.name, Files: facts}, r.Tree, r.Filter)
	if err != nil {
		return nil, err
	}
	s := &state{files: files, facts: facts, Examined: examined}
	type pinned struct{ file, kind, name, version string }
	pins := map[pinned][]*dep.Pin{}
	for i := range s.Pins {
		if pin := &s.Pins[i]; s.Evaluator.Knows(pin.Artifact) {
			key := pinned{pin.File, string(pin.Type), pin.Name, cmp.Or(pin.InUse(), pin.Spec)}
			pins[key] = append(pins[key], pin)
		}
	}
	positions := map[identity]int{}
	for _, finding := range s.Findings {
		artifact := finding.Artifact()
		for _, pin := range pins[pinned{finding.At.File, artifact.Type, artifact.Name, artifact.Pin()}] {
			id := identity{strand{placeOf(pin), pin.Canonical(), finding.Vulnerability().Identity()}, climb.From(pin)}
			if _, known := positions[id]; !known {
				positions[id] = len(s.open)
				s.open = append(s.open, open{identity: id, finding: finding})
			}
			s.open[positions[id]].pins = append(s.open[positions[id]].pins, pin)
		}
	}
	return s, nil
}

// recheck reads again the files that changed, and those that were read with one of them.
func (r *run) recheck(ctx context.Context, files overlay) (*state, error) {
	changed := files.since(r.now.files)
	facts := slices.Clone(r.now.facts)
	for i, file := range facts {
		if slices.ContainsFunc(changed, func(name string) bool { _, wasRead := file.Inputs.Stamps[name]; return wasRead }) {
			facts[i] = r.Checker.Index.Loader.File(files, file.Path)
		}
	}
	return r.examine(ctx, files, facts)
}

// file is the zero value for a path that no format reads.
func (s *state) file(name string) dep.File {
	if at, found := slices.BinarySearchFunc(s.facts, name, func(file dep.File, name string) int { return strings.Compare(file.Path, name) }); found {
		return s.facts[at]
	}
	return dep.File{}
}

// judge gives the findings that a reference would have.
func (s *state) judge(ref dep.Reference) []report.Finding {
	return s.Evaluator.Advisories(dep.Inventory{Pins: []dep.Pin{{Reference: ref}}}, evaluate.NearestPath)
}

// asksFor reports whether a finding is one that the request is about.
func (r Request) asksFor(finding report.Finding) bool {
	isNamed := r.ID == "" || slices.ContainsFunc(finding.Vulnerability().Names(), func(name string) bool { return strings.EqualFold(name, r.ID) })
	// What an image has without a fix is only counted, unless it is named.
	isCounted := r.ID == "" && finding.Vulnerability().IsOnlyCounted()
	return finding.Rule == report.RuleAdvisory && isNamed && !isCounted && finding.Severity.Meets(r.Floor)
}

// wanted lists the findings that are to be cleared.
func (r *run) wanted(s *state) []open {
	return slices.DeleteFunc(slices.Clone(s.open), func(o open) bool { return !r.asksFor(o.finding) || !s.Shows(o.finding) })
}

// remaining says why each wanted finding is still there.
func (r *run) remaining(first *state) (left []report.Remaining) {
	for _, o := range r.wanted(r.now) {
		// A commit that was just taken from its tag is known to be that version, though a check has only the comment.
		if o.finding.Vulnerability().Unlikely && !slices.ContainsFunc(first.open, func(was open) bool { return was.identity == o.identity && was.finding.Vulnerability().Unlikely }) {
			continue
		}
		reason := r.blocked[o.identity]
		reason.Finding, reason.Because = o.finding, cmp.Or(reason.Because, "the steps did not settle: run fix again")
		left = append(left, reason)
	}
	return left
}
