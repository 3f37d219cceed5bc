package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"
	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/cmd/internal/setup"
	"github.com/blastradius/blastradius/internal/config"
	"github.com/blastradius/blastradius/internal/remote/webhook"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline"
	"github.com/blastradius/blastradius/pipeline/watch"
	"github.com/blastradius/blastradius/reporters"
)

func watchCommand(p Process) *cobra.Command {
	var once bool
	var interval time.Duration
	var download downloadFlag
	cmd := &cobra.Command{
		Use:   "watch",
		Short: "Poll OSV for the whole index, and announce each new alert once",
		Long: "Announces in its log, as a desktop notification and to the webhook in your settings.\n" +
			"With --once it exits 2 if the answer is incomplete or some alerts could not be posted to the webhook.",
		Example: "  blastradius watch\n  blastradius watch --once",
		Args:    cobra.NoArgs,
	}
	cmd.Flags().BoolVar(&once, "once", false, "poll once and exit, as for cron")
	cmd.Flags().DurationVar(&interval, "interval", 0, "time between polls, such as 30m, in place of watch.interval_minutes")
	download.register(cmd)
	return onMachine(p, cmd, func(cmd *cobra.Command, m setup.Machine, _ []string) error {
		if cmd.Flags().Changed("interval") && interval < time.Second {
			return errors.New("--interval must be at least 1s")
		}
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		if once {
			return watcher{p, m, new(pipeline.Memory), download}.poll(ctx)
		}
		watcher{p, m, new(pipeline.Memory), download}.keepPolling(ctx, interval)
		return nil
	})
}

type watcher struct {
	Process
	machine  setup.Machine
	memory   *pipeline.Memory
	download downloadFlag
}

// keepPolling outlives any failure, and reads the settings anew each time, so that they can be mended while it runs.
func (w watcher) keepPolling(ctx context.Context, interval time.Duration) {
	for ctx.Err() == nil {
		if err := w.poll(ctx); err != nil && !errors.Is(err, exitIncomplete) && ctx.Err() == nil {
			_ = w.log("INCOMPLETE: " + report.Plain(err.Error())) // There is nowhere else to say it.
		}
		settings, _ := w.machine.Home.Load(w.Getenv) // The poll has reported a failure, and these are the defaults then.
		select {
		case <-ctx.Done():
		case <-time.After(cmp.Or(interval, time.Duration(settings.Watch.IntervalMinutes)*time.Minute)):
		}
	}
}

// poll holds a lock, so that a watch in a terminal and the service do not both announce an alert.
func (w watcher) poll(ctx context.Context) error {
	env, err := w.openEnv(ctx)
	if err != nil {
		return err
	}
	defer env.Store.Close()
	unlock, err := lockedfile.MutexAt(filepath.Join(string(w.machine.Home), "watch.lock")).Lock()
	if err != nil {
		return err
	}
	defer unlock()
	env, err = w.download.apply(ctx, env, true)
	if err != nil {
		return err
	}
	round, err := watch.Round(ctx, env.Checker(), w.memory, w.channels(env.Config.Watch))
	if err != nil {
		return err
	}
	if err := w.log(reporters.Round(round)...); err != nil || !report.Decisive(round.Gaps) {
		return err
	}
	return exitIncomplete
}

func (w watcher) channels(settings config.Watch) []watch.Channel {
	const mostOnDesktop, mostInPost = 3, 10
	channels := []watch.Channel{{Name: "the log", Send: func(_ context.Context, news report.Announcement) error {
		title, lines := reporters.Announcement(news, 0)
		return w.log(append([]string{title}, lines...)...)
	}}}
	if notify := w.machine.Notifier(); settings.Desktop && notify != nil {
		channels = append(channels, watch.Channel{Name: "the desktop", Optional: true, Send: func(ctx context.Context, news report.Announcement) error {
			title, lines := reporters.Announcement(news, mostOnDesktop)
			return notify(ctx, "blastradius: "+title, strings.Join(lines, "\n"))
		}})
	}
	if settings.WebhookURL == "" {
		return channels
	}
	return append(channels, watch.Channel{
		Name: "the webhook", Floor: settings.WebhookFloor(), Batch: mostInPost,
		Send: func(ctx context.Context, news report.Announcement) error {
			title, lines := reporters.Announcement(news, mostInPost)
			return webhook.Post(ctx, settings.WebhookURL, "blastradius: "+title, lines)
		},
	})
}

func (w watcher) log(lines ...string) error {
	for _, line := range lines {
		if _, err := fmt.Fprintln(w.Stdout, w.Now().UTC().Format(time.RFC3339), line); err != nil {
			return err
		}
	}
	return nil
}
