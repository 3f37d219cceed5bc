package poms

import (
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

// Download fills the cache from the repositories in the user's settings. No POM has a say in which.
type Download struct {
	// Get gives fs.ErrNotExist for a file that the repository lacks.
	Get func(remote pom.Remote, path string) ([]byte, error)
	// IsExcluded names are sent nowhere, and IsPrivate ones to no public repository.
	IsExcluded, IsPrivate func(dep.Artifact) bool

	once    sync.Once
	remotes []pom.Remote
	err     error
}

func (d *Download) remotesFor(at dep.Coordinates, settings func() (pom.Settings, error)) ([]pom.Remote, error) {
	if d.IsExcluded(at.Package()) {
		return nil, nil
	}
	d.once.Do(func() {
		read, _ := settings() // The caller has reported a failure.
		d.remotes, d.err = read.Remotes()
	})
	return slices.DeleteFunc(slices.Clone(d.remotes), func(r pom.Remote) bool { return r.Public && d.IsPrivate(at.Package()) }), d.err
}

// pom saves the first copy that is found. A repository that fails ends the search, lest the name go to a public one.
func (d *Download) pom(at dep.Coordinates, settings func() (pom.Settings, error), cache string) error {
	remotes, err := d.remotesFor(at, settings)
	for _, remote := range remotes {
		content, err := d.Get(remote, d.remoteFile(remote, at))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		if _, err := pom.Parse(text.Decode(string(content)).Text, ""); err != nil {
			return fmt.Errorf("the repository %q did not answer with a POM: %w", remote.ID, err)
		}
		return save(filepath.Join(cache, fileOf(at)), content)
	}
	return err
}

// remoteFile allows for a snapshot, which a repository keeps under the time of its latest build.
func (d *Download) remoteFile(remote pom.Remote, at dep.Coordinates) string {
	if !isSnapshot(at) {
		return fileOf(at)
	}
	// Without the metadata, the plain name is tried and gives the error.
	content, _ := d.Get(remote, path.Join(folderOf(at), "maven-metadata.xml"))
	root, _ := xmldoc.Parse(string(content))
	latest, build := root.Get("versioning", "snapshot"), at
	build.Version = strings.TrimSuffix(at.Version, "SNAPSHOT") + latest.Get("timestamp").Text() + "-" + latest.Get("buildNumber").Text()
	if latest.Get("timestamp") == nil || !build.IsRelease() {
		return fileOf(at)
	}
	return path.Join(folderOf(at), path.Base(fileOf(build)))
}

// versions saves each repository's list of a package's releases.
func (d *Download) versions(of dep.Coordinates, settings func() (pom.Settings, error), cache string) error {
	remotes, err := d.remotesFor(of, settings)
	for i, remote := range remotes {
		content, err := d.Get(remote, path.Join(folderOf(of), "maven-metadata.xml"))
		if err == nil {
			err = save(filepath.Join(cache, folderOf(of), fmt.Sprintf("maven-metadata-%d.xml", i)), content)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return err
}

// save never leaves half a file for another process to read.
func save(file string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	temporary, err := os.CreateTemp(filepath.Dir(file), "download")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(content)
	if err := errors.Join(err, temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), file)
}
