package advisory

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
)

// ReaderVersion is raised when Read keeps more of a record, so that lookups and syncs fetch the stored ones again.
// Version 1 added Entry.Code.
const ReaderVersion = 1

// MaxRecordSize is the most that OSV's API sends in one reply.
const MaxRecordSize = 32 << 20

// document is the part of https://ossf.github.io/osv-schema/ that is read.
type document struct {
	ID        string
	Modified  string
	Withdrawn string
	Aliases   []string
	Upstream  []string
	Related   []string
	Summary   string
	Details   string
	Severity  []severity
	Affected  []affected
	Specific  specific `json:"database_specific"`
}

type severity struct{ Type, Score string }

type affected struct {
	Package  struct{ Ecosystem, Name string }
	Severity []severity
	Ranges   []eventRange
	Versions []string
	Specific specific `json:"database_specific"`
	// Custom has no schema either, and is decoded only where it is needed.
	Custom jsontext.Value `json:"ecosystem_specific"`
}

// specific has no schema, so a value of another kind than expected must not spoil the record.
type specific struct {
	Severity      any
	Informational any
	CWEs          any `json:"cwe_ids"`
	LastKnown     any `json:"last_known_affected_version_range"`
}

// Read decodes one OSV record. Entries for ecosystems that no artifact type has are left out.
func Read(r io.Reader) (Record, error) {
	text, err := io.ReadAll(io.LimitReader(r, MaxRecordSize+1))
	if err != nil {
		return Record{}, err
	}
	if len(text) > MaxRecordSize {
		return Record{}, fmt.Errorf("%w: a record may have %d MiB", ErrTooLarge, MaxRecordSize>>20)
	}
	var doc document
	lenient := json.JoinOptions(json.MatchCaseInsensitiveNames(true), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &doc, lenient); err != nil {
		return Record{}, fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	if doc.ID == "" || doc.ID != oneLine(doc.ID) {
		return Record{}, fmt.Errorf("%w: it has no usable id", ErrMalformed)
	}
	return doc.record(), nil
}

func (doc document) record() Record {
	// Without a readable time a record counts as older than any other revision.
	modified, _ := time.Parse(time.RFC3339, doc.Modified)
	if slices.ContainsFunc(doc.Affected, affected.isOfDistribution) {
		doc.Aliases = doc.upstreamIDs()
	}
	doc.Aliases = slices.DeleteFunc(doc.Aliases, func(id string) bool { return id == "" || id != oneLine(id) })
	record := Record{Stamp: Stamp{doc.ID, modified}, Withdrawn: doc.Withdrawn != "", Aliases: doc.Aliases}
	if record.Withdrawn {
		return record
	}
	places := map[dep.Artifact]int{}
	for _, entry := range doc.Affected {
		artifact, subpath, ok := entry.artifact()
		if !ok {
			continue
		}
		if _, seen := places[artifact]; !seen {
			places[artifact] = len(record.Advisories)
			record.Advisories = append(record.Advisories, doc.advisory(artifact))
		}
		record.Advisories[places[artifact]].add(entry, subpath)
	}
	return record
}

func (doc document) advisory(artifact dep.Artifact) Advisory {
	cwes, _ := doc.Specific.CWEs.([]any)
	malwareID := func(id string) bool { return strings.HasPrefix(id, "MAL-") }
	return Advisory{
		Artifact: artifact,
		ID:       doc.ID,
		Aliases:  doc.Aliases,
		Summary:  summarize(doc.Summary, doc.Details),
		Vectors:  withVectors(nil, doc.Severity),
		Label:    word(doc.Specific.Severity),
		// CWE-506 is "Embedded Malicious Code".
		Malware: malwareID(doc.ID) || slices.ContainsFunc(doc.Aliases, malwareID) || slices.Contains(cwes, any("CWE-506")),
	}
}

func (a *Advisory) add(entry affected, subpath string) {
	a.Vectors = withVectors(a.Vectors, entry.Severity)
	a.Label = cmp.Or(a.Label, word(entry.Specific.Severity))
	a.Informational = cmp.Or(a.Informational, word(entry.Specific.Informational))
	a.Entries = append(a.Entries, entry.versions(a.Artifact.Type, subpath))
}

func (entry affected) artifact() (artifact dep.Artifact, subpath string, ok bool) {
	kind, _, isCovered := entry.ecosystem()
	name := strings.TrimSpace(entry.Package.Name)
	if !isCovered || name == "" {
		return dep.Artifact{}, "", false
	}
	artifact = dep.Artifact{Type: kind, Name: name}.Canonical()
	if parts := strings.SplitN(artifact.Name, "/", 3); artifact.Type == ecosystem.GitHubAction && len(parts) == 3 {
		artifact.Name, subpath = parts[0]+"/"+parts[1], strings.Trim(parts[2], "/")
	}
	return artifact, subpath, true
}

func withVectors(vectors []string, severities []severity) []string {
	for _, s := range severities {
		if strings.HasPrefix(s.Type, "CVSS_") && !slices.Contains(vectors, s.Score) {
			vectors = append(vectors, oneLine(s.Score))
		}
	}
	slices.SortStableFunc(vectors, func(a, b string) int { return strings.Compare(standard(b), standard(a)) })
	return vectors
}

// standard is a vector's header. Version 2 has none, so it sorts lowest.
func standard(vector string) string {
	if header, _, _ := strings.Cut(vector, "/"); strings.HasPrefix(header, "CVSS:") {
		return header
	}
	return ""
}

func word(value any) string {
	text, _ := value.(string)
	return oneLine(text)
}
