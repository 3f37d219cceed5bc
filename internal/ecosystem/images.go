package ecosystem

import "github.com/blastradius/blastradius/internal/version"

// DockerImage is a container image, named without its tag.
const DockerImage Type = "docker_image"

func images() *Ecosystem {
	return &Ecosystem{Type: DockerImage, PURL: "docker", Versions: version.ImageTags(), CanName: isUnscoped}
}
