// Package pub reads pubspec.yaml and pubspec.lock.
package pub

import (
	"errors"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// Formats lists the lockfile and the manifest.
func Formats() []dep.Format {
	return []dep.Format{
		lockfile.Format("pubspec.lock", ecosystem.PubPackage, readLock),
		manifest.Format("pubspec.yaml", 1, ecosystem.PubPackage, parsePubspec),
		manifest.Format("pubspec_overrides.yaml", 1, ecosystem.PubPackage, parseOverrides),
	}
}

func parseMap(text string) (*tree.Node, error) {
	documents, err := yamldoc.Parse(text)
	if err != nil {
		return nil, err
	}
	if len(documents) == 0 || !documents[0].Is(tree.Map) {
		return nil, errors.New("it is not a YAML map")
	}
	return documents[0], nil
}

// parsePubspec follows https://dart.dev/tools/pub/dependencies. An override takes the place of the dependency that it names.
func parsePubspec(source dep.Source, facts *dep.Facts) error {
	root, err := parseMap(source.Text)
	if err != nil {
		return err
	}
	own := dep.Artifact{Type: ecosystem.PubPackage, Name: root.Get("name").Text()}
	manifest.DeclareProject(facts, own, root.Get("version").Text(), root.Get("publish_to").Text() == "none")
	facts.Project.Members = root.Get("workspace").Texts()
	overrides := root.Get("dependency_overrides")
	for _, field := range overrides.Entries() {
		isForDevelopment := root.Get("dev_dependencies", field.Key) != nil && root.Get("dependencies", field.Key) == nil
		addDependency(facts, field, lockfile.ScopeOf(isForDevelopment))
	}
	for _, table := range []manifest.DependencyTable{{Key: "dependencies", Scope: dep.Production}, {Key: "dev_dependencies", Scope: dep.Development}} {
		manifest.ExpectTable(facts, root.Get(table.Key))
		for _, field := range root.Get(table.Key).Entries() {
			if overrides.Get(field.Key) == nil {
				addDependency(facts, field, table.Scope)
			}
		}
	}
	return nil
}

// parseOverrides reads the file whose overrides take the place of those in the pubspec.yaml beside it. It may hold only comments.
func parseOverrides(source dep.Source, facts *dep.Facts) error {
	documents, err := yamldoc.Parse(source.Text)
	for _, root := range documents {
		for _, field := range root.Get("dependency_overrides").Entries() {
			addDependency(facts, field, dep.Production)
		}
	}
	return err
}

func addDependency(facts *dep.Facts, field tree.Field, scope dep.Scope) {
	value := field.Value
	if value.Get("path") != nil || value.Get("sdk") != nil {
		return
	}
	ref := dep.Reference{Artifact: dep.Artifact{Type: ecosystem.PubPackage, Name: field.Key}, Scope: scope}
	spec := manifest.ScalarOrField(value, "version")
	if value.Get("git") != nil {
		ref.Origin, spec = dep.Git, value.Get("git", "ref")
	} else if value.Get("hosted") != nil {
		ref.Origin = dep.PrivateRegistry
	}
	if spec.Is(tree.Scalar) {
		ref.Spec = spec.Text()
	}
	facts.Add(field.KeyToken(), spec.Token(), ref)
}
