package golang

import (
	"golang.org/x/mod/modfile"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// parseGoWork follows https://go.dev/ref/mod#workspaces.
func parseGoWork(source dep.Source, facts *dep.Facts) error {
	file, err := modfile.ParseWork("go.work", []byte(source.Text), keepGoVersion)
	if err != nil {
		return explainGoMod(err)
	}
	facts.Project = &dep.Project{}
	for _, use := range file.Use {
		facts.Project.Includes = append(facts.Project.Includes, manifest.Beside(source.Path, use.Path+"/go.mod"))
	}
	addGoReplacements(source, facts, file.Replace)
	implyRelease(source, facts, file.Go, file.Toolchain)
	return nil
}
