package evaluate

import (
	"cmp"
	"maps"
	"slices"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
)

// installed is a source package in one release of a distribution.
type installed struct {
	kind    ecosystem.Type
	release string
	dep.SourcePackage
}

// distributionFlaw is one CVE: the records that are about it alone, and the matching bulletins that fix it among others.
type distributionFlaw struct{ own, bulletins flaw }

// judgeInstalled gives a verdict for each CVE, whichever ids its records have.
func judgeInstalled(pkg installed, advisories []advisory.Advisory) []verdict {
	q := question{target: target{Artifact: dep.Artifact{Type: pkg.kind, Name: pkg.Name}}, version: pkg.Version}
	matches := matcherFor(q)
	flaws := flawsByCVE(inRelease(advisories, pkg.release), func(r record) bool {
		_, ok := q.decide(matches, r)
		return ok
	})
	var verdicts []verdict
	for _, id := range slices.Sorted(maps.Keys(flaws)) {
		deciding := flaws[id].own
		if len(deciding) == 0 {
			deciding = flaws[id].bulletins
		}
		matched, m := deciding.match(q, matches)
		v := describe(deciding, matched, m)
		v.ID, v.Aliases = id, nil
		for _, bulletin := range flaws[id].bulletins {
			v.Records = append(v.Records, bulletin.ID)
		}
		v.Records = slices.Compact(slices.Sorted(slices.Values(v.Records)))
		if !slices.Contains(v.Records, id) {
			v.Aliases = []string{id}
		}
		if !m.blind {
			v.FixedIn = deciding.fixAfter(q.claimed()).String()
		}
		verdicts = append(verdicts, v)
	}
	return verdicts
}

// flawsByCVE keeps the records that match. A CVE's own record overrules a bulletin, which only says that an update has the fix.
// A bulletin that is left with no CVE stands under its own id.
func flawsByCVE(records []record, matches func(record) bool) map[string]distributionFlaw {
	flaws, unaffected := map[string]distributionFlaw{}, map[string]bool{}
	var bulletins []record
	for _, r := range records {
		id := append(r.CVEs(), r.ID)[0]
		switch isMatch := matches(r); {
		case advisory.IsBulletin(r.ID) && isMatch:
			bulletins = append(bulletins, r)
		case advisory.IsBulletin(r.ID):
		case isMatch:
			flaws[id] = distributionFlaw{own: append(flaws[id].own, r)}
		default:
			unaffected[id] = true
		}
	}
	for _, bulletin := range bulletins {
		ids := slices.DeleteFunc(bulletin.CVEs(), func(id string) bool { return unaffected[id] && len(flaws[id].own) == 0 })
		if len(ids) == 0 {
			ids = []string{bulletin.ID}
		}
		for _, id := range ids {
			flaws[id] = distributionFlaw{flaws[id].own, append(flaws[id].bulletins, bulletin)}
		}
	}
	return flaws
}

// inRelease compiles what the advisories say of one release, with that release's urgency as their label.
func inRelease(advisories []advisory.Advisory, release string) []record {
	var records []record
	for i := range advisories {
		var r record
		for _, entry := range advisories[i].Entries {
			if entry.Release != release && entry.Release != "" {
				continue
			}
			if r.Advisory == nil {
				r.Advisory = new(advisories[i])
			}
			r.add(r.Artifact.Type, entry)
			r.Label = cmp.Or(entry.Urgency, r.Label)
			if entry.Urgency == advisory.Unimportant {
				r.Informational = advisory.Unimportant
			}
		}
		if r.Advisory != nil {
			records = append(records, r)
		}
	}
	return records
}
