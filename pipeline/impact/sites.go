package impact

import (
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/index"
	"github.com/blastradius/blastradius/stages/diff/contract"
)

// siteReader reads consumers from the index, once for each artifact. Its cost does not grow with the rest of the index.
type siteReader struct {
	index.Index
	sites     map[dep.Artifact][]contract.Site
	published map[int64][]dep.Publication
	// callers are the files of a repository that may call its local parts.
	callers map[int64][]dep.File
}

func newSiteReader(indexed index.Index) *siteReader {
	return &siteReader{indexed, map[dep.Artifact][]contract.Site{}, map[int64][]dep.Publication{}, map[int64][]dep.File{}}
}

func (r *siteReader) of(ctx context.Context, artifact dep.Artifact) ([]contract.Site, error) {
	if sites, ok := r.sites[artifact.Canonical()]; ok {
		return sites, nil
	}
	uses, err := r.Store.Uses(ctx, []dep.Artifact{artifact})
	var sites []contract.Site
	for len(uses) > 0 && err == nil {
		own := uses[:countLeading(uses, func(use dep.Use) bool { return use.Indexed == uses[0].Indexed })]
		var files []dep.File
		files, err = r.Store.SomeFiles(ctx, own[0].Indexed, func(path string) bool {
			return slices.ContainsFunc(own, func(use dep.Use) bool { return contract.Needs(use.Reference, path) })
		})
		for _, use := range own {
			sites = append(sites, contract.Sites(use, files)...)
		}
		uses = uses[len(own):]
	}
	r.sites[artifact.Canonical()] = sites
	return sites, err
}

func countLeading[T any](items []T, belongs func(T) bool) int {
	if i := slices.IndexFunc(items, func(item T) bool { return !belongs(item) }); i >= 0 {
		return i
	}
	return len(items)
}

// reached is a site that a change has reached, with how it got there.
type reached struct {
	site contract.Site
	row  report.Impact
}

// chain follows a change from the direct sites through all that their repositories publish, breadth first.
// Each artifact is followed once, by its shortest path, which also ends cycles.
func (r *siteReader) chain(ctx context.Context, release contract.Release, direct []contract.Site) ([]report.Impact, error) {
	var queue []reached
	for _, site := range direct {
		queue = append(queue, reached{site, site.Row(release.Arrives(site.Reference, release.Version))})
	}
	slices.SortStableFunc(queue, func(a, b reached) int { return int(a.row.Arrives) - int(b.row.Arrives) })
	followed := map[unitKey]bool{keyOf(release.Unit): true}
	var rows []report.Impact
	for i := 0; i < len(queue); i++ {
		further, err := r.onward(ctx, queue[i], followed)
		if err != nil {
			return nil, err
		}
		rows, queue = append(rows, queue[i].row), append(queue, further...)
	}
	return rows, nil
}

type unitKey struct {
	dep.Artifact
	subpath string
}

func keyOf(unit contract.Unit) unitKey { return unitKey{unit.Canonical(), unit.Subpath} }

func (r *siteReader) onward(ctx context.Context, from reached, followed map[unitKey]bool) (links []reached, err error) {
	published, known := r.published[from.site.Indexed]
	if !known {
		if published, err = r.Store.Publications(ctx, from.site.Indexed); err != nil {
			return nil, err
		}
		r.published[from.site.Indexed] = published
	}
	for _, publication := range published {
		sites, err := r.of(ctx, publication.Artifact)
		if err != nil {
			return nil, err
		}
		for unit, own := range unitsOf(publication, sites) {
			if followed[keyOf(unit)] {
				continue
			}
			carries, err := r.carries(ctx, unit, from.site)
			if err != nil {
				return nil, err
			}
			if !carries {
				continue
			}
			followed[keyOf(unit)] = true
			for _, site := range own {
				// A change arrives no sooner than at the slowest step on its way.
				row := site.Row(max(from.row.Arrives, unit.Arrives(site.Reference, "")))
				row.Via = append(slices.Clip(from.row.Via), report.Hop{Repository: from.site.Repository, Artifact: unit.Name()})
				links = append(links, reached{site, row})
			}
		}
	}
	return links, nil
}

// carries reports whether a unit's consumers get what a site of its repository names, directly or through a local part.
func (r *siteReader) carries(ctx context.Context, unit contract.Unit, site contract.Site) (bool, error) {
	if unit.Carries(site.Reference) {
		return true, nil
	}
	if !contract.KindOf(unit.Type).HasInterface() {
		return false, nil
	}
	files, known := r.callers[site.Indexed]
	if !known {
		var err error
		files, err = r.Store.SomeFiles(ctx, site.Indexed, func(path string) bool { return len(contract.Definable(path)) > 0 })
		if err != nil {
			return false, err
		}
		r.callers[site.Indexed] = files
	}
	return slices.ContainsFunc(unit.WithParts(files), func(part contract.Unit) bool { return part.Carries(site.Reference) }), nil
}

// unitsOf groups a publication's sites by the part that they use, in order.
func unitsOf(publication dep.Publication, sites []contract.Site) iter.Seq2[contract.Unit, []contract.Site] {
	bySubpath := map[string][]contract.Site{}
	for _, site := range sites {
		bySubpath[site.Subpath] = append(bySubpath[site.Subpath], site)
	}
	return func(yield func(contract.Unit, []contract.Site) bool) {
		for _, subpath := range slices.Sorted(maps.Keys(bySubpath)) {
			if !yield(contract.Unit{Publication: publication, Subpath: subpath}, bySubpath[subpath]) {
				return
			}
		}
	}
}
