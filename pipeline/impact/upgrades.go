package impact

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/stages/diff/contract"
)

// upgrade is one pin that the diff moves, and the repository's own sites that now have it.
type upgrade struct {
	was   dep.Reference
	sites []contract.Site
}

// checkUpgrades compares the producer's interface at the old pin and the new, and looks at this repository's own calls.
func (d *diff) checkUpgrades(ctx context.Context) error {
	for _, moved := range d.upgrades() {
		producers, err := d.Store.Producers(ctx, moved.was.Artifact)
		if err != nil {
			return err
		}
		if len(producers) == 0 && d.isEdit {
			continue // Most pins are of public artifacts, and an agent can do nothing about that.
		}
		problem := errors.New("no indexed repository publishes it")
		for _, producer := range producers {
			problem = d.checkUpgrade(ctx, moved, producer)
			if problem == nil {
				break
			}
		}
		if first := moved.sites[0]; problem != nil {
			reason := fmt.Sprintf("the interface of %s at %s was not compared: %v", first.Name, first.Spec, problem)
			d.gaps = append(d.gaps, report.Gap{At: first.At(first.Repository), Reason: reason})
		}
	}
	return nil
}

func (d *diff) upgrades() []*upgrade {
	type move struct {
		unitKey
		from, to string
	}
	var upgrades []*upgrade
	known := map[move]*upgrade{}
	before := dep.Repository{Name: d.identity.Name, Files: d.before.facts}.WithNamespace()
	after := dep.Repository{Name: d.identity.Name, Files: d.after.facts}.WithNamespace()
	for _, file := range after {
		i := slices.IndexFunc(before, func(f dep.File) bool { return f.Path == file.Path })
		if i < 0 || !slices.Contains(d.changed, file.Path) {
			continue
		}
		for at, ref := range file.References {
			was, ok := predecessor(file.References, at, before[i].References)
			if !ok || was.Spec == ref.Spec || !contract.KindOf(ref.Type).HasInterface() {
				continue
			}
			for _, site := range contract.Sites(dep.Use{Repository: d.identity.Name, Reference: ref}, d.after.facts) {
				key := move{unitKey{ref.Canonical(), site.Subpath}, was.Spec, ref.Spec}
				if known[key] == nil {
					known[key] = &upgrade{was: was}
					upgrades = append(upgrades, known[key])
				}
				site.IsUpgraded = true
				known[key].sites = append(known[key].sites, site)
			}
		}
	}
	return upgrades
}

// predecessor pairs a file's nth use of a unit with its nth use before, or with the last if there were fewer.
func predecessor(refs []dep.Reference, at int, before []dep.Reference) (dep.Reference, bool) {
	isOther := func(other dep.Reference) bool {
		return other.Canonical() != refs[at].Canonical() || other.Subpath != refs[at].Subpath
	}
	before = slices.DeleteFunc(slices.Clone(before), isOther)
	if len(before) == 0 {
		return dep.Reference{}, false
	}
	return before[min(len(slices.DeleteFunc(slices.Clone(refs[:at]), isOther)), len(before)-1)], true
}

func (d *diff) checkUpgrade(ctx context.Context, moved *upgrade, producer store.Repository) error {
	checkout, ok := git.At(producer.Folder)
	if !ok {
		return fmt.Errorf("%s has no checkout on this machine", producer.Label)
	}
	tags, err := checkout.Tags(ctx)
	if err != nil {
		return err
	}
	var commits [2]string
	for i, ref := range []dep.Reference{moved.was, moved.sites[0].Reference} {
		commits[i], _, err = checkout.Span(ctx, tagFor(ref, tags), tagFor(ref, tags))
		if err != nil || tagFor(ref, tags) == "" {
			return fmt.Errorf("%s has no tag for %q: fetch its tags", producer.Folder, ref.Spec)
		}
	}
	published, err := d.Store.Publications(ctx, producer.ID)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(published, func(p dep.Publication) bool { return p.Canonical() == moved.was.Canonical() })
	unit := contract.Unit{Publication: published[i], Subpath: moved.sites[0].Subpath}
	return withRevisions(ctx, checkout, commits[0], commits[1], func(from, to git.Files) error {
		before, after := revision{Files: from}.interfaces(producer.Label), revision{Files: to}.interfaces(producer.Label)
		changes := changesBetween(before, after, unit, unit)
		for _, gap := range slices.Concat(after.gaps, before.gaps) {
			if gap.Decisive {
				return fmt.Errorf("%s %s", gap.At.File, gap.Reason)
			}
		}
		d.gaps = append(d.gaps, after.gaps...)
		release := contract.Release{Repository: d.identity.Name, Unit: unit, Version: moved.sites[0].Spec}
		findings, gaps := release.Breaks(changes, moved.sites, func(contract.Site) report.Arrival { return report.AtMerge })
		d.addOwnBreaks(findings)
		d.gaps = append(d.gaps, gaps...)
		return nil
	})
}

// addOwnBreaks points each finding at this repository's line, which is the one to change.
func (d *diff) addOwnBreaks(findings []report.Finding) {
	for _, finding := range findings {
		if len(finding.Reach) > 0 {
			finding.At = append(slices.Clip(finding.Reach[0].Uses), finding.Reach[0].At)[0]
			d.findings = append(d.findings, finding)
		}
	}
}
