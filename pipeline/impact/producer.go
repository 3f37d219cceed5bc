package impact

import (
	"context"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/lists"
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
		if err := d.examine(ctx, u, d.successor(u.Publication, after)); err != nil {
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

// successor is a publication after the change, wherever it has moved, with the tags of all its builds that the change touches.
func (d *diff) successor(was dep.Publication, after []dep.Publication) dep.Publication {
	sameName := slices.DeleteFunc(slices.Clone(after), func(p dep.Publication) bool { return p.Artifact != was.Artifact })
	if len(sameName) == 0 {
		if contract.KindOf(was.Type).NamedByManifest {
			was.Folder = "/" // This matches no file: a chart that is renamed in place no longer exists for its users.
		}
		return was
	}
	now := sameName[max(slices.IndexFunc(sameName, func(p dep.Publication) bool { return p.Folder == was.Folder }), 0)]
	now.Tags = nil
	for _, build := range sameName {
		if len(build.Tags) > 0 && d.firstChanged(contract.Unit{Publication: build}) != "" {
			now.Tags = append(now.Tags, build.Tags...)
		}
	}
	return now
}

// firstChanged is the first changed file that the unit, or a local part that it calls, is made from; empty for none.
func (d *diff) firstChanged(unit contract.Unit) string {
	for _, part := range unit.WithParts(d.before.facts) {
		if i := slices.IndexFunc(d.changed, part.MadeFrom); i >= 0 {
			return d.changed[i]
		}
	}
	return ""
}

// touched is a unit, the first of its files that changed, and its consumers.
type touched struct {
	contract.Unit
	file  string
	sites []contract.Site
}

func (d *diff) touchedUnits(ctx context.Context, published dep.Publication) ([]touched, error) {
	if !contract.KindOf(published.Type).HasParts && d.firstChanged(contract.Unit{Publication: published}) == "" {
		return nil, nil
	}
	sites, err := d.sites.of(ctx, published.Artifact)
	var units []touched
	for unit, own := range unitsOf(published, sites) {
		if file := d.firstChanged(unit); file != "" {
			units = append(units, touched{unit, file, own})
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
	release.Tags = now.Tags
	if len(u.sites) > 0 {
		release.Version = d.releases.named(u.Publication, now)
		u.sites = release.NotAhead(u.sites, release.Version)
	}
	if len(u.sites) > 0 && release.Version == "" {
		release.Version = d.releases.nextMajor(now, u.sites)
	}
	before, after := d.before.interfaces(d.identity.Name), d.after.interfaces(d.identity.Name)
	if contract.KindOf(u.Type).HasInterface() && !before.read(u.Unit).Exists() && u.Subpath == "" {
		return nil // The repository has the name that the sites use, but no such interface.
	}
	changes := changesBetween(before, after, u.Unit, contract.Unit{Publication: now, Subpath: u.Subpath})
	unread := lists.Distinct(slices.Concat(after.gaps, before.gaps))
	d.gaps = append(d.gaps, unread...)
	if !report.Decisive(unread) {
		findings, gaps := release.Breaks(changes, u.sites, func(site contract.Site) report.Arrival {
			return release.Arrives(site.Reference, release.Version)
		})
		d.findings = append(d.findings, findings...)
		d.gaps = append(d.gaps, gaps...)
	}
	if len(u.sites) == 0 || !d.listsReach(u.Type) {
		return nil
	}
	rows, err := d.sites.chain(ctx, release, u.sites)
	d.findings = append(d.findings, release.Downstream(u.file, rows))
	return err
}
