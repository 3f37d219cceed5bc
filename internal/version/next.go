package version

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
)

// Takes says whether a reference's range or moving tag admits a version, whatever a lockfile holds it to for now.
func Takes(ref dep.Reference, text string) Answer {
	kind, spec := ref.Type, ref.Spec
	if _, fragment, found := strings.Cut(spec, "#"); found && ref.Origin == dep.Git {
		spec = strings.TrimPrefix(fragment, "semver:")
	}
	switch {
	case kind == dep.GoModule:
		return No // A module is at its minimum version until someone raises it.
	case kind == dep.DockerImage:
		text = release{numbers: tagRelease(text).numbers}.String()
	case kind == dep.TerraformModule && ref.Origin == dep.Git:
		kind = dep.GitHubAction // Its ref is a tag, where v1 moves.
	}
	v, _ := Parse(kind, text)
	return ParseSpec(kind, spec).Admits(v)
}

// Highest is the latest of the texts that are full versions and no prereleases; empty when none is.
func Highest(texts []string) string {
	var highest string
	for _, text := range texts {
		if r := split(text); r.full() && r.rest == "" && slices.Compare(r.numbers, split(highest).numbers) > 0 {
			highest = text
		}
	}
	return highest
}

// NextMajor is the first version of the major after those of the texts.
func NextMajor(texts []string) string {
	var major uint64
	for _, text := range texts {
		if r := split(text); len(r.numbers) > 0 && !MayBeCommit(text) {
			major = max(major, r.numbers[0])
		}
	}
	return release{numbers: []uint64{major}}.next(1).String()
}
