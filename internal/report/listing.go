package report

import "time"

// Document is anything that a command prints: a Report, or one of the listings below.
type Document interface {
	// Unexamined returns the document's gaps.
	Unexamined() []Gap
}

// IndexedAt is the age of the oldest indexed facts behind a document; zero when it used no index.
func IndexedAt(doc Document) time.Time {
	switch doc := doc.(type) {
	case References:
		return doc.IndexedAt
	case Hygiene:
		return doc.IndexedAt
	default:
		result, _ := Of(doc)
		return result.Scope.IndexedAt
	}
}

// References lists where artifacts are named.
type References struct {
	References []Reference
	// Notes tell a person what else to try: near matches, or carriers that were left out.
	Notes []string
	Gaps  []Gap
	// IndexedAt is as in Scope.
	IndexedAt time.Time
}

// Reference is one place that names an artifact. Its Version is the one that a lockfile resolves.
type Reference struct {
	At Location
	Artifact
	Subpath, Pinning string
	// Hint is the version in a comment beside a commit.
	Hint        string
	Direct, Dev bool
	// Recorded marks what an agent read, and no parser.
	Recorded bool
	// Paths lead from direct dependencies to a lockfile-only package, where they were asked for.
	Paths [][]string
	// Move is set where a version was asked about.
	Move *Move
}

// Hygiene lists the artifacts that repositories share, worst-pinned first.
type Hygiene struct {
	Artifacts []SharedArtifact
	Gaps      []Gap
	// IndexedAt is as in Scope.
	IndexedAt time.Time
}

// SharedArtifact is how one artifact is pinned across repositories.
type SharedArtifact struct {
	Type, Name string
	// Pinning is the worst among its references.
	Pinning      string
	Repositories int
	// Drift says that the repositories do not all use the same versions.
	Drift bool
	// Versions are worst-pinned first.
	Versions []VersionUse
}

// VersionUse is one version, or one open spec, and who uses it.
type VersionUse struct {
	Version, Pinning string
	Repositories     []string
}

// Repositories lists what the index holds, or what one run did to it.
type Repositories struct {
	Repositories []Repository
	Gaps         []Gap
}

// Repository is one row of Repositories.
type Repository struct {
	Identity, Name, Folder string
	// Commit and Source, the remote or the team's index that it came from, are set where there is no Folder.
	Commit, Source string
	// Status says what a run did with it; empty in a plain listing.
	Status               string
	References, Packages int
	// IndexedAt is zero for a repository that is not in the index.
	IndexedAt time.Time
}

// Stats sums up the index and the advisory store.
type Stats struct {
	Repositories, Packages int
	Bytes                  int64
	Types                  []TypeCount
	Coverage               []Coverage
	Gaps                   []Gap
}

// TypeCount counts the direct references of one type. Shared artifacts have two repositories or more.
type TypeCount struct {
	Type                          string
	Artifacts, Shared, References int
}

// Advisories says what an import or a sync stored.
type Advisories struct {
	Coverage []Coverage
	Gaps     []Gap
}

// Coverage is what the store knows of one OSV ecosystem.
type Coverage struct {
	Ecosystem string
	Records   int
	// AsOf is the age of the bulk data, which covers every name; zero without any.
	AsOf time.Time
	// Names counts those that were looked up one by one.
	Names int
}

// Alerts is a report's advisories, each vulnerability once.
type Alerts struct {
	Report
	Alerts []Alert
	// Incident says that one advisory was asked about, so that every place is wanted.
	Incident bool
}

// Alert is one vulnerability and every finding of it, worst first.
type Alert struct {
	Findings []Finding
	// Since is when a check first recorded it; zero when none has.
	Since time.Time
}

func (r Report) Unexamined() []Gap       { return r.Gaps }
func (r References) Unexamined() []Gap   { return r.Gaps }
func (h Hygiene) Unexamined() []Gap      { return h.Gaps }
func (r Repositories) Unexamined() []Gap { return r.Gaps }
func (s Stats) Unexamined() []Gap        { return s.Gaps }
func (a Advisories) Unexamined() []Gap   { return a.Gaps }
