package formats

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/relock"
	"github.com/blastradius/blastradius/internal/text"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/cargo"
	"github.com/blastradius/blastradius/stages/deps/formats/composer"
	"github.com/blastradius/blastradius/stages/deps/formats/golang"
	"github.com/blastradius/blastradius/stages/deps/formats/gradle"
	"github.com/blastradius/blastradius/stages/deps/formats/images"
	"github.com/blastradius/blastradius/stages/deps/formats/maven"
	"github.com/blastradius/blastradius/stages/deps/formats/npm"
	"github.com/blastradius/blastradius/stages/deps/formats/nuget"
	"github.com/blastradius/blastradius/stages/deps/formats/python"
	"github.com/blastradius/blastradius/stages/deps/formats/ruby"
)

// ManagerOf gives the program that writes a lockfile. It is not ok for a POM, whose graph is resolved as it is read.
func ManagerOf(lockfile, content string) (manager relock.Manager, ok bool) {
	all := slices.Concat(npm.Managers(), golang.Managers(), cargo.Managers(), python.Managers(), ruby.Managers(), composer.Managers(), buildTools())
	if i := slices.IndexFunc(all, func(m relock.Manager) bool { return m.Owns(lockfile, content) }); i >= 0 {
		return all[i], true
	}
	return relock.Manager{Name: "the program that wrote " + path.Base(lockfile)}, path.Base(lockfile) != "pom.xml"
}

// buildTools are the managers that cannot resolve without running the project's own build files.
func buildTools() []relock.Manager {
	tool := func(name, suffix, command string) relock.Manager {
		return relock.Manager{
			Name: name, Owns: func(lockfile, _ string) bool { return strings.HasSuffix(lockfile, suffix) },
			Command: func(move relock.Move) string { return strings.ReplaceAll(command, "NAME", move.Name) },
		}
	}
	return []relock.Manager{
		tool("Gradle", ".lockfile", "gradle dependencies --update-locks NAME"),
		tool("Gradle", "dependencies.lock", "gradle generateLock saveLock"),
		tool("NuGet", "packages.lock.json", "dotnet restore --force-evaluate"),
		tool("Bundler", "gems.locked", "bundle lock --conservative --update NAME"),
		tool("pub", "pubspec.lock", "dart pub upgrade NAME"),
		tool("Mix", "mix.lock", "mix deps.update NAME"),
		tool("SwiftPM", "Package.resolved", "swift package update"),
	}
}

// Respell gives a reference's spec for a later version, with its operator kept.
func Respell(ref dep.Reference, to string, isLocked bool) (spec string, ok bool) {
	if ref.Type == ecosystem.GoModule && ecosystem.IsGoRelease(ref.Name) {
		return "go" + to, strings.HasPrefix(ref.Spec, "go") && !strings.Contains(to, "-")
	}
	return ref.Type.Versions().Raise(ref.Spec, to, isLocked)
}

// Definitions lists the places that may decide a computed version: those that have its text, in the files that its own was read with.
// Only reading the files again shows which one does.
func Definitions(files fs.FS, read dep.File, ref dep.Reference) (places []dep.Edit) {
	// A file's own definitions outrank those of the files above it.
	others := slices.Sorted(maps.Keys(read.Inputs.Stamps))
	slices.SortStableFunc(others, func(a, b string) int { return strings.Count(b, "/") - strings.Count(a, "/") })
	for _, name := range others {
		file, err := text.ReadFile(files, name)
		if err != nil {
			continue
		}
		locator := &dep.Locator{File: file}
		for _, token := range definitionsIn(name, file.Text, ref) {
			if at := locator.Span(token, token).Spec; token.Text == ref.Spec && !at.IsZero() {
				places = append(places, dep.Edit{File: name, At: at})
			}
		}
	}
	return places
}

func definitionsIn(file, content string, ref dep.Reference) []tree.Token {
	switch {
	case ref.Type == ecosystem.DockerImage:
		return images.Definitions(content, ref.Spec)
	case ref.Type == ecosystem.NuGetPackage:
		return nuget.Definitions(content, ref.Name)
	case ref.Type != ecosystem.MavenPackage:
		return nil
	case path.Ext(file) == ".xml":
		return maven.Definitions(content, ref.Name)
	default:
		return gradle.Definitions(file, content)
	}
}

// SpellTag gives the text for an image's tag at a place. It quotes one that YAML would read as a number, and so turn from 1.10 into 1.1.
func SpellTag(at dep.Edit, saved, tag string) string {
	isYAML := path.Ext(at.File) == ".yaml" || path.Ext(at.File) == ".yml"
	isBare := strings.HasSuffix(saved[:at.At.Start], " ")
	if isYAML && isBare && strings.Count(tag, ".") == 1 && strings.Trim(tag, "0123456789.") == "" {
		return `"` + tag + `"`
	}
	return tag
}
