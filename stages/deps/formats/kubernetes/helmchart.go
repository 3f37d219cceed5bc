package kubernetes

import (
	"cmp"
	"path"
	"strings"

	"github.com/blastradius/blastradius/internal/address"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

func claimsChart(file string, document yamldoc.Document) bool {
	name := path.Base(file)
	return name == "Chart.yaml" || name == "requirements.yaml" && strings.Contains(document.Text, "dependencies")
}

func readChart(source dep.Source, documents []yamldoc.Document, facts *dep.Facts) {
	lock := readChartLock(source, facts)
	layers := valueLayers{source: source, files: map[string]*tree.Node{}}
	for _, doc := range manifest.ParseDocuments(documents, facts, "dependencies") {
		if name := doc.Get("name"); name.Text() != "" && path.Base(source.Path) == "Chart.yaml" {
			facts.Publishes = append(facts.Publishes, dep.Publication{
				Artifact: dep.Artifact{Type: ecosystem.HelmChart, Name: name.Value}, Line: name.Line, Folder: path.Dir(source.Path), Version: doc.Get("version").Text(),
			})
		}
		// Helm writes the lock's entries in the order of the chart's, and one chart may be listed twice.
		locked := lock.Get("dependencies").Elements()
		for _, dependency := range doc.Get("dependencies").Elements() {
			var version string
			version, locked = takeLockedChart(locked, dependency.Get("name").Text())
			repository := dependency.Get("repository").Text()
			isLocal := repository == "" || strings.HasPrefix(repository, "file:")
			if isLocal {
				layers.addLocalSubchart(dependency, facts)
			} else if addChartNode(facts, dependency.Get("name"), dependency.Get("version")) {
				manifest.LockLastAdded(facts, version)
				facts.AddCall(layers.call(dependency))
			}
		}
	}
}

func readChartLock(source dep.Source, facts *dep.Facts) *tree.Node {
	file := strings.TrimSuffix(source.Path, "yaml") + "lock"
	text, _ := source.Read(file)
	docs, err := yamldoc.Parse(text)
	if err != nil {
		facts.Unresolved(0, "%s cannot be read: %v", path.Base(file), err)
	}
	if len(docs) == 0 {
		return nil
	}
	return docs[0]
}

// takeLockedChart gives the version of the first entry with this name, and the other entries.
func takeLockedChart(locked []*tree.Node, name string) (string, []*tree.Node) {
	for i, entry := range locked {
		if entry.Get("name").Text() == name {
			return entry.Get("version").Text(), append(locked[:i:i], locked[i+1:]...)
		}
	}
	return "", locked
}

func addChartNode(facts *dep.Facts, name, version *tree.Node) bool {
	return name.Text() != "" && AddChart(facts, name.Token(), version.Token(), name.Value, version.Text())
}

// AddChart records a chart under its own name, without the repository before it, and reports whether it could.
// The tokens are where the file has the location and the version, before any expression in them is evaluated.
func AddChart(facts *dep.Facts, locationToken, versionToken tree.Token, location, version string) bool {
	line := locationToken.Line
	if strings.HasPrefix(location, "oci://") && strings.Count(location, "/") > 2 {
		name, tag, _ := strings.Cut(path.Base(location), ":")
		if version == "" && tag != "" {
			versionToken = locationToken.Suffix(":" + tag).TrimPrefix(":")
			locationToken = locationToken.Prefix(strings.TrimSuffix(location, ":"+tag))
		}
		location, version = name, cmp.Or(version, tag)
	}
	switch name := path.Base(location); {
	case address.IsLocal(location):
	case manifest.IsTemplated(name + version):
		facts.Unresolved(line, "a chart's name or version is built by a template, which is not rendered")
	case strings.HasPrefix(location, "http") && strings.Contains(location, "://"):
		facts.Unresolved(line, "a chart is an archive at a URL, which is not opened")
	case strings.ContainsAny(name, ":@?<> "):
		facts.Unresolved(line, "a chart's name is not valid as written, so it is taken for a placeholder")
	default:
		facts.Add(locationToken.Suffix(name), versionToken.TrimSpace(), dep.Reference{Artifact: dep.Artifact{Type: ecosystem.HelmChart, Name: name}, Spec: strings.TrimSpace(version)})
		return true
	}
	return false
}

// IsChartFolder tells charts/web, a folder, from bitnami/redis, a chart in a repository that Helm was told of.
func IsChartFolder(source dep.Source, chart string) bool {
	_, err := source.Read(path.Join(path.Dir(source.Path), chart, "Chart.yaml"))
	return err == nil || strings.HasSuffix(chart, ".tgz") && !strings.Contains(chart, "://")
}
