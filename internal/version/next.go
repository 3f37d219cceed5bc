package version

import (
	"slices"
	"strings"
)

// Takes says whether a pin's range or moving tag admits a release, whatever a lockfile holds it to for now.
func (s *Scheme) Takes(pin Pin, release string) Answer {
	if _, fragment, found := strings.Cut(pin.Spec, "#"); found && pin.FromGit {
		pin.Spec = strings.TrimPrefix(fragment, "semver:")
	}
	if s.takes != nil {
		return s.takes(pin, release)
	}
	return s.Admits(pin.Spec, release)
}

// Admits says whether a range can resolve to a version, both as written.
func (s *Scheme) Admits(spec, text string) Answer {
	v, _ := s.Parse(text)
	return s.ParseSpec(spec).Admits(v)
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

// IsPrerelease reports whether a version is one in Semantic Versioning, such as 2.0.0-rc.1.
func IsPrerelease(text string) bool {
	r := split(text)
	return r.full() && strings.HasPrefix(r.rest, "-")
}
