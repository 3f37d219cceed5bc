package advisory

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
)

// Unimportant is Debian's urgency for a flaw that does not affect what it ships, or is no security problem.
const Unimportant = "unimportant"

// IsBulletin reports whether an id is that of a distribution's update, which fixes several flaws at once.
// Its aliases are those flaws, and are not aliases of each other.
func IsBulletin(id string) bool {
	kind, _, _ := strings.Cut(id, "-")
	return kind == "DSA" || kind == "DLA" || kind == "DTSA"
}

// CVEs lists the CVE ids among an advisory's names.
func (a *Advisory) CVEs() []string {
	return slices.DeleteFunc(append([]string{a.ID}, a.Aliases...), func(id string) bool { return !strings.HasPrefix(id, "CVE-") })
}

// ecosystem splits a name such as Debian:12.
func (entry affected) ecosystem() (kind ecosystem.Type, release string, ok bool) {
	name, release, hasRelease := strings.Cut(strings.TrimSpace(entry.Package.Ecosystem), ":")
	kind, ok = ecosystem.OfOSV(name)
	return kind, release, ok && (!hasRelease || kind.IsOfImages())
}

func (entry affected) isOfDistribution() bool {
	kind, _, _ := entry.ecosystem()
	return kind.IsOfImages()
}

// upstreamIDs gives the ids that a distribution's record stands for. OSV lists them as `upstream`.
// Before it had that field, a bulletin listed them as `related`, which in other records holds other flaws.
func (doc document) upstreamIDs() []string {
	ids := slices.Concat(doc.Aliases, doc.Upstream)
	if IsBulletin(doc.ID) && len(doc.Upstream) == 0 {
		ids = append(ids, doc.Related...)
	}
	return lists.Distinct(ids)
}

func (entry affected) urgency() string {
	var custom struct {
		Urgency string `json:"urgency"`
	}
	if json.Unmarshal(entry.Custom, &custom) != nil {
		return ""
	}
	// Stars mark a rating that was taken over from elsewhere.
	if urgency := strings.TrimRight(custom.Urgency, "*"); slices.Contains([]string{Unimportant, "low", "medium", "high"}, urgency) {
		return urgency
	}
	return ""
}
