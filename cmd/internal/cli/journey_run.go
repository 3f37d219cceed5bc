package cli

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/remote/browser"
	"github.com/blastradius/blastradius/internal/remote/llm"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/journeys"
	"github.com/blastradius/blastradius/pipeline/session"
	"github.com/blastradius/blastradius/reporters"
)

func journeyCommand(p Process, request journeys.Request, cmd *cobra.Command) *cobra.Command {
	flags := &journeyFlags{Request: request}
	flags.register(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		env, err := p.env()
		if err := errors.Join(err, flags.claimFiles(args)); err != nil {
			return err
		}
		// An interrupted run still closes its browser, whose profile holds the login.
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		flags.Dir, flags.Name = ".", env.Now.UTC().Format("20060102-150405-")+rand.Text()[:4]
		console := reporters.NewJourneyConsole(p.Stdout, p.Stderr, p.stdoutOptions(flags.verbose))
		result, err := journeys.Run(ctx, journeys.Env{Config: env.Config, Now: env.Now, Log: env.Log}, p.journeyWorld(env, console), flags.Request)
		if err != nil {
			return err
		}
		err = console.Finish(result)
		if !flags.DryRun {
			err = errors.Join(err, flags.write(p, flags.junit, "junit.xml", result, reporters.JUnit), flags.write(p, flags.html, "report.html", result, reporters.JourneyHTML))
		}
		if err == nil && len(result.Failures) > 0 {
			return exitFailed
		}
		return err
	}
	return cmd
}

func (p Process) journeyWorld(env session.Session, console *reporters.JourneyConsole) journeys.World {
	return journeys.World{
		Getenv: p.Getenv, Reach: browser.Reach, Starting: console.Warn, Finished: console.Test,
		FindBrowser: func() (string, error) {
			return browser.Find(cmp.Or(p.Getenv("BLASTRADIUS_BROWSER"), env.Config.Journey.Browser), p.Getenv)
		},
		Launch: func(ctx context.Context, program string, site journey.Site, settings journey.BrowserSettings) (journey.Browser, error) {
			return browser.Launch(ctx, program, site, settings)
		},
		Model: func(endpoint journey.Endpoint) journey.Model { return llm.New(endpoint) },
	}
}

func (f *journeyFlags) write(p Process, flag reportFlag, usualName string, result report.Journeys, render func(io.Writer, report.Journeys) error) error {
	if flag.path == "" {
		return nil
	}
	var content bytes.Buffer
	err, file := render(&content, result), flag.path
	if file == noFile {
		folder, findErr := journeys.Folder(f.Dir)
		name := path.Join(journey.ReportsFolder, f.Name, usualName)
		err, file = cmp.Or(err, findErr, folder.IgnorePrivate(), folder.Replace(name, content.Bytes(), 0o666)), folder.File(name)
	} else {
		err = cmp.Or(err, os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, content.Bytes(), 0o666))
	}
	if err == nil {
		fmt.Fprintln(p.Stdout, "Wrote", report.Plain(file))
	}
	return err
}
