package address

import "github.com/blastradius/blastradius/internal/dep"

// Name lets a user paste an image or a module source as a manifest spells it.
func Name(kind dep.Type, name string) string {
	if image, _, ok := Image(name); ok && kind == dep.DockerImage {
		return image
	}
	if source, ok := Module(name); ok && kind == dep.TerraformModule {
		return source.Name
	}
	return name
}
