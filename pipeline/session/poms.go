package session

import (
	"context"
	"path/filepath"
	"sync"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/pom"
	"github.com/blastradius/blastradius/stages/deps/poms"
)

// MavenClient fetches a file from a Maven repository.
type MavenClient interface {
	Get(ctx context.Context, remote pom.Remote, path string) ([]byte, error)
}

// WithDownloads lets the loader fetch the POMs that it lacks. The session has its index.
func (s Session) WithDownloads(ctx context.Context, client MavenClient) (Session, error) {
	names, err := s.Store.PrivateNames(ctx)
	private := dep.PrivateNames{}
	private.Add(names)
	s.download = &poms.Download{
		Get:        func(remote pom.Remote, path string) ([]byte, error) { return client.Get(ctx, remote, path) },
		IsExcluded: s.Config.Exclude.Artifact, IsPrivate: private.HasPackage,
	}
	return s, err
}

func (s Session) poms() dep.POMSource {
	if s.getenv == nil {
		return nil
	}
	return &poms.Source{
		Settings: sync.OnceValues(func() (pom.Settings, error) { return pom.ReadSettings(s.UserFolder, s.getenv) }),
		Cache:    filepath.Join(string(s.Home), "poms"), Indexed: s.indexedPOM, Download: s.download,
	}
}
