// Package extract reads the references that manifests make, one file for each format.
package extract

import "github.com/blastradius/blastradius/internal/dep"

// Formats lists the manifest formats. The first that matches a path reads it.
func Formats() []dep.Format {
	return packageFormats()
}
