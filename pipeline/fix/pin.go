package fix

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/relock"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/version"
	"github.com/blastradius/blastradius/stages/deps/formats/actions"
)

type tagLister = func(ctx context.Context, address string) (map[string]string, error)

// remembered asks for each repository's tags once, however many checkouts use it.
func remembered(list tagLister) tagLister {
	var known sync.Map
	return func(ctx context.Context, address string) (map[string]string, error) {
		once, _ := known.LoadOrStore(address, sync.OnceValues(func() (map[string]string, error) { return list(ctx, address) }))
		return once.(func() (map[string]string, error))()
	}
}

func (r *run) tagsOf(ctx context.Context, action dep.Reference) (map[string]string, error) {
	address := "https://" + action.Name
	if strings.Count(action.Name, "/") == 1 {
		address = "https://github.com/" + action.Name
	}
	tags, err := r.Tags(ctx, address)
	if err != nil {
		return nil, fmt.Errorf("the tags of %s could not be listed: %w", action.Name, err)
	}
	return tags, nil
}

// pinActions holds each action that names a tag to that tag's commit.
func (r *run) pinActions(ctx context.Context) error {
	type use struct{ file, name, spec string }
	useOf := func(ref dep.Reference) use { return use{ref.File, ref.Name, ref.Spec} }
	for _, first := range lists.DistinctBy(r.now.References, useOf) {
		if first.Type != ecosystem.GitHubAction || first.Pinning() == version.SHA || !r.now.Covers(first) {
			continue
		}
		// Earlier edits have moved the places.
		alike := slices.DeleteFunc(slices.Clone(r.now.References), func(ref dep.Reference) bool { return useOf(ref) != useOf(first) })
		tags, err := r.tagsOf(ctx, first)
		isDecisive := err != nil
		if err == nil {
			err = r.pinAction(ctx, alike, tags)
		}
		if err != nil {
			r.gaps = append(r.gaps, report.Gap{At: first.At(r.name), Types: dep.SetOf(first.Type), Reason: "not pinned: " + err.Error(), Decisive: isDecisive})
		}
	}
	return ctx.Err()
}

func (r *run) pinAction(ctx context.Context, uses []dep.Reference, tags map[string]string) error {
	first := uses[0]
	named := strings.TrimPrefix(first.Spec, "refs/tags/")
	commit := tags[named]
	if commit == "" {
		return fmt.Errorf("%s has no tag called %s, and a branch has no version to hold it to", first.Name, named)
	}
	tag := named
	if first.Pinning() != version.Exact {
		var alike []string
		for other, at := range tags {
			if at == commit && (first.Pinning() != version.Partial || first.Takes(other) == version.Yes) {
				alike = append(alike, other)
			}
		}
		tag = cmp.Or(version.MostExact(alike), named)
	}
	var edits []dep.Edit
	for _, ref := range uses {
		if ref.Span.Spec.IsZero() || !relock.IsPlainWord(tag) {
			return errNoPlace
		}
		edits = append(edits, actions.Pin(r.now.files.saved(ref.File), ref, commit, tag)...)
	}
	after, err := r.recheck(ctx, r.now.files.edited(edits))
	if err != nil {
		return err
	}
	change := compare(r.now, after)
	for _, o := range after.open {
		if flaw := o.finding.Vulnerability(); o.pins[0].Spec == commit && flaw.Malware && o.finding.Certainty == report.Affected {
			return fmt.Errorf("%s %s is malware, by %s", first.Name, tag, flaw.ID)
		}
	}
	if err := r.checkGaps(after); err != nil {
		return err
	}
	r.keep(after, report.FixStep{
		Kind: report.StepPin, File: first.File, Type: string(first.Type), Name: first.Name, From: first.Spec, To: tag, Commit: commit,
		Clears: lists.Map(change.cleared, func(o open) report.Finding { return o.finding }),
	})
	return nil
}

// movePinned takes an action that is pinned to a commit to that of a later version.
func (r *run) movePinned(ctx context.Context, ref dep.Reference, to string) ([]dep.Edit, error) {
	tags, err := r.tagsOf(ctx, ref)
	if err != nil {
		return nil, err
	}
	bare := strings.TrimPrefix(to, "v")
	for _, tag := range []string{"v" + bare, bare} {
		if tags[tag] != "" {
			return actions.Pin(r.now.files.saved(ref.File), ref, tags[tag], tag), nil
		}
	}
	return nil, fmt.Errorf("%s has no tag for version %s", ref.Name, to)
}

// commitOf is the commit to which an action is pinned at a version, in a pin's file; empty for anything else.
func (s *state) commitOf(pin *dep.Pin, at string) string {
	for _, ref := range s.References {
		if ref.File == pin.File && ref.Artifact == pin.Artifact && ref.Hint == at && at != "" {
			return ref.Spec
		}
	}
	return ""
}
