// Package reporters is the render stage: one file for each format. It never decides a verdict.
package reporters

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/report"
)

// Options describe where the output goes.
type Options struct {
	// Width is the terminal's, or 0 when lines may be any length.
	Width  int
	Colour bool
	// Verbose prints in full what text would otherwise sum up.
	Verbose bool
	// MostRows bounds each list of the compact form, and the length of its lines; 0 for no bound.
	MostRows int
	// Version is the program's own.
	Version string
	// Now dates the formats that need a date.
	Now time.Time
}

// Reporter renders a document in one format.
type Reporter struct {
	Name string
	// OmitsGaps marks a format whose readers are not shown what was left unexamined.
	OmitsGaps bool
	// PerRepository marks a format whose readers want one file for each repository.
	PerRepository bool
	// holds says what the format is for, and accepts tells such a document; both are unset for a format that takes any.
	holds   string
	accepts func(report.Document) bool
	render  func(*bufio.Writer, report.Document, view, Options) error
}

// All lists the formats.
func All() []Reporter {
	return []Reporter{
		{Name: "text", render: renderText},
		{Name: "json", render: renderJSON},
		{Name: "sarif", render: renderSARIF, holds: "findings", accepts: hasFindings, PerRepository: true},
		{Name: "compact", render: renderCompact},
		{Name: "markdown", render: renderMarkdown},
		{Name: "html", render: renderHTML},
		{Name: "openvex", render: renderOpenVEX, holds: "advisories", accepts: hasAdvisories, OmitsGaps: true},
		{Name: "cyclonedx", render: renderCycloneDX, holds: "an SBOM", accepts: isBill, OmitsGaps: true},
		{Name: "spdx", render: renderSPDX, holds: "an SBOM", accepts: isBill, OmitsGaps: true},
	}
}

func hasFindings(doc report.Document) bool {
	_, ok := report.Of(doc)
	return ok
}

func hasAdvisories(doc report.Document) bool {
	switch doc.(type) {
	case report.Report, report.Alerts:
		return true
	default:
		return false
	}
}

// Takes reports whether the format has a form for this kind of document.
func (r Reporter) Takes(doc report.Document) bool { return r.accepts == nil || r.accepts(doc) }

// Names lists the formats of a kind of document, for a message.
func Names(doc report.Document) string {
	var names []string
	for _, reporter := range All() {
		if reporter.Takes(doc) {
			names = append(names, reporter.Name)
		}
	}
	return strings.Join(names, ", ")
}

// For finds a format by its name, for a kind of document.
func For(name string, doc report.Document) (Reporter, error) {
	i := slices.IndexFunc(All(), func(reporter Reporter) bool { return reporter.Name == name })
	if i < 0 {
		return Reporter{}, fmt.Errorf("unknown format %q: use %s", name, Names(doc))
	}
	reporter := All()[i]
	if !reporter.Takes(doc) {
		return Reporter{}, fmt.Errorf("%s holds %s, and this command has none: use %s", name, reporter.holds, Names(doc))
	}
	return reporter, nil
}

// DecisiveGaps words the gaps that make an answer incomplete, a line each.
func DecisiveGaps(doc report.Document) []string {
	return gapSentences(slices.DeleteFunc(slices.Clone(doc.Unexamined()), func(gap report.Gap) bool { return !gap.Decisive }))
}

// Render writes the document.
func (r Reporter) Render(w io.Writer, doc report.Document, options Options) error {
	shown, err := viewOf(doc)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(w, 64<<10)
	if err := r.render(buffered, doc, shown, options); err != nil {
		return err
	}
	return buffered.Flush()
}
