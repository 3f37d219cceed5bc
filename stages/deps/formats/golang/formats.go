// Package golang reads go.mod and go.work.
package golang

import (
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// Formats lists the files that are read.
func Formats() []dep.Format {
	return []dep.Format{
		manifest.Format("go.mod", 4, ecosystem.GoModule, parseGoMod),
		manifest.Format("go.work", 2, ecosystem.GoModule, parseGoWork),
	}
}
