// Package config reads the user's settings and a repository's own.
package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/blastradius/blastradius/internal/ledger"
	"github.com/blastradius/blastradius/internal/text"
)

// User is config.json, over the defaults.
type User struct {
	OSV     OSV        `json:"osv"`
	Exclude Exclusions `json:"exclude"`
	Inject  Inject     `json:"inject"`
	Capture Capture    `json:"capture"`
	Guard   Guard      `json:"guard"`
	Watch   Watch      `json:"watch"`
	Journey Journey    `json:"journey"`
	Images  Images     `json:"images"`
	// Download makes every command that has --download behave as with it.
	Download bool `json:"download"`
	// GoPrivate is the go command's GOPRIVATE.
	GoPrivate string `json:"-"`
}

// OSV says where advisories come from. A repository's own files cannot change it.
type OSV struct {
	// APIURL and BulkURL are empty for OSV's public endpoints.
	APIURL  string `json:"api_url"`
	BulkURL string `json:"bulk_url"`
	// FeedsURL is a folder that holds the feeds; empty for their publishers' own addresses, or for one of the above if that is set.
	FeedsURL string `json:"feeds_url"`
	// Offline makes every check behave as with --offline.
	Offline bool `json:"offline"`
	// MaxAgeMinutes is how long an answer about a name is used before asking again.
	MaxAgeMinutes int `json:"max_age_minutes"`
}

// Defaults are the settings of a user who has no config.json.
func Defaults() User {
	return User{
		OSV: OSV{MaxAgeMinutes: 60}, Inject: defaultInject(), Capture: Capture{Enabled: true},
		Guard: defaultGuard(), Watch: defaultWatch(), Images: Images{Public: true},
	}
}

// Home is the folder that holds all state.
type Home string

// FindHome reads BLASTRADIUS_HOME, else uses ~/.blastradius.
func FindHome(getenv func(string) string) (Home, error) {
	if home := getenv("BLASTRADIUS_HOME"); home != "" {
		return Home(home), nil
	}
	if UserFolder(getenv) == "" {
		return "", errors.New("HOME is not set: set BLASTRADIUS_HOME to a folder for the index")
	}
	return Home(filepath.Join(UserFolder(getenv), ".blastradius")), nil
}

// UserFolder is the user's home folder; empty when the environment names none.
func UserFolder(getenv func(string) string) string {
	return cmp.Or(getenv("HOME"), getenv("USERPROFILE"))
}

// Index is the path of the SQLite file.
func (h Home) Index() string { return filepath.Join(string(h), "index.db") }

// Ledger is the folder of what was said to agents.
func (h Home) Ledger() ledger.Folder { return ledger.Folder(filepath.Join(string(h), "agents")) }

// Config is the path of the user's settings.
func (h Home) Config() string { return filepath.Join(string(h), "config.json") }

// Load reads the user's settings. With an error it returns the defaults.
func (h Home) Load(getenv func(string) string) (User, error) {
	user := Defaults()
	if err := user.read(h); err != nil {
		return Defaults(), fmt.Errorf("%s: %w", h.Config(), err)
	}
	user.OSV.APIURL = cmp.Or(getenv("BLASTRADIUS_OSV_API_URL"), user.OSV.APIURL)
	user.OSV.BulkURL = cmp.Or(getenv("BLASTRADIUS_OSV_BULK_URL"), user.OSV.BulkURL)
	user.GoPrivate = goSetting(getenv, "GOPRIVATE")
	return user, nil
}

// read refuses unknown keys, because a misspelt exclusion would send what it was meant to keep back.
func (u *User) read(home Home) error {
	content, err := text.Read(os.DirFS(string(home)), filepath.Base(home.Config()))
	if errors.Is(err, fs.ErrNotExist) || err == nil && strings.TrimSpace(content) == "" {
		return nil
	} else if err != nil {
		return err
	}
	if err := json.Unmarshal([]byte(content), new(any)); err != nil {
		return atLine(content, err)
	}
	decoder := json.NewDecoder(strings.NewReader(content))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(u); err != nil {
		return fmt.Errorf("%w (docs/configuration.md lists the keys)", err)
	}
	return errors.Join(u.Exclude.validate(), u.Inject.validate(), u.Guard.validate(), u.Watch.validate(), u.Journey.validate(), u.Images.validate())
}

func atLine(content string, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", 1+strings.Count(content[:syntax.Offset], "\n"), err)
	}
	return err
}
