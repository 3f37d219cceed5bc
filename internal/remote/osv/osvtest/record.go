package osvtest

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

// Record writes a record that affects every version of the names below fixed.
func Record(id string, modified time.Time, ecosystem, fixed string, names ...string) string {
	entries := make([]string, len(names))
	for i, name := range names {
		entries[i] = fmt.Sprintf(`{"package": {"ecosystem": %q, "name": %q},
			"ranges": [{"type": "ECOSYSTEM", "events": [{"introduced": "0"}, {"fixed": %q}]}]}`, ecosystem, name, fixed)
	}
	return fmt.Sprintf(`{"id": %q, "modified": %q, "summary": "A sample flaw", "affected": [%s]}`,
		id, modified.Format(time.RFC3339Nano), strings.Join(entries, ","))
}

// Withdrawn marks a record as withdrawn.
func Withdrawn(record string) string {
	return strings.Replace(record, "{", `{"withdrawn": "2020-01-01T00:00:00Z", `, 1)
}

// Archive is an all.zip of the records.
func Archive(records ...string) []byte {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for _, text := range records {
		file, _ := archive.Create(parse(text).ID + ".json") // Writing to memory cannot fail.
		_, _ = io.WriteString(file, text)
	}
	_ = archive.Close()
	return content.Bytes()
}

// record is read apart from package advisory, so that the server does not share the faults of the code under test.
type record struct {
	ID        string
	Modified  time.Time
	Withdrawn string
	Aliases   []string
	Affected  []entry
	text      string
}

type entry struct {
	Package struct{ Ecosystem, Name string }
}

func parse(text string) record {
	r := record{text: text}
	if err := json.Unmarshal([]byte(text), &r); err != nil {
		panic(fmt.Sprintf("osvtest: %v in %s", err, text))
	}
	return r
}

func (r record) in(ecosystem string) bool {
	return slices.ContainsFunc(r.Affected, func(e entry) bool { return e.Package.Ecosystem == ecosystem })
}

// affects minds case, except in PyPI's names.
func (r record) affects(query entry) bool {
	return slices.ContainsFunc(r.Affected, func(e entry) bool { return e.normal() == query.normal() })
}

func (e entry) normal() entry {
	if e.Package.Ecosystem == "PyPI" {
		e.Package.Name = strings.NewReplacer("_", "-", ".", "-").Replace(strings.ToLower(e.Package.Name))
	}
	return e
}
