package verify

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/journey"
)

// perform does an action whose value is expanded, notes it, and reads the page that results.
// An error that waiting could cure means that nothing was done.
func (s *step) perform(ctx context.Context, action journey.Action) error {
	done := s.moveOf(action)
	if n := action.Target; n != nil && action.Verb != journey.Hover && action.Verb != journey.Scroll && n.Is(journey.Disabled) {
		return journey.Unready(fmt.Sprintf("cannot %s: it is disabled", done))
	}
	if action.Target == nil && s.page.Dialog {
		done.about = s.Clean(s.page.Root.Runs()[0].Name)
	}
	if err := s.dispatch(ctx, action); err != nil {
		return fmt.Errorf("cannot %s: %w", done, err)
	}
	s.moves = append(s.moves, done)
	s.log = append(s.log, done.String())
	s.unsent = action.Verb == journey.Fill || s.unsent && !commits(action.Verb, action.Value) && action.Verb != journey.Navigate
	err := s.look(ctx)
	s.noteEvents()
	if err == nil && (action.Verb == journey.Check || action.Verb == journey.Uncheck) && action.Target.Role != "option" {
		return s.confirmChoice(ctx, done)
	}
	return err
}

func (s *step) dispatch(ctx context.Context, action journey.Action) (err error) {
	switch n := action.Target; action.Verb {
	case journey.Navigate:
		action.Value, err = s.Site.Resolve(action.Value)
	case journey.Upload:
		action.Value, err = s.uploadable(action.Value)
	case journey.Wait:
		return journey.Pause(ctx, min(durationOf(action.Value), s.Browser.Timeout))
	case journey.Check, journey.Uncheck:
		if isChosen(n) == (action.Verb == journey.Check) {
			return nil
		}
		action.Verb = journey.Click
		if isNativeOption(n) {
			action.Verb = journey.Select
		}
	case journey.Select:
		return s.choose(ctx, n, action.Value)
	case journey.Click:
		if isNativeOption(n) {
			action.Verb = journey.Select
		}
	case journey.Fill:
		if !n.IsField() {
			return s.choose(ctx, n, action.Value)
		} else if n.Is(journey.ReadOnly) {
			return journey.Unready("it is read-only")
		}
	}
	if err != nil {
		return err
	}
	return s.window.Do(ctx, action)
}

// uploadable refuses a file outside the project, and the hidden files in which keys and logins are kept.
func (s *step) uploadable(name string) (string, error) {
	root, err := os.OpenRoot(s.Project)
	if err != nil {
		return "", err
	}
	defer root.Close()
	name = filepath.Clean(filepath.FromSlash(name))
	private := strings.HasPrefix(filepath.Base(name), ".") || slices.Contains(strings.Split(filepath.ToSlash(name), "/"), ".git")
	if info, err := root.Lstat(name); err != nil || !info.Mode().IsRegular() || private {
		return "", errors.New("only a file in the project that is not hidden can be uploaded, named from the project's folder")
	}
	return filepath.Join(s.Project, name), nil
}

// durationOf reads "2 seconds" or "500ms".
func durationOf(text string) time.Duration {
	number := strings.TrimRight(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz ")
	amount, _ := strconv.ParseFloat(number, 64)
	if strings.HasPrefix(strings.ToLower(strings.TrimSpace(text[len(number):])), "m") {
		amount /= 1000
	}
	return journey.Seconds(min(amount, time.Hour.Seconds()))
}

// noteEvents logs the redirects and writes that an action led to.
func (s *step) noteEvents() {
	const most = 8
	for i, event := range s.window.Events() {
		status := "no answer"
		if event.Status != 0 {
			status = strconv.Itoa(event.Status)
		}
		if path, _, _ := strings.Cut(s.Clean(event.URL), "?"); i < most {
			s.log = append(s.log, fmt.Sprintf("→ %s %s: %s", event.Method, path, status))
		}
		s.failedRequest = s.failedRequest || event.Failed()
		if event.Page {
			s.errorPage = 0
			if event.Status >= 400 {
				s.errorPage = event.Status
			}
		}
	}
}
