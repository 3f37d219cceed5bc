package fetch

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/ecosystem"
)

// Privacy says whether a name may be sent, and if not, why.
type Privacy uint8

// The kinds of name.
const (
	Public Privacy = iota
	// Private is what the user's own settings say of a name, wherever it is used.
	Private
	// ClaimedElsewhere is a name that another folder or repository calls private. That is no evidence about this pin,
	// so the answer is incomplete until bulk data covers it.
	ClaimedElsewhere
)

// withheld is the names of one type that were not sent, and that no data covers.
type withheld struct {
	kind  ecosystem.Type
	names []string
}

// withName appends to the last group, since names come one type after another.
func withName(groups []withheld, kind ecosystem.Type, name string) []withheld {
	if len(groups) == 0 || groups[len(groups)-1].kind != kind {
		groups = append(groups, withheld{kind: kind})
	}
	last := &groups[len(groups)-1]
	last.names = append(last.names, name)
	return groups
}

// byScope lists the names, with one entry for those that share a scope: "@corp/* (3 packages), tool".
func (w withheld) byScope() string {
	const mostShown = 20
	members := map[string][]string{}
	for _, name := range w.names {
		scope := w.scopeOf(name)
		members[scope] = append(members[scope], name)
	}
	var entries []string
	for _, scope := range slices.Sorted(maps.Keys(members)) {
		if names := members[scope]; len(names) == 1 {
			entries = append(entries, names[0])
		} else {
			entries = append(entries, fmt.Sprintf("%s/* (%d packages)", scope, len(names)))
		}
	}
	return firstOf(entries, mostShown)
}

// scopeOf is an npm scope, or the host and owner of a Go module or an action. Any other name is its own scope.
func (w withheld) scopeOf(name string) string {
	parts := strings.Split(name, "/")
	if w.kind == ecosystem.NPMPackage || len(parts) < 3 {
		return parts[0]
	}
	return parts[0] + "/" + parts[1]
}

// command is the one that covers the names.
func (w withheld) command() string {
	osvName := w.kind.OSV()
	if strings.Contains(osvName, " ") {
		osvName = "'" + osvName + "'"
	}
	return "`blastradius advisories sync " + osvName + "`"
}
