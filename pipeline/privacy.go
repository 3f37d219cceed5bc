package pipeline

import (
	"context"
	"os"

	"golang.org/x/mod/module"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/stages/deps/fetch"
	"github.com/blastradius/blastradius/stages/deps/load"
)

// privacy decides which names may be sent to OSV.
type privacy struct {
	// claimed are the packages and scopes that any checked or indexed repository calls private.
	claimed dep.PrivateNames
	// userScopes have a registry in the user's own settings, which govern every folder.
	userScopes dep.PrivateNames
	// published are the claimed npm packages that a lockfile takes from a registry.
	// npm refuses to publish a private package, so the one in the lockfile is another.
	published map[dep.Artifact]bool
	goPrivate string
}

func (p privacy) of(ref dep.Reference) fetch.Privacy {
	switch {
	case p.userScopes.HasScope(ref.Artifact):
		return fetch.Private
	case ref.Type == ecosystem.GoModule && module.MatchPrefixPatterns(p.goPrivate, ref.Name):
		return fetch.Private
	case p.claimed.HasScope(ref.Artifact):
		return fetch.ClaimedElsewhere
	case p.claimed.HasPackage(ref.Artifact) && !p.published[ref.Artifact]:
		return fetch.ClaimedElsewhere
	default:
		return fetch.Public
	}
}

// privacyOf reads the index, the repositories at hand and the user's own settings.
func (a Advisories) privacyOf(ctx context.Context, wanted Wanted) (privacy, error) {
	p := privacy{claimed: dep.PrivateNames{}, userScopes: a.userScopes(), published: map[dep.Artifact]bool{}, goPrivate: a.GoPrivate}
	indexed, err := a.Index.Store.PrivateNames(ctx)
	if err != nil {
		return p, err
	}
	p.claimed.Add(indexed)
	p.claimed.Add(wanted.private)
	var namesakes []dep.Artifact
	for _, ref := range wanted.Names {
		if p.isNamesake(ref) {
			namesakes = append(namesakes, ref.Artifact)
		}
	}
	if wanted.isLocked == nil {
		return p, a.notePublishedInIndex(ctx, p, namesakes)
	}
	for _, artifact := range namesakes {
		p.published[artifact] = wanted.isLocked(artifact)
	}
	return p, nil
}

func (p privacy) isNamesake(ref dep.Reference) bool {
	return ref.Type == ecosystem.NPMPackage && ref.Origin == dep.Registry && p.claimed.HasPackage(ref.Artifact)
}

func (p privacy) notePublished(pins []dep.Pin) {
	for i := range pins {
		if pins[i].Lockfile != "" && p.isNamesake(pins[i].Reference) {
			p.published[pins[i].Artifact] = true
		}
	}
}

// notePublishedInIndex reads only the repositories that carry a namesake of a private package, which few do.
func (a Advisories) notePublishedInIndex(ctx context.Context, p privacy, namesakes []dep.Artifact) error {
	if len(namesakes) == 0 || a.Source == nil {
		return nil
	}
	carried, err := a.Index.Store.Carried(ctx, namesakes)
	if err != nil {
		return err
	}
	repos, err := a.Index.Store.RepositoriesByID(ctx, store.CarriersOf(carried))
	if err != nil {
		return err
	}
	for _, repo := range repos {
		s, err := LoadIndexed(ctx, a.Index, repo)
		if err != nil {
			return err
		}
		p.notePublished(s.Pins)
	}
	return nil
}

func (a Advisories) userScopes() dep.PrivateNames {
	scopes := dep.PrivateNames{}
	if a.UserFolder == "" {
		return scopes
	}
	loader := load.Loader{Formats: a.Index.Loader.Formats}
	for _, name := range []string{".npmrc", ".yarnrc", ".yarnrc.yml", ".bunfig.toml"} {
		file := loader.File(os.DirFS(a.UserFolder), name)
		scopes.Add(dep.Repository{Files: []dep.File{file}}.PrivateNames())
	}
	return scopes
}
