package journeys

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/text"
	"github.com/blastradius/blastradius/stages/diff/verify"
)

// savedLogin is a storage state, with what is needed to trust it again.
type savedLogin struct {
	journey.Session
	// Recipe is the digest of the address and the steps that made it, and Landing the page on which they ended.
	Recipe  string `json:"recipe"`
	Landing string `json:"landing"`
}

// verification is the login's last step, if it has a verify.
func (j *job) verification() []journey.Step {
	sentence := j.config.Auth.Verify
	if sentence == "" {
		return nil
	}
	return []journey.Step{{Text: verify.AsCheck(sentence)}}
}

func (j *job) storageState() (session journey.Session, err error) {
	file := j.config.Auth.StorageState
	if file == "" {
		return session, nil
	} else if !filepath.IsAbs(file) {
		file = filepath.Join(j.folder.Project, file)
	}
	content, err := text.Read(os.DirFS(filepath.Dir(file)), filepath.Base(file))
	if err != nil {
		return session, fmt.Errorf("auth.storage_state cannot be read: %w", err)
	} else if json.Unmarshal([]byte(content), &session) != nil || session.Cookies == nil && session.Origins == nil {
		return session, fmt.Errorf(`auth.storage_state: %s is not JSON with "cookies" and "origins" lists`, j.config.Auth.StorageState)
	}
	return session, nil
}

// login signs in once, for every test and draft of the run.
func (e *execution) login(ctx context.Context) (session journey.Session, err error) {
	auth := e.config.Auth
	if len(auth.Steps) > 0 {
		return e.loginBySteps(ctx)
	} else if session, err = e.storageState(); err != nil {
		return session, err
	}
	session.Headers = map[string]string{}
	for name, value := range auth.Headers {
		session.Headers[name] = e.secrets.Expand(value)
	}
	for _, cookie := range auth.Cookies {
		cookie.Value = e.secrets.Expand(cookie.Value)
		session.Cookies = append(session.Cookies, cookie)
	}
	e.hideTokens(session)
	return session, e.verifySession(ctx, session, e.config.BaseURL)
}

func (e *execution) loginBySteps(ctx context.Context) (journey.Session, error) {
	auth := e.config.Auth
	recipe := fmt.Sprintf("%x", sha256.Sum256([]byte(e.config.BaseURL+"\n"+e.secrets.Expand(strings.Join(e.loginTexts(), "\n")))))
	var saved savedLogin
	if auth.Cache && e.folder.ReadJSON(journey.SessionFile, &saved) == nil && saved.Recipe == recipe && !hasExpired(saved.Session) {
		e.hideTokens(saved.Session)
		if e.verifySession(ctx, saved.Session, saved.Landing) == nil {
			return saved.Session, nil
		}
	}
	saved = savedLogin{Recipe: recipe}
	err := e.takeLogin(ctx, journey.Session{}, e.config.BaseURL, slices.Concat(auth.Steps, e.verification()), func(window journey.Window, tester *verify.Tester) (err error) {
		if page := tester.Page(); auth.Verify == "" && len(page.Root.Find(isPasswordField)) > 0 {
			return errors.New("its steps end on a page that still asks for a password: if that page is right, say so in auth.verify")
		}
		saved.Landing = tester.Page().URL
		saved.Session, err = window.Session(ctx)
		return err
	})
	e.hideTokens(saved.Session)
	if err == nil && auth.Cache {
		// The file is written only once git is sure to ignore it.
		saveErr := e.folder.IgnorePrivate()
		if saveErr == nil {
			saveErr = e.folder.WriteJSON(journey.SessionFile, saved, 0o600)
		}
		e.unsaved(journey.SessionFile, saveErr)
	}
	return saved.Session, err
}

func isPasswordField(n *journey.Node) bool { return n.Input == "password" && !n.Unseen }

func (e *execution) verifySession(ctx context.Context, session journey.Session, address string) error {
	if len(e.verification()) == 0 {
		return nil
	}
	return e.takeLogin(ctx, session, address, e.verification(), func(journey.Window, *verify.Tester) error { return nil })
}

func (e *execution) takeLogin(ctx context.Context, session journey.Session, address string, steps []journey.Step, then func(journey.Window, *verify.Tester) error) error {
	return e.withReplay(loginReplay, func(replay *verify.Replay) error {
		return e.visit(ctx, outset{session: session, address: address, replay: replay, signsIn: true}, func(window journey.Window, tester *verify.Tester) error {
			if stop, number := (report.Journey{Steps: tester.Run(ctx, steps)}).Stop(); number > 0 {
				return fmt.Errorf("%s: %s", stop.Text, stop.Reason)
			} else if len(steps) > len(e.config.Auth.Steps) {
				replay.Prune()
			}
			return then(window, tester)
		})
	})
}

func hasExpired(session journey.Session) bool {
	return slices.ContainsFunc(session.Cookies, func(cookie journey.Cookie) bool {
		return cookie.Expires > 0 && cookie.Expires < float64(time.Now().Unix())
	})
}

func (j *job) needsLogin() bool {
	return j.config.Auth != nil && (len(j.result.Drafts) > 0 || slices.ContainsFunc(j.selected, func(test journey.Test) bool { return test.SignedIn }))
}
