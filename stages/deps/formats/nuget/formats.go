// Package nuget reads the files of NuGet and of MSBuild projects.
package nuget

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/jsondoc"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/internal/xmldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// Formats lists the lockfile and the manifests.
func Formats() []dep.Format {
	project := manifest.Format("MSBuild project", 2, ecosystem.NuGetPackage, parseProject)
	project.Match = func(file string) bool {
		kind, _ := ecosystem.OfManifest(file)
		return kind == ecosystem.NuGetPackage || slices.Contains([]string{".props", ".targets", ".projitems"}, path.Ext(file))
	}
	lock := lockfile.Format("packages.lock.json", ecosystem.NuGetPackage, readLock)
	lock.Version++
	lock.Match = isPackagesFile(".lock.json")
	config := manifest.Format("packages.config", 2, ecosystem.NuGetPackage, parsePackagesConfig)
	config.Match = isPackagesFile(".config")
	nuspec := manifest.Format("nuspec", 1, ecosystem.NuGetPackage, parseNuspec)
	nuspec.Match = func(file string) bool { return path.Ext(file) == ".nuspec" }
	return []dep.Format{lock, config, manifest.Format("dotnet-tools.json", 1, ecosystem.NuGetPackage, parseTools), nuspec, project}
}

// isPackagesFile allows for the project's name before the ending, which NuGet adds where projects share a folder.
func isPackagesFile(ending string) func(string) bool {
	return func(file string) bool {
		name := strings.ToLower(path.Base(file))
		return strings.HasPrefix(name, "packages.") && strings.HasSuffix(name, ending)
	}
}

func reference(name, spec string, scope dep.Scope) dep.Reference {
	return dep.Reference{Artifact: dep.Artifact{Type: ecosystem.NuGetPackage, Name: name}, Spec: spec, Scope: scope}
}

// parsePackagesConfig reads the older format, which lists indirect packages too.
func parsePackagesConfig(source dep.Source, facts *dep.Facts) error {
	root, err := xmldoc.Parse(source.Text)
	feeds := readFeeds(source)
	for _, entry := range root.All("package") {
		name, version := entry.Attribute("id"), entry.Attribute("version")
		if name.Text == "" || version.Text == "" {
			facts.Unreadable(entry.Line, "a package has no id or no version")
			continue
		}
		ref := reference(name.Text, version.Text, lockfile.ScopeOf(entry.Attribute("developmentDependency").Text == "true"))
		ref.Origin = feeds.originOf(ref.Name)
		facts.Add(name, version, ref)
	}
	return err
}

func parseTools(source dep.Source, facts *dep.Facts) error {
	root, err := jsondoc.Parse(source.Text)
	feeds := readFeeds(source)
	for _, tool := range root.Get("tools").Entries() {
		ref := reference(tool.Key, tool.Value.Get("version").Text(), dep.Development)
		ref.Origin = feeds.originOf(ref.Name)
		facts.Add(tool.KeyToken(), tool.Value.Get("version").Token(), ref)
	}
	return err
}

// parseNuspec takes each dependency for a peer range, since the project that installs the package resolves it.
// See https://learn.microsoft.com/nuget/reference/nuspec.
func parseNuspec(source dep.Source, facts *dep.Facts) error {
	if !manifest.Mentions(source.Text, "<dependency") {
		return nil
	}
	root, err := xmldoc.Parse(source.Text)
	feeds := readFeeds(source)
	list := root.Get("metadata", "dependencies")
	for _, group := range append(list.All("group"), list) {
		for _, entry := range group.All("dependency") {
			name, version := entry.Attribute("id"), entry.Attribute("version")
			if name.Text == "" || strings.ContainsAny(name.Text+version.Text, "${") {
				facts.Unresolved(entry.Line, "a dependency is filled in when the package is built")
				continue
			}
			ref := reference(name.Text, version.Text, dep.Peer)
			ref.Origin = feeds.originOf(ref.Name)
			facts.Add(name, version, ref)
		}
	}
	return err
}
