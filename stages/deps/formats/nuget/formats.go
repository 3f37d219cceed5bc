// Package nuget reads the files of NuGet and of MSBuild projects.
package nuget

import (
	"path"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/jsondoc"
	"github.com/blastradius/blastradius/internal/lockfile"
	"github.com/blastradius/blastradius/internal/xmldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// Formats lists the lockfile and the manifests.
func Formats() []dep.Format {
	project := manifest.Format("MSBuild project", 1, ecosystem.NuGetPackage, parseProject)
	project.Match = func(file string) bool {
		switch path.Ext(file) {
		case ".csproj", ".fsproj", ".vbproj", ".props", ".targets":
			return true
		default:
			return false
		}
	}
	return []dep.Format{
		lockfile.Format("packages.lock.json", ecosystem.NuGetPackage, readLock),
		manifest.Format("packages.config", 1, ecosystem.NuGetPackage, parsePackagesConfig),
		manifest.Format("dotnet-tools.json", 1, ecosystem.NuGetPackage, parseTools),
		project,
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
