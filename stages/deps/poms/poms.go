// Package poms finds the POMs that a repository needs and does not hold: in the index, on this machine, or by download.
package poms

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/pom"
	"github.com/blastradius/blastradius/internal/text"
	"github.com/blastradius/blastradius/internal/xmldoc"
)

// Source implements dep.POMSource. It reads nothing until it is asked.
type Source struct {
	// Settings are Maven's own.
	Settings func() (pom.Settings, error)
	// Cache is the folder of earlier downloads, laid out as a Maven repository.
	Cache string
	// Indexed gives the POM that an indexed repository publishes; nil without an index.
	Indexed func(dep.Coordinates) (*dep.POM, error)
	// Download is nil unless the user has allowed it.
	Download *Download

	// answers holds a func() answer for each of the coordinates that were asked for.
	answers sync.Map
}

type answer struct {
	pom      *dep.POM
	versions []string
	err      error
	// final says that it is a release's POM, which never changes.
	final bool
}

// POM implements dep.POMSource.
func (s *Source) POM(at dep.Coordinates) (*dep.POM, error) {
	found := s.answer(at)
	return found.pom, found.err
}

// Versions implements dep.POMSource.
func (s *Source) Versions(of dep.Coordinates) ([]string, error) {
	found := s.answer(of)
	return found.versions, found.err
}

// Mark implements dep.POMSource.
func (s *Source) Mark(at dep.Coordinates) string {
	found := s.answer(at)
	switch {
	case found.final:
		return ""
	case found.err != nil:
		return "unreadable"
	case found.pom == nil && found.versions == nil:
		return "missing"
	}
	content, _ := json.Marshal([]any{found.pom, found.versions}) // They are plain data.
	return fmt.Sprintf("%.8x", sha256.Sum256(content))
}

// Forget implements dep.POMSource.
func (s *Source) Forget() {
	for at, found := range s.answers.Range {
		if !found.(func() answer)().final {
			s.answers.Delete(at)
		}
	}
}

func (s *Source) answer(at dep.Coordinates) answer {
	found, known := s.answers.Load(at)
	if !known {
		found, _ = s.answers.LoadOrStore(at, sync.OnceValue(func() answer { return s.look(at) }))
	}
	return found.(func() answer)()
}

func (s *Source) look(at dep.Coordinates) (found answer) {
	if at.Version == "" {
		found.versions, found.err = s.versions(at)
		return found
	}
	if s.Indexed != nil {
		found.pom, found.err = s.Indexed(at)
	}
	if found.pom == nil && found.err == nil {
		found.pom, found.err = s.fromRepositories(at)
		found.final = found.pom != nil && !isSnapshot(at)
	}
	if found.err != nil {
		found.err = fmt.Errorf("%s: %w", at, found.err)
	}
	return found
}

func isSnapshot(at dep.Coordinates) bool { return strings.HasSuffix(at.Version, "-SNAPSHOT") }

func folderOf(at dep.Coordinates) string {
	return path.Join(strings.ReplaceAll(at.Group, ".", "/"), at.Artifact, at.Version)
}

func fileOf(at dep.Coordinates) string {
	return path.Join(folderOf(at), at.Artifact+"-"+at.Version+".pom")
}

// folders are the local Maven repository and the cache.
func (s *Source) folders() ([]string, error) {
	settings, err := s.Settings()
	return slices.DeleteFunc([]string{settings.LocalRepository(), s.Cache}, func(folder string) bool { return folder == "" }), err
}

func (s *Source) fromRepositories(at dep.Coordinates) (*dep.POM, error) {
	folders, err := s.folders()
	if err != nil {
		return nil, err
	}
	found, err := readPOM(folders, at)
	if s.Download == nil || found != nil && !isSnapshot(at) {
		return found, err
	}
	if err := s.Download.pom(at, s.Settings, s.Cache); err != nil {
		return nil, err
	}
	return readPOM(folders, at)
}

// readPOM passes over a damaged copy if another folder has a sound one.
func readPOM(folders []string, at dep.Coordinates) (found *dep.POM, failure error) {
	for _, folder := range folders {
		content, err := text.Read(os.DirFS(folder), fileOf(at))
		if err == nil {
			found, err = pom.Parse(content, "")
		}
		if err == nil {
			return found, nil
		}
		if !errors.Is(err, fs.ErrNotExist) {
			failure = err
		}
	}
	return nil, failure
}

// versions joins the lists that Maven, or an earlier download, has kept for each repository.
func (s *Source) versions(of dep.Coordinates) ([]string, error) {
	folders, err := s.folders()
	if err == nil && s.Download != nil {
		err = s.Download.versions(of, s.Settings, s.Cache)
	}
	var versions []string
	for _, folder := range folders {
		files := os.DirFS(filepath.Join(folder, folderOf(of)))
		names, _ := fs.Glob(files, "maven-metadata*.xml") // The pattern is well formed.
		for _, name := range names {
			// A damaged list gives no versions, and the range is then reported as not resolved.
			content, _ := text.Read(files, name)
			root, _ := xmldoc.Parse(content)
			for _, listed := range root.Get("versioning", "versions").Elements() {
				versions = append(versions, listed.Text())
			}
		}
	}
	return versions, err
}
