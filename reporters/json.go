package reporters

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/blastradius/blastradius/internal/report"
)

// schemaVersion rises only when a field changes its meaning or goes.
const schemaVersion = 1

type jsonHeader struct {
	Schema    int       `json:"schema"`
	Gaps      []jsonGap `json:"gaps"`
	IndexAsOf string    `json:"index_as_of,omitempty"`
}

type jsonGap struct {
	jsonLocation
	Kind report.GapKind `json:"kind"`
	// Types is empty for a gap that bears on every type.
	Types    []string `json:"types"`
	Reason   string   `json:"reason"`
	Decisive bool     `json:"decisive"`
}

type jsonLocation struct {
	Repository string `json:"repository"`
	File       string `json:"file"`
	Line       int    `json:"line"`
}

func gapJSON(gap report.Gap) jsonGap {
	return jsonGap{locationJSON(gap.At), cmp.Or(gap.Kind, "other"), gap.Types.Names(), gap.Reason, gap.Decisive}
}

func renderJSON(w *bufio.Writer, doc report.Document, _ Options) error {
	header := jsonHeader{schemaVersion, mapped(doc.Unexamined(), gapJSON), timeJSON(report.IndexedAt(doc))}
	switch doc := doc.(type) {
	case report.Report:
		return writeJSON(w, reportJSON(header, doc))
	case report.Alerts:
		return writeJSON(w, alertsJSON(header, doc))
	case report.References:
		return writeJSON(w, referencesJSON(header, doc))
	case report.Hygiene:
		return writeJSON(w, hygieneJSON(header, doc))
	case report.Repositories:
		return writeJSON(w, repositoriesJSON(header, doc))
	case report.Stats:
		return writeJSON(w, statsJSON(header, doc))
	case report.Advisories:
		return writeJSON(w, advisoriesJSON(header, doc.Coverage))
	case report.Diff:
		return writeJSON(w, diffJSON(header, doc))
	case report.Preview:
		return writeJSON(w, previewJSON(header, doc))
	case report.Saves:
		return writeJSON(w, savesJSON(header, doc))
	case report.Cost:
		return writeJSON(w, costJSON(header, doc))
	default:
		return fmt.Errorf("%T has no JSON form", doc)
	}
}

// writeJSON gives what encoding/json gives, but as it goes, where that would hold the whole text twice.
func writeJSON(w *bufio.Writer, value any, more ...json.Options) error {
	options := []json.Options{jsonv1.DefaultOptionsV1(), jsontext.EscapeForHTML(false), jsontext.WithIndent("  ")}
	err := json.MarshalWrite(logSafe{w}, value, append(options, more...)...)
	return errors.Join(err, w.WriteByte('\n'))
}

// logSafe escapes what a CI runner would obey, as report.Plain does. In JSON that can stand only in a string,
// and the encoder writes each string in one piece.
type logSafe struct{ w io.Writer }

func (s logSafe) Write(piece []byte) (int, error) {
	escaped := piece
	if bytes.Contains(piece, []byte("##")) {
		escaped = []byte(strings.NewReplacer("##[", `##\u005b`, "##vso[", `##vso\u005b`).Replace(string(piece)))
	}
	_, err := s.w.Write(escaped)
	return len(piece), err
}

func locationJSON(at report.Location) jsonLocation {
	return jsonLocation{at.Repository, at.File, at.Line}
}

// listJSON is never null.
func listJSON[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

// timeJSON is empty for the zero time.
func timeJSON(moment time.Time) string {
	return when(!moment.IsZero(), moment.UTC().Format(time.RFC3339))
}
