package gradle

import (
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
	version := entry.Get("version")
	if reference := version.Get("ref"); reference != nil {
		version = versions.Get(reference.Text())
	}
	library.version = version.Token()
	if version.Text() == "" {
		library.version = chosenVersion(func(name string) tree.Token { return version.Get(name).Token() })
	}
	library.Version = library.version.Text
	return library
}
