package pipeline

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/oci"
)

// addArchive makes an image archive a repository of one file, which names each of its images.
func (c Checker) addArchive(ctx context.Context, selected *selection, path string) error {
	images, err := oci.Archive(path).Images()
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	file := filepath.Base(absolute)
	name := file
	if slices.ContainsFunc(selected.candidates, func(other candidate) bool { return other.name == name }) {
		name = absolute
	}
	subject := Subject{Inventory: dep.Inventory{Repository: name, Omitted: map[ecosystem.Type]int{}}}
	for _, image := range images {
		contents, err := c.cachedContents(ctx, image.Digest, image.Read)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		ref := dep.Reference{Artifact: dep.Artifact{Type: ecosystem.DockerImage, Name: name}, Spec: image.Label, File: file}
		subject.Pins = append(subject.Pins, dep.Pin{Reference: ref})
		selected.wanted.images.archives[ref.Image()] = dep.KnownImage{Ref: dep.ImageRef{Name: name, Spec: image.Label}, Contents: contents}
	}
	load := func(func(dep.Artifact) bool) (Subject, error) { return subject, nil }
	selected.candidates = append(selected.candidates, candidate{name: name, load: load, isArchive: true})
	return nil
}

// selectPaths reads the folders, files and image archives of a request.
func (c Checker) selectPaths(ctx context.Context, request Request) (selection, error) {
	var archives, others []string
	for _, path := range lists.Distinct(request.Paths) {
		if oci.IsArchive(path) {
			archives = append(archives, path)
		} else {
			others = append(others, path)
		}
	}
	if len(archives) > 0 && request.Base != "" {
		return selection{}, fmt.Errorf("--base needs a git repository, and %s is an image archive", archives[0])
	}
	request.Paths = others
	selected, err := c.selectFolders(ctx, request)
	selected.wanted.images.archives = map[dep.ImageRef]dep.KnownImage{}
	for i := 0; i < len(archives) && err == nil; i++ {
		err = c.addArchive(ctx, &selected, archives[i])
	}
	return selected, err
}
