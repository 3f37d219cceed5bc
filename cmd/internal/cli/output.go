package cli

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/blastradius/blastradius/internal/replace"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/reporters"
)

type outputFlags struct {
	format  string
	targets []string
	verbose bool
}

func (f *outputFlags) register(cmd *cobra.Command, doc report.Document) {
	usual := "text"
	if _, isBill := doc.(report.Bill); isBill {
		usual = "cyclonedx"
	}
	cmd.Flags().StringVarP(&f.format, "format", "f", usual, "one of "+reporters.Names(doc))
	cmd.Flags().StringArrayVarP(&f.targets, "output", "o", nil, "write to `FILE` instead, or also write FORMAT=FILE; may repeat")
	cmd.Flags().BoolVarP(&f.verbose, "verbose", "v", false, "print long lists in full")
}

// output is one format and its file; an empty path is stdout.
type output struct {
	reporters.Reporter
	path    string
	options reporters.Options
}

// outputs checks the flags before any work is done. The document only tells its kind.
func (f *outputFlags) outputs(doc report.Document, now func() time.Time) ([]output, error) {
	targets := f.targets
	if !slices.ContainsFunc(targets, func(target string) bool { return !namesFormat(target) }) {
		targets = append(slices.Clone(targets), "-")
	}
	var outputs []output
	for _, target := range targets {
		format, path := f.format, target
		if namesFormat(target) {
			format, path, _ = strings.Cut(target, "=")
		}
		reporter, err := reporters.For(format, doc)
		if err != nil {
			return nil, err
		}
		if path == "-" {
			path = ""
		}
		outputs = append(outputs, output{reporter, path, reporters.Options{Verbose: f.verbose, Version: Version, Now: now()}})
	}
	return outputs, nil
}

// namesFormat tells FORMAT=FILE from a path that holds "=", so that a misspelt format is an error and not a file.
func namesFormat(target string) bool {
	format, _, ok := strings.Cut(target, "=")
	return ok && !strings.ContainsAny(format, `./\`)
}

func (o output) write(p Process, doc report.Document) error {
	result, _ := report.Of(doc)
	if o.PerRepository && isFolder(o.path) {
		return o.writeEach(result)
	}
	if o.PerRepository && len(result.Scope.Repositories) > 1 {
		fmt.Fprintf(p.Stderr, "blastradius: an upload to GitHub belongs to one repository: --output %s=DIR/ writes a file for each\n", o.Name)
	}
	if o.path == "" {
		options := p.stdoutOptions(o.options.Verbose)
		options.Now = o.options.Now
		return o.Render(p.Stdout, doc, options)
	}
	return o.writeFile(o.path, doc)
}

func (o output) writeEach(result report.Report) (err error) {
	for part := range result.ByRepository() {
		// Escaping first keeps acme/web and acme+web apart.
		name := strings.ReplaceAll(url.QueryEscape(part.Scope.Repositories[0]), "%2F", "+")
		err = errors.Join(err, o.writeFile(filepath.Join(o.path, name+"."+o.Name), part))
	}
	return err
}

func (o output) writeFile(path string, doc report.Document) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	render := func(w io.Writer) error {
		return o.Render(w, doc, o.options)
	}
	if !isStream(path) {
		return replace.File(path, 0o666, render)
	}
	stream, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return errors.Join(render(stream), stream.Close())
}

// isStream knows what cannot be replaced: a pipe, a device, or a file that the caller holds open as /dev/stdout.
func isStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (!info.Mode().IsRegular() || strings.HasPrefix(path, "/dev/std") || strings.HasPrefix(path, "/dev/fd/"))
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() || path != "" && os.IsPathSeparator(path[len(path)-1])
}

func (p Process) stdoutOptions(verbose bool) reporters.Options {
	width := terminalWidth(p.Stdout)
	colour := width > 0 && p.Getenv("NO_COLOR") == "" && p.Getenv("TERM") != "dumb"
	return reporters.Options{Width: width, Colour: colour, Verbose: verbose, Version: Version}
}

// terminalWidth is 0 for anything but a terminal.
func terminalWidth(w io.Writer) int {
	const usual = 80
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return 0
	}
	if width, _, _ := term.GetSize(int(file.Fd())); width > 0 {
		return width
	}
	return usual
}
