// Package reporters is the render stage: one file for each format. It never decides a verdict.
package reporters

import (
	"bufio"
	"fmt"
	"io"
	"strings"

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
}

// Reporter renders a document in one format.
type Reporter struct {
	Name string
	// FindingsOnly marks a format that has no form for listings.
	FindingsOnly bool
	// PerRepository marks a format whose readers want one file for each repository.
	PerRepository bool
	render        func(*bufio.Writer, report.Document, view, Options) error
}

// All lists the formats.
func All() []Reporter {
	return []Reporter{
		{Name: "text", render: renderText},
		{Name: "json", render: renderJSON},
		{Name: "sarif", render: renderSARIF, FindingsOnly: true, PerRepository: true},
		{Name: "compact", render: renderCompact},
		{Name: "markdown", render: renderMarkdown},
		{Name: "html", render: renderHTML},
	}
}

// Names lists the formats for a message.
func Names() string {
	var names []string
	for _, reporter := range All() {
		names = append(names, reporter.Name)
	}
	return strings.Join(names, ", ")
}

// Named finds a format.
func Named(name string) (Reporter, error) {
	for _, reporter := range All() {
		if reporter.Name == name {
			return reporter, nil
		}
	}
	return Reporter{}, fmt.Errorf("unknown format %q: use %s", name, Names())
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
