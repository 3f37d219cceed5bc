package agent

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline"
	"github.com/blastradius/blastradius/pipeline/impact"
	"github.com/blastradius/blastradius/stages/deps/load"
)

// topic is what a brief is about.
type topic struct {
	pipeline.Subject
	file string
	// refs are the direct references, and pins all that is to be evaluated.
	refs []dep.Reference
	pins []dep.Pin
	// changed says that refs replace before.
	changed bool
	before  []dep.Reference
}

func (v *Visit) subject() pipeline.Subject {
	if v.linked == nil {
		name := cmp.Or(v.Repository.Label, v.Repository.Name)
		v.linked = new(pipeline.NewSubject(dep.Repository{Name: name, Files: v.files}, load.Tree{}))
	}
	return *v.linked
}

// about picks references, and the pins that stand for them.
func about(s pipeline.Subject, file string, wanted func(dep.Reference) bool) topic {
	t := topic{Subject: s, file: file}
	for _, ref := range s.References {
		if wanted(ref) {
			t.refs = append(t.refs, ref)
		}
	}
	for _, pin := range s.Pins {
		if slices.ContainsFunc(pin.Users, wanted) {
			t.pins = append(t.pins, pin)
		}
	}
	return t
}

func aboutFile(s pipeline.Subject, file string) topic {
	t := about(s, file, func(ref dep.Reference) bool { return isSetIn(file, ref) })
	if len(t.refs) == 0 {
		t.pins = lockedIn(s, func(lockfile string) bool { return lockfile == file })
	}
	return t
}

func lockedIn(s pipeline.Subject, wanted func(lockfile string) bool) []dep.Pin {
	return slices.DeleteFunc(slices.Clone(s.Pins), func(pin dep.Pin) bool { return pin.Lockfile == "" || !wanted(pin.Lockfile) })
}

// BriefFile is for an agent that reads a manifest or a lockfile.
func (v *Visit) BriefFile(ctx context.Context, file string) (report.Brief, error) {
	return v.brief(ctx, aboutFile(v.subject(), file))
}

// BriefChange describes how a file differs from an earlier state. Where no reference does, its notices are BriefFile's.
func (v *Visit) BriefChange(ctx context.Context, earlier impact.FileState) (report.Brief, error) {
	s, file, before := v.subject(), earlier.Path, earlier.References
	whole := aboutFile(s, file)
	was, now := specsOf(before), specsOf(whole.refs)
	differs := func(ref dep.Reference) bool { return !slices.Equal(was[ref.Canonical()], now[ref.Canonical()]) }
	t := about(s, file, func(ref dep.Reference) bool { return isSetIn(file, ref) && differs(ref) })
	t.before = slices.DeleteFunc(slices.Clone(before), func(ref dep.Reference) bool { return !differs(ref) })
	// A file that no longer parses has not lost its dependencies.
	t.changed = len(t.refs)+len(t.before) > 0 && len(unreadable(s, file)) == 0
	if !t.changed {
		t = whole
	}
	brief, err := v.brief(ctx, t)
	if err != nil {
		return brief, err
	}
	var undecided []report.Gap
	brief.Breaks, undecided, err = impact.OfEdit(ctx, v.Index, v.checkout(), earlier, v.State(file))
	brief.Gaps = append(brief.Gaps, undecided...)
	if err != nil || !t.changed {
		return brief, err
	}
	err = v.addUpgrades(ctx, &brief, t.before, t.refs)
	return brief, err
}

func specsOf(refs []dep.Reference) map[dep.Artifact][]string {
	specs := map[dep.Artifact][]string{}
	for _, ref := range refs {
		if list := specs[ref.Canonical()]; !slices.Contains(list, ref.Spec) {
			specs[ref.Canonical()] = slices.Sorted(slices.Values(append(list, ref.Spec)))
		}
	}
	return specs
}

func unreadable(s pipeline.Subject, file string) []report.Gap {
	return slices.DeleteFunc(slices.Clone(s.Gaps), func(gap report.Gap) bool { return gap.At.File != file || gap.Kind != report.GapUnreadable })
}

// gaps are what keeps a brief from being whole: the file itself, or a lockfile above it, was not read.
func (t topic) gaps() []report.Gap {
	return slices.DeleteFunc(slices.Clone(t.Gaps), func(gap report.Gap) bool {
		governs := gap.Decisive && t.file != "" && load.OnTheWay(gap.At.File, path.Dir(t.file)) && gap.Types != report.AnyType && dep.BearsOn(gap, t.refs)
		return !gap.Kind.HidesFile() || gap.At.File != t.file && !governs
	})
}

// Installed gives the references that installing the packages in the visited folder would replace.
func (v *Visit) Installed(packages []dep.Reference) []dep.Reference {
	asked, nearest := specsOf(packages), map[dep.Artifact]dep.Reference{}
	for _, ref := range v.subject().References {
		if asked[ref.Canonical()] != nil && load.OnTheWay(ref.File, v.within) && depth(ref.File) > depth(nearest[ref.Canonical()].File) {
			nearest[ref.Canonical()] = ref
		}
	}
	return slices.Collect(maps.Values(nearest))
}

// BriefInstall describes a command that installs packages in place of what Installed gave.
func (v *Visit) BriefInstall(ctx context.Context, packages, before []dep.Reference) (report.Brief, error) {
	packages = slices.DeleteFunc(slices.Clone(packages), func(ref dep.Reference) bool { return v.Index.Loader.Exclude.Artifact(ref.Artifact) })
	registries := dep.Repository{Files: v.files}.ScopeRegistries()
	for i := range packages {
		packages[i].Origin = registries.Origin(packages[i], v.within)
	}
	brief, err := v.brief(ctx, topic{Subject: v.subject(), refs: packages, pins: pinsOf(packages), changed: true, before: before})
	if err == nil {
		err = v.addUpgrades(ctx, &brief, before, placedLike(packages, before))
	}
	return brief, err
}

// depth is 0 for no file.
func depth(file string) int { return strings.Count(path.Join("top", file), "/") }

func pinsOf(refs []dep.Reference) []dep.Pin {
	pins := make([]dep.Pin, len(refs))
	for i, ref := range refs {
		pins[i] = dep.Pin{Reference: ref, Users: refs[i : i+1]}
	}
	return pins
}

// BriefMention is for a prompt with these words, in lower case, of which some may name this repository's artifacts.
func (v *Visit) BriefMention(ctx context.Context, words map[string]bool) (report.Brief, error) {
	return v.brief(ctx, about(v.subject(), "", func(ref dep.Reference) bool { return words[strings.ToLower(ref.Name)] }))
}
