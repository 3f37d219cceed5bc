package rank

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/version"
)

// shared is one artifact's direct references, across repositories.
type shared struct {
	uses         []*dep.Use
	repositories int
	// versions are worst-pinned first.
	versions []*versionUse
}

type versionUse struct {
	label        string
	wanted       version.Wanted
	pinning      version.Pinning
	repositories []string
}

func label(ref dep.Reference) string { return ref.Wanted().Text }

// References keeps the types apart, and in each puts the worst-pinned first, since a change reaches them soonest.
func References(refs []report.Reference) {
	order := pinningOrder()
	slices.SortStableFunc(refs, func(a, b report.Reference) int {
		return cmp.Or(strings.Compare(a.Type, b.Type), cmp.Compare(order[a.Pinning], order[b.Pinning]))
	})
}

// groupUses takes uses in order of repository. Peer ranges are wide on purpose, so they are left out.
func groupUses(lists ...[]dep.Use) []shared {
	byArtifact := map[dep.Artifact][]*dep.Use{}
	for _, uses := range lists {
		for i, use := range uses {
			if use.Scope != dep.Peer {
				byArtifact[use.Canonical()] = append(byArtifact[use.Canonical()], &uses[i])
			}
		}
	}
	var groups []shared
	for _, uses := range byArtifact {
		groups = append(groups, newShared(uses))
	}
	return groups
}

func newShared(uses []*dep.Use) shared {
	group := shared{uses: uses}
	byLabel := map[string]*versionUse{}
	for i, use := range uses {
		if i == 0 || use.Repository != uses[i-1].Repository {
			group.repositories++
		}
		name := label(use.Reference)
		if byLabel[name] == nil {
			byLabel[name] = &versionUse{label: name, wanted: use.Wanted(), pinning: version.SHA}
		}
		used := byLabel[name]
		used.pinning = min(used.pinning, use.Pinning())
		if n := len(used.repositories); n == 0 || used.repositories[n-1] != use.Repository {
			used.repositories = append(used.repositories, use.Repository)
		}
	}
	group.versions = slices.SortedFunc(maps.Values(byLabel), func(a, b *versionUse) int {
		return cmp.Or(cmp.Compare(a.pinning, b.pinning), len(b.repositories)-len(a.repositories), strings.Compare(a.label, b.label))
	})
	return group
}

// drifts reports whether some repository lacks a version that another one uses.
func (s shared) drifts() bool {
	return slices.ContainsFunc(s.versions, func(v *versionUse) bool { return len(v.repositories) < s.repositories })
}

// Describe says how one artifact is pinned. It takes its uses in order of repository, and is not ok if all are peers.
func Describe(uses []dep.Use) (report.SharedArtifact, bool) {
	groups := groupUses(uses)
	if len(groups) == 0 {
		return report.SharedArtifact{}, false
	}
	return groups[0].describe(), true
}

// Hygiene puts the worst-pinned first, then the most used, then those that drift.
func Hygiene(artifacts []report.SharedArtifact) {
	order := pinningOrder()
	slices.SortFunc(artifacts, func(a, b report.SharedArtifact) int {
		return cmp.Or(
			cmp.Compare(order[a.Pinning], order[b.Pinning]), b.Repositories-a.Repositories, len(b.Versions)-len(a.Versions),
			strings.Compare(a.Name, b.Name), strings.Compare(a.Type, b.Type),
		)
	})
}

func pinningOrder() map[string]version.Pinning {
	order := map[string]version.Pinning{}
	for pinning := range version.SHA + 1 {
		order[pinning.String()] = pinning
	}
	return order
}

func (s shared) describe() report.SharedArtifact {
	artifact := report.SharedArtifact{
		Type: string(s.uses[0].Type), Name: s.uses[0].Name,
		Pinning: s.versions[0].pinning.String(), Repositories: s.repositories, Drift: s.drifts(),
	}
	for _, used := range s.versions {
		artifact.Versions = append(artifact.Versions,
			report.VersionUse{Version: used.label, Pinning: used.pinning.String(), Repositories: used.repositories})
	}
	return artifact
}
