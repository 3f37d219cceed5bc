package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/address"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/glob"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
)

// RepositoryFormat reads a repository's own settings like any manifest, so that they are indexed with it.
func RepositoryFormat() dep.Format {
	return dep.Format{
		Name: "settings", Version: 2,
		Match: func(path string) bool { return path == dep.SettingsFile },
		Parse: parseRepository,
	}
}

func parseRepository(source dep.Source, facts *dep.Facts) error {
	documents, err := yamldoc.Parse(source.Text)
	if err != nil || len(documents) == 0 {
		return err
	}
	root := documents[0]
	excluded, err := globs(root.Get("exclude", "paths"))
	problems := []error{err, onlyKeys(root, "ignore", "exclude", "publishes", "scope"), onlyKeys(root.Get("exclude"), "paths")}
	facts.Settings = &dep.Settings{ExcludedPaths: excluded}
	for _, entry := range root.Get("ignore").OneOrMany() {
		ignore, err := parseIgnore(entry)
		problems = append(problems, err)
		if err == nil {
			facts.Settings.Ignores = append(facts.Settings.Ignores, ignore)
		}
	}
	for _, entry := range root.Get("publishes").OneOrMany() {
		published, err := parsePublication(entry)
		problems = append(problems, err)
		if err == nil {
			facts.Publishes = append(facts.Publishes, published)
		}
	}
	facts.Settings.Scopes, err = parseScopes(root.Get("scope"))
	return errors.Join(append(problems, err)...)
}

func parseScopes(node *tree.Node) ([]dep.ScopedPaths, error) {
	if err := onlyKeys(node, "production", "development", "test"); err != nil {
		return nil, err
	}
	var scopes []dep.ScopedPaths
	for _, field := range node.Entries() {
		scope, scopeErr := report.ParseScope(field.Key)
		paths, err := globs(field.Value)
		if err := cmp.Or(scopeErr, err); err != nil {
			return nil, err
		}
		scopes = append(scopes, dep.ScopedPaths{Paths: paths, Scope: scope})
	}
	return scopes, nil
}

func parsePublication(entry *tree.Node) (dep.Publication, error) {
	if err := onlyKeys(entry, "type", "name", "path", "dockerfile"); err != nil {
		return dep.Publication{}, err
	}
	kind, err := ecosystem.ParseType(entry.Get("type").Text())
	published := dep.Publication{
		Artifact: dep.Artifact{Type: kind, Name: address.Name(kind, entry.Get("name").Text())}, Line: entry.Line,
		Folder: path.Clean(entry.Get("path").Text()), Recipe: strings.TrimPrefix(entry.Get("dockerfile").Text(), "./"),
	}
	switch {
	case err != nil:
		return published, fmt.Errorf("line %d: %w", entry.Line, err)
	case published.Name == "" || !fs.ValidPath(published.Folder):
		return published, fmt.Errorf("line %d: what is published needs a name, and a path inside the repository", entry.Line)
	}
	return published, nil
}

func parseIgnore(entry *tree.Node) (dep.Ignore, error) {
	artifacts, artifactErr := globs(entry.Get("artifact"))
	paths, pathErr := globs(entry.Get("path"))
	ignore := dep.Ignore{
		ID: entry.Get("id").Text(), Artifacts: artifacts, Paths: paths, Line: entry.Line,
		Reason: strings.TrimSpace(entry.Get("reason").Text()), Expires: entry.Get("expires").Text(),
	}
	if err := errors.Join(onlyKeys(entry, "id", "artifact", "path", "reason", "expires"), artifactErr, pathErr); err != nil {
		return ignore, err
	}
	_, dateErr := time.Parse(time.DateOnly, ignore.Expires)
	switch {
	case ignore.ID == "" && len(artifacts)+len(paths) == 0:
		return ignore, fmt.Errorf("line %d: an ignore needs an id, an artifact or a path", entry.Line)
	case ignore.Reason == "":
		return ignore, fmt.Errorf("line %d: an ignore needs a reason", entry.Line)
	case ignore.Expires != "" && dateErr != nil:
		return ignore, fmt.Errorf("line %d: expires is %q, not a date like 2030-01-31", entry.Line, ignore.Expires)
	}
	return ignore, nil
}

func globs(node *tree.Node) (glob.Set, error) {
	var set glob.Set
	for _, item := range node.OneOrMany() {
		set = append(set, item.Text())
	}
	if err := set.Validate(); err != nil {
		return nil, fmt.Errorf("line %d: %w", node.Line, err)
	}
	return set, nil
}

func onlyKeys(node *tree.Node, known ...string) error {
	if node.Is(tree.Scalar) || node.Is(tree.List) {
		return fmt.Errorf("line %d: expected a map with the keys %s", node.Line, strings.Join(known, ", "))
	}
	for _, field := range node.Entries() {
		if !slices.Contains(known, field.Key) {
			return fmt.Errorf("line %d: unknown key %q: use %s", field.Line, field.Key, strings.Join(known, ", "))
		}
	}
	return nil
}
