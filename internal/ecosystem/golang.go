package ecosystem

import "github.com/blastradius/blastradius/internal/version"

// GoModule is a Go module.
const GoModule Type = "go_module"

func golang() *Ecosystem {
	return &Ecosystem{
		Type: GoModule, OSV: "Go", PURL: "golang", Versions: version.Go(),
		CanName:    func(name string) bool { return IsPathName(name) || name == "stdlib" },
		Installers: []string{"go mod download"},
		Link:       LinkRules{Manifests: []string{"go.mod"}},
	}
}
