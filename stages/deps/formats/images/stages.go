package images

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/parser"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

// stage is one FROM and what follows it.
type stage struct {
	// name is in lower case; empty for none.
	name string
	// ships are the stages that become part of this one whole, and images the positions of the references that do.
	ships  []*stage
	images []int
	// base is the position of the image whose system it has; nil for scratch, and for an image that is not known.
	base *int
	// isUsed says that another stage builds on it or takes files from it.
	isUsed bool
}

func (s *stage) take(others ...*stage) {
	s.ships = append(s.ships, others...)
	for _, other := range others {
		other.isUsed = true
	}
}

// markBases notes in each image the stages that are built on it. A stage from scratch has the base of the first system that it copies whole.
func (d *dockerfile) markBases() {
	names := map[int][]string{}
	for i, s := range d.stages {
		for _, part := range s.ships {
			s.base = cmp.Or(s.base, part.base)
		}
		if s.base == nil && len(s.images) > 0 {
			s.base = &s.images[0]
		}
		if s.base == nil {
			continue
		}
		if s.name != "" {
			names[*s.base] = append(names[*s.base], s.name)
		}
		if i == len(d.stages)-1 {
			names[*s.base] = append(names[*s.base], dep.LastStage)
		}
	}
	for image, stages := range names {
		d.facts.References[image].BaseOf = strings.Join(stages, " ")
	}
}

// stagesNamed finds a stage by its name, or those among which an argument chooses, as in build-${TARGETARCH}.
func (d *dockerfile) stagesNamed(image string) []*stage {
	pattern := strings.ToLower(manifest.ReplaceBetween(image, manifest.UnsetOpen, manifest.UnsetClose, func(string) string { return "*" }))
	if !strings.Contains(pattern, "*") {
		if named := d.byName[pattern]; named != nil {
			return []*stage{named}
		}
		return nil
	}
	return slices.DeleteFunc(slices.Clone(d.stages), func(s *stage) bool {
		matched, _ := path.Match(pattern, s.name)
		return !matched || s.name == "" || strings.Trim(pattern, "*") == ""
	})
}

// markBuildImages gives the scope development to the images that no result of the file is made of.
// A result is the last stage, or one that no other uses, since --target may choose it.
func (d *dockerfile) markBuildImages() {
	for i := range d.facts.References {
		d.facts.References[i].Scope = dep.Development
	}
	var shipped []*stage
	for i, s := range d.stages {
		if !s.isUsed || i == len(d.stages)-1 {
			shipped = append(shipped, s)
		}
	}
	seen := map[*stage]bool{}
	for i := 0; i < len(shipped); i++ {
		if seen[shipped[i]] {
			continue
		}
		seen[shipped[i]] = true
		for _, image := range shipped[i].images {
			d.facts.References[image].Scope = dep.Production
		}
		shipped = append(shipped, shipped[i].ships...)
	}
}

// copiesRoot recognises COPY --from=STAGE / /, which takes over a whole system.
func copiesRoot(instruction *parser.Node) bool {
	return strings.EqualFold(instruction.Value, "copy") && instruction.Next != nil && path.Clean("/"+instruction.Next.Value) == "/"
}
