package dep

import (
	"slices"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/glob"
)

// SettingsFile holds a repository's own settings, at its top.
const SettingsFile = ".blastradius.yaml"

// Settings is what SettingsFile says.
type Settings struct {
	Ignores       []Ignore      `cbor:"1,keyasint,omitempty"`
	ExcludedPaths glob.Set      `cbor:"2,keyasint,omitempty"`
	Scopes        []ScopedPaths `cbor:"3,keyasint,omitempty"`
}

// Ignore sets aside the findings that match all that it names.
type Ignore struct {
	// ID is an advisory's id or alias, or a rule's id.
	ID        string   `cbor:"1,keyasint,omitempty"`
	Artifacts glob.Set `cbor:"2,keyasint,omitempty"`
	Paths     glob.Set `cbor:"3,keyasint,omitempty"`
	Reason    string   `cbor:"4,keyasint"`
	// Expires is the last day on which it holds, as YYYY-MM-DD; empty for never.
	Expires string `cbor:"5,keyasint,omitempty"`
	Line    int    `cbor:"6,keyasint"`
}

// Settings are the zero value in a repository that has no SettingsFile.
func (r Repository) Settings() Settings {
	if i := slices.IndexFunc(r.Files, func(f File) bool { return f.Settings != nil }); i >= 0 {
		return *r.Files[i].Settings
	}
	return Settings{}
}

// Matches reports whether a pattern fits the artifact's name, or its type:name.
func (a Artifact) Matches(patterns glob.Set) bool {
	return len(patterns) > 0 && patterns.MatchName(a.Name, a.Canonical().Name, string(a.Type)+":"+a.Name)
}

// remove drops the ignores that name only unwanted artifacts, which no finding can then be about.
func (s *Settings) remove(unwanted func(Artifact) bool) {
	isWanted := func(name string) bool {
		return slices.ContainsFunc(ecosystem.Types(), func(t ecosystem.Type) bool { return !unwanted(Artifact{Type: t, Name: name}) })
	}
	s.Ignores = slices.DeleteFunc(s.Ignores, func(ignore Ignore) bool {
		return len(ignore.Artifacts) > 0 && !slices.ContainsFunc(ignore.Artifacts, isWanted)
	})
}
