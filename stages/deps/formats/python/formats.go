// Package python reads the files of pip, Poetry, uv, PDM, Pipenv, setuptools and conda.
package python

import (
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// Formats lists the lockfiles and manifests.
func Formats() []dep.Format {
	pylock := lockfile.Format("pylock.toml", ecosystem.PythonPackage, readPylock)
	pylock.Match = isPylock
	uv := lockfile.Format("uv.lock", ecosystem.PythonPackage, readUV)
	// uv locks a script's own dependencies in SCRIPT.py.lock.
	uv.Match = func(file string) bool { return path.Base(file) == "uv.lock" || strings.HasSuffix(file, ".py.lock") }
	return []dep.Format{
		lockfile.Format("poetry.lock", ecosystem.PythonPackage, readPoetry),
		uv,
		lockfile.Format("pdm.lock", ecosystem.PythonPackage, readPDM),
		lockfile.Format("Pipfile.lock", ecosystem.PythonPackage, readPipfileLock),
		pylock,
		manifest.Format("pyproject.toml", 3, ecosystem.PythonPackage, parsePyproject),
		manifest.Format("setup.py", 2, ecosystem.PythonPackage, manifest.Distinct(parseSetupScript)),
		manifest.Format("setup.cfg", 2, ecosystem.PythonPackage, manifest.WithinLines(manifest.MaxStatements, parseSetupConfig)),
		manifest.Format("Pipfile", 3, ecosystem.PythonPackage, parsePipfile),
		{
			Name: "requirements", Version: 4, Types: dep.SetOf(ecosystem.PythonPackage), Match: isRequirementsFile,
			Parse: manifest.WithinBytes(manifest.MaxRequirements, manifest.WithinLines(manifest.MaxStatements, parseRequirements)),
		},
	}
}

// CondaDialect reads pip's list in a conda environment.
func CondaDialect() manifest.Dialect { return manifest.Dialect{Claims: claimsConda, Read: readConda} }
