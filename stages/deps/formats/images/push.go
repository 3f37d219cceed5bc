package images

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/address"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// Build is where an image is built from. Both paths are relative to the repository, and may be empty or unresolved.
type Build struct {
	Context, Dockerfile string
	// Target is the stage that is built; empty for the last.
	Target string
	// OnMerge says that a push to a branch runs it.
	OnMerge bool
	// Declared says that a Bake or Compose file describes it, and something else runs it.
	Declared bool
}

// AddPush records an image that the repository builds. Its tag need not be known. A name with no "/" stays on the machine.
func AddPush(facts *dep.Facts, line int, image string, from Build) {
	image = strings.ToLower(strings.Trim(image, `"' `))
	var tags []dep.PushedTag
	if colon := strings.LastIndexByte(image, ':'); colon > strings.LastIndexByte(image, '/') {
		if tag := image[colon+1:]; tag != "" && !manifest.IsTemplated(tag) {
			tags = []dep.PushedTag{{Name: tag, OnMerge: from.OnMerge, Declared: from.Declared}}
		}
		image = image[:colon]
	}
	name, _, ok := address.Image(image)
	if !ok || !strings.Contains(name, "/") {
		return
	}
	pushed := dep.Publication{Artifact: dep.Artifact{Type: ecosystem.DockerImage, Name: name}, Line: line, Folder: ".", Tags: tags}
	isKnown := func(file string) bool {
		return !manifest.IsTemplated(file) && !strings.Contains(file, ":") && !strings.HasPrefix(path.Clean(file), "..")
	}
	if isKnown(from.Context) {
		pushed.Folder = path.Clean(from.Context)
	}
	if from.Dockerfile != "" && isKnown(from.Dockerfile) {
		pushed.Recipe = path.Clean(from.Dockerfile)
	} else if from.Dockerfile == "" && from.Context != "" && isKnown(from.Context) {
		pushed.Recipe = path.Join(from.Context, "Dockerfile")
	}
	if !manifest.IsTemplated(from.Target) {
		pushed.Target = strings.ToLower(from.Target)
	}
	// A push of what an earlier command built says less than that command did.
	isOnlyPush := from.Context == "" && from.Dockerfile == ""
	i := slices.IndexFunc(facts.Publishes, func(p dep.Publication) bool {
		return p.Name == name && (isOnlyPush || p.Folder == pushed.Folder && p.Recipe == pushed.Recipe && p.Target == pushed.Target)
	})
	if i < 0 {
		facts.Publishes = append(facts.Publishes, pushed)
		return
	}
	isBuilt := slices.ContainsFunc(facts.Publishes, func(p dep.Publication) bool {
		return p.Name == name && len(tags) > 0 && slices.Contains(p.Tags, tags[0])
	})
	if !isOnlyPush || !isBuilt {
		facts.Publishes[i].Tags = lists.Distinct(append(facts.Publishes[i].Tags, tags...))
	}
}

func addComposePush(source dep.Source, service *tree.Node, environment func() manifest.Variables, facts *dep.Facts) {
	section := service.Get("build")
	if section == nil || section.Kind == tree.Null {
		return
	}
	from := Build{Declared: true, Context: path.Join(path.Dir(source.Path), environment().Expand(manifest.ScalarOrField(section, "context").Text()))}
	from.Target = environment().Expand(section.Get("target").Text())
	if dockerfile := section.Get("dockerfile").Text(); dockerfile != "" {
		from.Dockerfile = path.Join(from.Context, environment().Expand(dockerfile))
	}
	for _, image := range slices.Concat(service.Get("image").OneOrMany(), section.Get("tags").Elements()) {
		AddPush(facts, image.Line, environment().Expand(image.Value), from)
	}
}
