// Package session builds what each pipeline needs, in the same way for every front end.
package session

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/blastradius/blastradius/internal/config"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/parallel"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/pipeline"
	"github.com/blastradius/blastradius/pipeline/agent"
	"github.com/blastradius/blastradius/pipeline/guard"
	"github.com/blastradius/blastradius/pipeline/impact"
	"github.com/blastradius/blastradius/pipeline/index"
	"github.com/blastradius/blastradius/stages/deps/fetch"
	"github.com/blastradius/blastradius/stages/deps/formats"
	"github.com/blastradius/blastradius/stages/deps/load"
	"github.com/blastradius/blastradius/stages/deps/poms"
)

// Session is one run's settings and connections. Its methods hand each pipeline the few things that it uses.
type Session struct {
	Home   config.Home
	Config config.User
	// UserFolder is the user's home folder; empty for none.
	UserFolder string
	Now        time.Time
	Log        *slog.Logger
	// ReadOnly says that the settings could not be read, so nothing may be stored.
	ReadOnly bool

	// Store is nil until WithIndex, and OSV unless the front end may use the network.
	Store *store.Store
	OSV   fetch.Source
	// DownloadGo puts modules into Go's cache; nil unless downloads are allowed.
	DownloadGo func(context.Context, []dep.GoSource) error
	// Progress hears of each repository that is done; nil for none.
	Progress func(done, total int, name string)

	getenv func(string) string
	// indexedPOM is nil until WithIndex, and download until WithDownloads.
	indexedPOM func(dep.Coordinates) (*dep.POM, error)
	download   *poms.Download
	// images is nil until WithRegistry.
	images *pipeline.Downloads
}

// New reads the user's settings. If only those cannot be read, the error comes with a session
// that has a Home and the default settings, and is ReadOnly.
func New(getenv func(string) string, now time.Time, log *slog.Logger) (Session, error) {
	home, err := config.FindHome(getenv)
	if err != nil {
		return Session{}, err
	}
	settings, err := home.Load(getenv)
	return Session{
		Home: home, Config: settings, UserFolder: config.UserFolder(getenv), Now: now, Log: log, ReadOnly: err != nil, getenv: getenv,
	}, err
}

// WithIndex adds an open store, and clears it of what the user has excluded. The caller closes the store.
func (s Session) WithIndex(ctx context.Context, db *store.Store) (Session, error) {
	s.Store = db
	s.indexedPOM = func(at dep.Coordinates) (*dep.POM, error) { return index.PublishedPOM(ctx, db, at) }
	if s.ReadOnly {
		return s, nil
	}
	return s, s.Index().ClearExcluded(ctx, s.Home.Ledger())
}

var allFormats = sync.OnceValue(func() []dep.Format {
	return slices.Concat([]dep.Format{config.RepositoryFormat()}, formats.All())
})

// Loader reads every format, less what the user excludes.
func (s Session) Loader() load.Loader {
	return load.Loader{Formats: allFormats(), Exclude: s.Config.Exclude, POMs: s.poms()}
}

// Index is for the pipelines that read or fill the index.
func (s Session) Index() index.Index {
	return index.Index{Store: s.Store, Loader: s.Loader(), Now: s.Now, Log: s.Log, Work: parallel.Options{Progress: s.Progress}}
}

// Advisories is for those that need advisories.
func (s Session) Advisories() pipeline.Advisories {
	return pipeline.Advisories{Index: s.Index(), Source: s.OSV, Settings: s.Config.OSV, GoPrivate: s.Config.GoPrivate, UserFolder: s.UserFolder}
}

// WithRegistry allows images to be downloaded.
func (s Session) WithRegistry(open func(config.Images, func(string) string) pipeline.Registry) Session {
	s.images = &pipeline.Downloads{Registry: open(s.Config.Images, s.getenv)}
	return s
}

// Packages says where the versions of packages can be read. It allows no download.
func (s Session) Packages() impact.Packages {
	if s.getenv == nil {
		return impact.Packages{}
	}
	return impact.Packages{GoCache: config.GoCache(s.getenv)}
}

// Checker is for the main job.
func (s Session) Checker() pipeline.Checker {
	checker := pipeline.Checker{Index: s.Index(), Advisories: s.Advisories(), Images: s.images}
	checker.GoCode.Download = s.DownloadGo
	if s.getenv != nil {
		checker.GoCode.Folders = func() (cache, root string) { return config.GoCache(s.getenv), config.GoRoot(s.getenv) }
	}
	return checker
}

// Guard is for shell commands. Most need no index, so uses opens it when it is called.
func (s Session) Guard(uses func(context.Context, []dep.Artifact) ([]dep.Use, error)) guard.Guard {
	return guard.Guard{Settings: s.Config.Guard, Home: s.Home, Getenv: s.getenv, Now: s.Now, Log: s.Log, Uses: uses}
}

// Agent is for a visit to an agent's folder. It never asks OSV.
func (s Session) Agent() agent.Services {
	indexed := s.Index()
	indexed.Loader.TrustOutside = true
	return agent.Services{
		Index: indexed, Advisories: s.Advisories().Offline(), Settings: s.Config.Inject, Ledger: s.Home.Ledger(), ReadOnly: s.ReadOnly,
		Packages: s.Packages(),
	}
}
