// Package resolve reads lockfiles, one file for each, and links a repository's manifests to them.
package resolve

import (
	"errors"
	"fmt"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
)

// readerVersion is the Format.Version of every lockfile, since their readers share a builder.
const readerVersion = 3

// maxPackages bounds what later stages keep for one lockfile.
const maxPackages = 200_000

// Formats lists the lockfile formats.
func Formats() []dep.Format {
	pylock := lockfile("pylock.toml", ecosystem.PythonPackage, readPylock)
	pylock.Match = isPylock
	return []dep.Format{
		lockfile("package-lock.json", ecosystem.NPMPackage, readNPM),
		lockfile("npm-shrinkwrap.json", ecosystem.NPMPackage, readNPM),
		lockfile("yarn.lock", ecosystem.NPMPackage, readYarn),
		lockfile("pnpm-lock.yaml", ecosystem.NPMPackage, readPNPM),
		lockfile("bun.lock", ecosystem.NPMPackage, readBun),
		lockfile("poetry.lock", ecosystem.PythonPackage, readPoetry),
		lockfile("uv.lock", ecosystem.PythonPackage, readUV),
		lockfile("pdm.lock", ecosystem.PythonPackage, readPDM),
		lockfile("Pipfile.lock", ecosystem.PythonPackage, readPipfileLock),
		pylock,
		lockfile("Cargo.lock", ecosystem.CargoCrate, readCargo),
	}
}

// lockfile makes the format of a reader. What it built before an error is kept.
func lockfile(name string, kind ecosystem.Type, read func(*builder) error) dep.Format {
	format := dep.Named(name, readerVersion, kind, func(source dep.Source, facts *dep.Facts) error {
		if strings.TrimSpace(source.Text) == "" {
			return errors.New("the file is empty: run the package manager's install to fill it")
		}
		b := &builder{Source: source, facts: facts, lock: dep.Lock{Type: kind}, known: map[identity]int32{}}
		err := read(b)
		if len(b.lock.Packages) > maxPackages {
			return fmt.Errorf("it has more than %d packages", maxPackages)
		}
		b.finish()
		return err
	})
	format.Lockfile = true
	return format
}
