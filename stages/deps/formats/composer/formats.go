// Package composer reads composer.json and composer.lock.
package composer

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/jsondoc"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// Formats lists the lockfile and the manifest.
func Formats() []dep.Format {
	return []dep.Format{
		lockfile.Format("composer.lock", ecosystem.ComposerPackage, readLock),
		manifest.Format("composer.json", 2, ecosystem.ComposerPackage, parseManifest),
	}
}

// isPackage leaves out php, ext-json and the other parts of the platform.
func isPackage(name string) bool { return strings.Contains(name, "/") }

// parseManifest follows https://getcomposer.org/doc/04-schema.md.
func parseManifest(source dep.Source, facts *dep.Facts) error {
	root, err := jsondoc.Parse(source.Text)
	if err != nil {
		return err
	}
	if !root.Is(tree.Map) {
		return errors.New("it is not a JSON object")
	}
	own := dep.Artifact{Type: ecosystem.ComposerPackage, Name: root.Get("name").Text()}
	manifest.DeclareProject(facts, own, root.Get("version").Text(), false)
	merges := root.Get("extra", "merge-plugin")
	for _, merged := range slices.Concat(merges.Get("include").OneOrMany(), merges.Get("require").OneOrMany()) {
		_, err := source.Read(manifest.Beside(source.Path, merged.Text()))
		if path.Base(merged.Text()) != "composer.json" && (err == nil || strings.Contains(merged.Text(), "*")) {
			facts.UnreadableUnlessLocked(merged.Line, "it merges another file, and no lockfile has that file's packages: run `composer update`")
		}
	}
	for _, table := range []manifest.DependencyTable{{Key: "require", Scope: dep.Production}, {Key: "require-dev", Scope: dep.Development}} {
		manifest.ExpectTable(facts, root.Get(table.Key))
		for _, field := range root.Get(table.Key).Entries() {
			// A package that is split from this one has its version, and is no dependency.
			if !isPackage(field.Key) || field.Value.Text() == "self.version" {
				continue
			}
			artifact := dep.Artifact{Type: ecosystem.ComposerPackage, Name: field.Key}
			facts.Add(field.KeyToken(), field.Value.Token(), dep.Reference{Artifact: artifact, Spec: field.Value.Text(), Scope: table.Scope})
		}
	}
	return nil
}
