package resolve

import (
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
)

// unreadFormats turn the files that decide dependencies, and that we do not read, into gaps.
func unreadFormats() []dep.Format {
	return []dep.Format{
		unread("bun.lockb", true, "Bun's binary lockfile is not read: run `bun install --save-text-lockfile`"),
		unread("shrinkwrap.yaml", true, "the lockfile of pnpm 1 and 2 is not read: install with a later pnpm"),
		unread("Pipfile", false, "a Pipfile is not read, but its lockfile is: run `pipenv lock`"),
		dep.Named("deno.lock", 1, reportDeno),
		{Name: "setuptools", Version: 1, Match: isSetuptools, Parse: reportSetuptools},
		{Name: "other-ecosystem", Version: 1, PathOnly: true, Match: func(file string) bool { return otherEcosystem(file) != "" }, Parse: reportEcosystem},
	}
}

func unread(name string, decisive bool, reason string) dep.Format {
	format := dep.Named(name, 1, func(_ dep.Source, facts *dep.Facts) error {
		facts.Gaps = append(facts.Gaps, dep.Gap{Reason: reason, Decisive: decisive})
		return nil
	})
	format.Decisive, format.PathOnly = decisive, true
	return format
}

func reportDeno(source dep.Source, facts *dep.Facts) error {
	facts.Gaps = append(facts.Gaps, dep.Gap{
		Reason: "Deno's lockfile is not read, so its packages are not examined", Decisive: strings.Contains(source.Text, `"npm"`),
	})
	return nil
}

func isSetuptools(file string) bool {
	name := path.Base(file)
	return name == "setup.py" || name == "setup.cfg"
}

func reportSetuptools(source dep.Source, facts *dep.Facts) error {
	if strings.Contains(source.Text, "install_requires") {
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
