package reporters

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"iter"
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

func renderJSON(w *bufio.Writer, doc report.Document, shown view, _ Options) error {
	header := jsonHeader{schemaVersion, mapped(doc.Unexamined(), gapJSON), timeJSON(report.IndexedAt(doc))}
	return writeJSON(w, shown.json(header))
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

// streamed is a JSON list whose items are made as they are written, so that a large report is never held twice.
type streamed[T any] iter.Seq[T]

func stream[In, Out any](items []In, convert func(In) Out) streamed[Out] {
	return func(yield func(Out) bool) {
		for _, item := range items {
			if !yield(convert(item)) {
				return
			}
		}
	}
}

// MarshalJSONTo implements json.MarshalerTo.
func (s streamed[T]) MarshalJSONTo(encoder *jsontext.Encoder) error {
	if err := encoder.WriteToken(jsontext.BeginArray); err != nil {
		return err
	}
	for item := range s {
		if err := json.MarshalEncode(encoder, &item); err != nil {
			return err
		}
	}
	return encoder.WriteToken(jsontext.EndArray)
}
