package ecosystem

import (
	"strings"

	"github.com/blastradius/blastradius/internal/version"
)

// PythonPackage is a distribution on PyPI, or on an index like it.
const PythonPackage Type = "python_package"

func python() *Ecosystem {
	return &Ecosystem{
		Type: PythonPackage, OSV: "PyPI", PURL: "pypi", Versions: version.Python(), Canonical: normalizePython, CanName: IsPlainName,
		Installers:  []string{"pip install .", "uv sync", "poetry install", "pdm install", "pipenv install"},
		InstalledIn: []string{".venv", "site-packages", ".tox", "__pycache__"},
		Link: LinkRules{
			Manifests:           []string{"pyproject.toml", "setup.py", "setup.cfg", "Pipfile"},
			SiblingAtAnyVersion: true, InvitesPrereleases: ",>=0.dev0",
		},
	}
}

// normalizePython follows https://peps.python.org/pep-0503/#normalized-names.
func normalizePython(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' || r == '.' })
	return strings.ToLower(strings.Join(words, "-"))
}
