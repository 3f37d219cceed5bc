package config

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"path/filepath"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/glob"
)

// Exclusions name what is never stored, sent or reported.
type Exclusions struct {
	Repositories glob.Set `json:"repositories"`
	Paths        glob.Set `json:"paths"`
	Artifacts    glob.Set `json:"artifacts"`
}

func (e Exclusions) validate() error {
	if err := errors.Join(e.Repositories.Validate(), e.Paths.Validate(), e.Artifacts.Validate()); err != nil {
		return fmt.Errorf("exclude: %w", err)
	}
	return nil
}

// Repository matches owner/name, host/owner/name, the bare name, and the folder.
func (e Exclusions) Repository(identity, name, folder string) bool {
	return e.Repositories.MatchName(name, identity, path.Base(name), filepath.ToSlash(folder), filepath.Base(folder))
}

// Artifact matches a name, or type:name.
func (e Exclusions) Artifact(a dep.Artifact) bool { return a.Matches(e.Artifacts) }

// Mark changes whenever the exclusions do, and is empty when there are none.
func (e Exclusions) Mark() string {
	if len(e.Repositories)+len(e.Paths)+len(e.Artifacts) == 0 {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", e)))
}

// ContentMark is a short Mark of the exclusions that change what is read from a repository.
func (e Exclusions) ContentMark() string {
	return fmt.Sprintf("%.8s", Exclusions{Paths: e.Paths, Artifacts: e.Artifacts}.Mark())
}
