package resolve

import (
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
)

// unreadFormats turn the files that decide dependencies, and that we do not read, into gaps.
func unreadFormats() []dep.Format {
	binary := dep.Named("bun.lockb", 1, func(source dep.Source, facts *dep.Facts) error {
		if !hasSibling(source, "bun.lock") {
			facts.Unreadable(0, "Bun's binary lockfile is not read: run `bun install --save-text-lockfile`")
		}
		return nil
	})
	binary.PathOnly = true
	return []dep.Format{
		binary,
		dep.Named("deno.lock", 1, reportDeno),
		dep.Named("shrinkwrap.yaml", 1, func(_ dep.Source, facts *dep.Facts) error {
			facts.Unreadable(0, "the lockfile of pnpm 1 and 2 is not read: install with a later pnpm")
			return nil
		}),
		{Name: "python-unread", Version: 1, Match: isUnreadPython, Parse: reportPython},
		{Name: "other-ecosystem", Version: 1, PathOnly: true, Match: func(file string) bool { return otherEcosystem(file) != "" }, Parse: reportEcosystem},
	}
}

func reportDeno(source dep.Source, facts *dep.Facts) error {
	facts.Gaps = append(facts.Gaps, dep.Gap{
		Reason: "Deno's lockfile is not read, so its packages are not examined", Decisive: strings.Contains(source.Text, `"npm"`),
	})
	return nil
}

func isUnreadPython(file string) bool {
	name := path.Base(file)
	return name == "Pipfile" || name == "setup.py" || name == "setup.cfg" || strings.HasPrefix(name, "pylock.") && strings.HasSuffix(name, ".toml")
}

func reportPython(source dep.Source, facts *dep.Facts) error {
	switch name := path.Base(source.Path); {
	case name == "Pipfile":
		if !hasSibling(source, "Pipfile.lock") {
			facts.Unresolved(0, "a Pipfile is not read: run `pipenv lock`, whose result is")
		}
	case strings.HasPrefix(name, "pylock."):
		facts.Unreadable(0, "this lockfile is not read: export it as a requirements file, and exclude its path")
	case strings.Contains(source.Text, "install_requires"):
		facts.Unresolved(0, "install_requires is not read: only dependencies in pyproject.toml, a requirements file or a lockfile are examined")
	}
	return nil
}

func otherEcosystem(file string) string {
	switch path.Base(file) {
	case "Gemfile.lock", "gems.locked":
		return "Ruby"
	case "composer.lock":
		return "PHP"
	case "packages.lock.json", "paket.lock":
		return "NuGet"
	case "gradle.lockfile", "pom.xml":
		return "Maven"
	case "pubspec.lock":
		return "Dart"
	case "mix.lock":
		return "Hex"
	case "Package.resolved", "Podfile.lock":
		return "Swift and CocoaPods"
	case "conda-lock.yml", "pixi.lock":
		return "conda"
	case "Gopkg.lock", "glide.lock":
		return "dep and Glide"
	case "conan.lock":
		return "Conan"
	case "renv.lock":
		return "R"
	default:
		return ""
	}
}

func reportEcosystem(source dep.Source, facts *dep.Facts) error {
	facts.Unresolved(0, "%s packages are not examined", otherEcosystem(source.Path))
	return nil
}
