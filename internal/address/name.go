package address

import "github.com/blastradius/blastradius/internal/ecosystem"

// Name lets a user paste an image or a module source as a manifest spells it.
func Name(kind ecosystem.Type, name string) string {
	if image, _, ok := Image(name); ok && kind == ecosystem.DockerImage {
		return image
	}
	if source, ok := Module(name); ok && kind == ecosystem.TerraformModule {
		return source.Name
	}
	return name
}
