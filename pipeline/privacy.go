package pipeline

import (
	"context"
	"iter"
	"os"

	"golang.org/x/mod/module"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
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

// privacyOf reads the index, the subjects and the user's own settings. With no subjects, the pins are the index's.
func (e Env) privacyOf(ctx context.Context, subjects []subject, pins iter.Seq[dep.Reference]) (privacy, error) {
	p := privacy{claimed: dep.PrivateNames{}, userScopes: e.userScopes(), published: map[dep.Artifact]bool{}, goPrivate: e.Config.GoPrivate}
	indexed, err := e.Store.PrivateNames(ctx)
	if err != nil {
		return p, err
	}
	p.claimed.Add(indexed)
	for _, s := range subjects {
		p.claimed.Add(s.private)
	}
	for _, s := range subjects {
		p.notePublished(s.Pins)
	}
	if len(subjects) == 0 && e.OSV != nil {
		err = e.notePublishedInIndex(ctx, p, pins)
	}
	return p, err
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
func (e Env) notePublishedInIndex(ctx context.Context, p privacy, pins iter.Seq[dep.Reference]) error {
	var namesakes []dep.Artifact
	for ref := range pins {
		if p.isNamesake(ref) {
			namesakes = append(namesakes, ref.Artifact)
		}
	}
	if len(namesakes) == 0 {
		return nil
	}
	carried, err := e.Store.Carried(ctx, namesakes)
	if err != nil {
		return err
	}
	repos, err := e.Store.RepositoriesByID(ctx, carriersOf(carried))
	if err != nil {
		return err
	}
	for _, repo := range repos {
		s, err := e.loadOne(ctx, repo)
		if err != nil {
			return err
		}
		p.notePublished(s.Pins)
	}
	return nil
}

func (e Env) userScopes() dep.PrivateNames {
	scopes := dep.PrivateNames{}
	if e.UserFolder == "" {
		return scopes
	}
	loader := load.Loader{Formats: e.loader().Formats}
	for _, name := range []string{".npmrc", ".yarnrc", ".yarnrc.yml", ".bunfig.toml"} {
		file := loader.File(os.DirFS(e.UserFolder), name)
		scopes.Add(dep.Repository{Files: []dep.File{file}}.PrivateNames())
	}
	return scopes
}
