// Package resolve reads lockfiles, one file for each, and links a repository's manifests to them.
package resolve

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
)

// readerVersion is the Format.Version of every lockfile, since their readers share a builder.
const readerVersion = 3

// maxPackages bounds what later stages keep for one lockfile.
const maxPackages = 200_000

// Formats lists the lockfile formats.
func Formats() []dep.Format {
	pylock := lockfile("pylock.toml", dep.PythonPackage, readPylock)
	pylock.Match = isPylock
	return []dep.Format{
		lockfile("package-lock.json", dep.NPMPackage, readNPM),
		lockfile("npm-shrinkwrap.json", dep.NPMPackage, readNPM),
		lockfile("yarn.lock", dep.NPMPackage, readYarn),
		lockfile("pnpm-lock.yaml", dep.NPMPackage, readPNPM),
		lockfile("bun.lock", dep.NPMPackage, readBun),
		lockfile("poetry.lock", dep.PythonPackage, readPoetry),
		lockfile("uv.lock", dep.PythonPackage, readUV),
		lockfile("pdm.lock", dep.PythonPackage, readPDM),
		lockfile("Pipfile.lock", dep.PythonPackage, readPipfileLock),
		pylock,
		lockfile("Cargo.lock", dep.CargoCrate, readCargo),
	}
}

// lockfile makes the format of a reader. What it built before an error is kept.
func lockfile(name string, kind dep.Type, read func(*builder) error) dep.Format {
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

// successor names the file that a package manager reads in place of this one, if both are there.
func successor(file string) string {
	switch dir, name := path.Split(file); name {
	case "package-lock.json":
		return dir + "npm-shrinkwrap.json"
	case "bun.lockb":
		return dir + "bun.lock"
	default:
		return ""
	}
}
