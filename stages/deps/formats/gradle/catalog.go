package gradle

import (
	"maps"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tomldoc"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// parseCatalog gives every library a row, since a plugin may use any of them by a computed name.
func parseCatalog(source dep.Source, facts *dep.Facts) error {
	root, err := tomldoc.Parse(source.Text)
	if err != nil {
		return err
	}
	manifest.ExpectTable(facts, root.Get("libraries"))
	for _, field := range root.Get("libraries").Entries() {
		library := libraryOf(field.Value, root.Get("versions"))
		if library.HasName() {
			library.add(facts, dep.Reference{Catalog: true})
		} else {
			facts.Unreadable(field.Line, "the library %.60q has no group and name", field.Key)
		}
	}
	return nil
}

func libraryOf(entry, versions *tree.Node) request {
	if entry.Text() != "" {
		return parseNotation(entry.Token())
	}
	library := parseNotation(entry.Get("module").Token())
	if entry.Get("module") == nil {
		library.Group, library.Artifact, library.name = entry.Get("group").Text(), entry.Get("name").Text(), entry.Get("name").Token()
	}
	library.version = versionOf(entry.Get("version"), versions)
	library.Version = library.version.Text
	return library
}

func versionOf(version, versions *tree.Node) tree.Token {
	if reference := version.Get("ref"); reference != nil {
		version = versions.Get(reference.Text())
	}
	if version.Text() != "" {
		return version.Token()
	}
	return chosenVersion(func(name string) tree.Token { return version.Get(name).Token() })
}

// readCatalog defines the versions that scripts take from a catalog, which is parsed once for all of them.
func (r variableReader) readCatalog(file string) {
	text, err := r.source.Read(file)
	if err != nil {
		return
	}
	defined, _ := r.source.Shared("versions in "+file, func(dep.Source) any { return catalogVariables(text) }).(variables)
	maps.Copy(r.values, defined)
}

func catalogVariables(text string) variables {
	root, _ := tomldoc.Parse(text) // The catalog's own reader reports the error.
	defined, versions := variables{}, root.Get("versions")
	for _, field := range versions.Entries() {
		accessor := "libs.versions." + strings.NewReplacer("-", ".", "_", ".").Replace(field.Key)
		defined[accessor+".get()"] = versionOf(field.Value, nil).Text
	}
	for _, field := range root.Get("plugins").Entries() {
		if strings.HasPrefix(field.Value.Get("id").Text(), kotlinPlugins) {
			defined[kotlinVersion] = versionOf(field.Value.Get("version"), versions).Text
		}
	}
	for _, field := range root.Get("libraries").Entries() {
		if library := libraryOf(field.Value, versions); library.Name() == "org.jetbrains.kotlin:kotlin-gradle-plugin" {
			defined[kotlinVersion] = library.Version
		}
	}
	return defined
}
