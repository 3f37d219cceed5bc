package agent

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/stages/deps/load"
)

// isCentral knows the files, such as Directory.Packages.props, that give versions to every MSBuild project below them.
func isCentral(file string) bool {
	return strings.HasPrefix(path.Base(file), "Directory.") && slices.Contains([]string{".props", ".targets"}, path.Ext(file))
}

// isBelowCentral reports whether a project takes versions from a central file.
func isBelowCentral(project, central string) bool {
	if !isCentral(central) || !load.OnTheWay(central, path.Dir(project)) {
		return false
	}
	kind, _ := ecosystem.OfManifest(project)
	return kind == ecosystem.NuGetPackage
}

// isSetIn reports whether a file holds a reference, or may give it its version.
func isSetIn(file string, ref dep.Reference) bool {
	return ref.File == file || isBelowCentral(ref.File, file)
}

// ReadProjectsOf brings the projects below a central file up to date. A visit alone reads only the folders above.
func (v *Visit) ReadProjectsOf(ctx context.Context, file string) error {
	if !isCentral(file) {
		return nil
	}
	return v.Refresh(ctx)
}

// projectsWith reads the projects below a central file as they would be if it had this content.
func (v *Visit) projectsWith(disk fs.FS, central, content string) []dep.File {
	var projects []dep.File
	for _, file := range v.files {
		if isBelowCentral(file.Path, central) {
			projects = append(projects, v.Index.Loader.FileWith(disk, file.Path, central, content))
		}
	}
	return projects
}
