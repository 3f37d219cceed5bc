package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/fixtures"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/session"
)

func demoCommand(p Process) *cobra.Command {
	return &cobra.Command{
		Use:   "demo [DIR]",
		Short: "Run the whole pipeline on sample repositories, with no network or set-up",
		Long: "Builds sample repositories and an index of their own in a temporary folder, or in DIR, which is kept.\n" +
			"Your own index and settings are not touched.",
		Example: "  blastradius demo\n  blastradius demo /tmp/samples",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				return runDemo(cmd.Context(), p, args[0])
			}
			dir, err := os.MkdirTemp("", "blastradius-demo-")
			if err != nil {
				return err
			}
			return errors.Join(runDemo(cmd.Context(), p, dir), os.RemoveAll(dir))
		},
	}
}

func runDemo(ctx context.Context, user Process, dir string) error {
	code := filepath.Join(dir, "code")
	if err := fixtures.Build(code); err != nil {
		return fmt.Errorf("building the samples in %s: %w", code, err)
	}
	p := demoProcess(user, filepath.Join(dir, "home"))
	if _, err := withIndex(p, importSamples)(ctx, nil, newProgressBar(p)); err != nil {
		return err
	}
	fmt.Fprintln(p.Stdout, "Six sample repositories, checked against sample advisories. Your own index is not touched.")
	if err := errors.Join(show(ctx, p, "index", code), show(ctx, p, "consumers", "redis"), show(ctx, p, "check", "--offline")); err != nil {
		return err
	}
	if err := showImages(ctx, demoProcess(user, filepath.Join(dir, "images-home")), filepath.Join(dir, "images")); err != nil {
		return err
	}
	if err := showImpact(ctx, p, code, filepath.Join(dir, "packages")); err != nil {
		return err
	}
	fmt.Fprintln(p.Stdout, "\nNext, on your own code, with live advisories:\n  blastradius check .")
	return nil
}

// showImages has an index of its own, which it fills as if the images had been downloaded.
func showImages(ctx context.Context, p Process, code string) error {
	records, err := fixtures.BuildImages(code)
	if err != nil {
		return err
	}
	fill := func(ctx context.Context, env session.Session, _ []string) (report.Advisories, error) {
		loaded, err := env.Advisories().Import(ctx, records, "")
		for _, image := range fixtures.Images() {
			err = errors.Join(err, env.Store.PutImage(ctx, image))
		}
		return loaded, err
	}
	if _, err := withIndex(p, fill)(ctx, nil, newProgressBar(p)); err != nil {
		return err
	}
	quiet := p
	quiet.Stdout = io.Discard
	if err := show(ctx, quiet, "index", code); err != nil {
		return err
	}
	fmt.Fprintln(p.Stdout, "\nIn another index, acme/base builds the image that two services start from. Who has a flaw in its C library?")
	return show(ctx, p, "alerts", "--offline", "--id", fixtures.ImageFlaw)
}

// showImpact changes a workflow among the samples, and then a library that it builds in a folder of its own.
func showImpact(ctx context.Context, p Process, code, packages string) error {
	if err := errors.Join(fixtures.Change(code), fixtures.BuildLibrary(packages)); err != nil {
		fmt.Fprintf(p.Stdout, "\nThe last part, on what a diff breaks, needs git: %v\n", err)
		return nil
	}
	fmt.Fprintln(p.Stdout, "\nNow acme/deploy renames an input of the workflow that others call.")
	if err := show(ctx, p, "impact", filepath.Join(code, "deploy"), "--as", fixtures.Release); err != nil {
		return err
	}
	fmt.Fprintln(p.Stdout, "\nAnd acme/money, a TypeScript library, renames a function that acme/checkout imports.")
	return errors.Join(show(ctx, p, "index", packages), show(ctx, p, "impact", filepath.Join(packages, fixtures.Library), "--as", "1.3.0"))
}

// show prints a command and runs it. A failed gate is what the samples are for.
func show(ctx context.Context, p Process, args ...string) error {
	fmt.Fprintf(p.Stdout, "\n$ blastradius %s\n", strings.Join(args, " "))
	if Run(ctx, args, p) == int(exitIncomplete) {
		return exitIncomplete
	}
	return nil
}

// demoProcess has a home of its own, the samples' date, and of the user's environment only how to draw.
func demoProcess(p Process, home string) Process {
	own := map[string]string{"BLASTRADIUS_HOME": home, "NO_COLOR": p.Getenv("NO_COLOR"), "TERM": p.Getenv("TERM")}
	p.Getenv, p.Now = func(name string) string { return own[name] }, fixtures.Now
	return p
}

func importSamples(ctx context.Context, env session.Session, _ []string) (report.Advisories, error) {
	samples, err := fixtures.Advisories()
	if err != nil {
		return report.Advisories{}, err
	}
	return env.Advisories().Import(ctx, samples, "")
}
