package evaluate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/cvss"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/version"
)

// verdict is one flaw as it reaches a pin, wherever that pin is written.
type verdict struct {
	*report.Flaw
	severity  report.Severity
	certainty report.Certainty
}

// judge matches each record on its own, and only then merges aliases: they may differ in their ranges.
func judge(q question, flaws []flaw) []verdict {
	matches := matcherFor(q)
	if q.Type == ecosystem.GoModule {
		flaws = withoutOlderNumbering(flaws, q.claimed())
	}
	var verdicts []verdict
	floor, blind := q.claimed(), true
	for _, f := range flaws {
		if matched, m := f.match(q, matches); len(matched) > 0 {
			v := describe(f, matched, m)
			if !m.blind {
				v.FixedIn, floor, blind = f.fixAfter(higher(m.floor, q.claimed())).String(), higher(floor, m.floor), false
			}
			verdicts = append(verdicts, v)
		}
	}
	if blind {
		return verdicts
	}
	upgrade, clearsAll := upgradeAfter(flaws, floor)
	for i := range verdicts {
		verdicts[i].Upgrade, verdicts[i].ClearsAll = upgrade.String(), clearsAll
		verdicts[i].AtLeast = q.claimed().IsZero() && q.pinning != version.Partial
	}
	return verdicts
}

// claimed is the version in use, or that a comment says is; zero for neither.
func (q question) claimed() version.Version {
	v, _ := q.Type.Versions().Parse(cmp.Or(q.version, q.hint))
	return v
}

func (f flaw) match(q question, matches matcher) (matched []record, merged match) {
	for _, r := range f {
		m, ok := q.decide(matches, r)
		if !ok {
			continue
		}
		matched = append(matched, r)
		if len(matched) > 1 {
			m = merged.merge(m)
		}
		merged = m
	}
	return matched, merged
}

// describe names the flaw after its preferred record, and rates it by its worst.
func describe(f flaw, matched []record, m match) verdict {
	ratings := make([]rating, len(matched))
	for i, r := range matched {
		ratings[i] = rate(r)
	}
	slices.SortFunc(ratings, preferred)
	worst := slices.MaxFunc(ratings, rating.compare)
	v := verdict{severity: worst.severity, certainty: m.certainty, Flaw: &report.Flaw{
		ID: ratings[0].ID, Score: worst.score, Vector: worst.vector, Note: m.note, Unlikely: m.unlikely, Informational: ratings[0].Informational,
	}}
	for _, r := range ratings {
		v.Records, v.Summary, v.Malware = append(v.Records, r.ID), cmp.Or(v.Summary, r.Summary), v.Malware || r.Malware
		if r.Informational == "" {
			v.Informational = ""
		}
	}
	slices.Sort(v.Records)
	v.Aliases, v.Packages = f.idsOtherThan(v.Records), goPackages(matched)
	if len(v.Packages) > 0 && len(v.Names()) == 1 && len(matched[0].fixes) == 0 && strings.Contains(v.Summary, "unmaintained") {
		v.Informational = "unmaintained" // Go's database has no field for a notice, and no CVE stands behind one.
	}
	return v
}

// goPackages lists what the Go team's records name. The aliases from other databases never name any.
func goPackages(matched []record) []string {
	var packages []string
	for _, r := range matched {
		if !strings.HasPrefix(r.ID, "GO-") {
			continue
		}
		for _, entry := range r.Entries {
			if len(entry.Code) == 0 {
				return nil
			}
			packages = append(packages, lists.Map(entry.Code, func(code advisory.Code) string { return code.Path })...)
		}
	}
	return lists.Distinct(packages)
}

func (f flaw) idsOtherThan(records []string) []string {
	var ids []string
	for _, r := range f {
		ids = append(append(ids, r.ID), r.Aliases...)
	}
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return slices.Contains(records, id) })
}

type rating struct {
	record
	severity report.Severity
	score    float64
	vector   string
}

// rate takes the first vector that gives a score, else the label. Malware is critical whatever they say.
func rate(r record) rating {
	rated := rating{record: r}
	rated.severity, _ = report.ParseSeverity(r.Label) // An unknown label leaves it unscored.
	for _, vector := range r.Vectors {
		if score, err := cvss.Score(vector); err == nil && score > 0 {
			rated = rating{r, cvss.Severity(score), score, vector}
			break
		}
	}
	if r.Malware {
		rated.severity = report.Critical
	}
	return rated
}

func (r rating) compare(other rating) int {
	return cmp.Or(cmp.Compare(r.severity, other.severity), cmp.Compare(r.score, other.score))
}

// preferred puts GitHub's records first, since they have summaries and scores, and then the worst.
func preferred(a, b rating) int {
	source := func(r rating) int {
		if strings.HasPrefix(r.ID, "GHSA-") {
			return 0
		}
		return 1
	}
	return cmp.Or(source(a)-source(b), b.compare(a), strings.Compare(a.ID, b.ID))
}
