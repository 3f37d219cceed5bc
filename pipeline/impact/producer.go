package impact

import (
	"context"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/diff/contract"
)

// followPublications examines each unit that was published before the change, and that the change touches.
func (d *diff) followPublications(ctx context.Context) error {
	var units []touched
	for _, was := range d.ownPublications(d.before.facts) {
		more, err := d.touchedUnits(ctx, was)
		if err != nil {
			return err
		}
		for _, u := range more {
			units = withUnit(units, u)
		}
	}
	after := d.ownPublications(d.after.facts)
	for _, u := range units {
		d.reached = append(d.reached, u.Artifact)
		if err := d.examine(ctx, u, successor(u.Publication, after)); err != nil {
			return err
		}
	}
	return nil
}

// ownPublications also has a fork's publications under the names of its upstream.
func (d *diff) ownPublications(files []dep.File) []dep.Publication {
	own := d.Publications(d.identity.Key, d.identity.Name, files)
	if d.upstream.Key == "" {
		return own
	}
	upstream := d.Publications(d.upstream.Key, d.upstream.Name, files)
	return append(upstream, own...)
}

// withUnit keeps each unit once. A module has one interface, whether it is taken from git or from a registry.
func withUnit(units []touched, u touched) []touched {
	for i, other := range units {
		if keyOf(other.Unit) == keyOf(u.Unit) {
			return units
		}
		if contract.KindOf(u.Type).HasAliases && other.Type == u.Type && other.Folder == u.Folder && other.Subpath == u.Subpath {
			if len(u.sites) > len(other.sites) {
				units[i].Unit = u.Unit
			}
			units[i].sites = slices.Concat(other.sites, u.sites)
			return units
		}
	}
	return append(units, u)
}

// successor is a publication after the change, wherever it has moved.
func successor(was dep.Publication, after []dep.Publication) dep.Publication {
	namesakes := slices.DeleteFunc(slices.Clone(after), func(p dep.Publication) bool { return p.Artifact != was.Artifact })
	if len(namesakes) == 0 {
		if contract.KindOf(was.Type).NamedByManifest {
			was.Folder = "/" // No file lies there: a chart that is renamed in place is gone for its users.
		}
		return was
	}
	return namesakes[max(slices.IndexFunc(namesakes, func(p dep.Publication) bool { return p.Folder == was.Folder }), 0)]
}

// touched is a unit, the first of its files that changed, and its consumers.
type touched struct {
	contract.Unit
	file  string
	sites []contract.Site
}

func (d *diff) touchedUnits(ctx context.Context, published dep.Publication) ([]touched, error) {
	if !contract.KindOf(published.Type).HasParts && !slices.ContainsFunc(d.changed, contract.Unit{Publication: published}.MadeFrom) {
		return nil, nil
	}
	sites, err := d.sites.of(ctx, published.Artifact)
	var units []touched
	for unit, own := range unitsOf(published, sites) {
		if i := slices.IndexFunc(d.changed, unit.MadeFrom); i >= 0 {
			units = append(units, touched{unit, d.changed[i], own})
		}
	}
	for _, file := range d.changed {
		if unit, ok := contract.Evident(published, file); ok {
			units = append(units, touched{unit, file, nil})
		}
	}
	return units, err
}

func (d *diff) examine(ctx context.Context, u touched, now dep.Publication) error {
	release := contract.Release{Repository: d.identity.Name, Unit: u.Unit}
	if len(u.sites) > 0 {
		release.Version = d.releases.named(u.Publication, now)
		u.sites = contract.NotAhead(u.sites, release.Version)
	}
	if len(u.sites) > 0 && release.Version == "" {
		release.Version = d.releases.nextMajor(now, u.sites)
	}
	before, beforeGaps := d.before.interfaceOf(d.identity.Name, u.Unit)
	if contract.KindOf(u.Type).HasInterface() && !before.Exists() && u.Subpath == "" {
		return nil // The repository only shares its name with what they use.
	}
	after, gaps := d.after.interfaceOf(d.identity.Name, contract.Unit{Publication: now, Subpath: u.Subpath})
	if gaps = append(gaps, beforeGaps...); len(gaps) == 0 {
		var findings []report.Finding
		findings, gaps = release.Breaks(contract.Compare(before, after), u.sites, func(site contract.Site) report.Arrival {
			return contract.Arrives(site.Reference, release.Version)
		})
		d.findings = append(d.findings, findings...)
	}
	if d.gaps = append(d.gaps, gaps...); len(u.sites) == 0 || !d.listsReach(u.Type) {
		return nil
	}
	rows, err := d.sites.chain(ctx, release, u.sites)
	d.findings = append(d.findings, release.Downstream(u.file, rows))
	return err
}
