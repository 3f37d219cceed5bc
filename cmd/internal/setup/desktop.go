package setup

import (
	"context"
	"os/exec"
	"strings"
	"time"
)

// Notifier shows a desktop notification. The title is our own, and the body may hold anything.
type Notifier func(ctx context.Context, title, body string) error

// Notifier is nil on a machine that has no program for it.
func (m Machine) Notifier() Notifier {
	program, args := m.onPath("notify-send"), notifySendArgs
	if m.OS == "darwin" {
		program, args = m.onPath("osascript"), osascriptArgs
	}
	if program == "" {
		return nil
	}
	return func(ctx context.Context, title, body string) error {
		const patience = 10 * time.Second
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		_, err := output(exec.CommandContext(ctx, program, args(title, body)...))
		return err
	}
}

// notifySendArgs escapes the body twice over: notify-send expands backslashes, and the desktop reads markup.
func notifySendArgs(title, body string) []string {
	return []string{"--app-name", name, "--", title, strings.NewReplacer(`\`, `\\`, "&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(body)}
}

// osascriptArgs passes the texts as arguments, so that neither is ever part of the script.
func osascriptArgs(title, body string) []string {
	return []string{"-e", "on run argv", "-e", "display notification (item 2 of argv) with title (item 1 of argv)", "-e", "end run", "--", title, body}
}
