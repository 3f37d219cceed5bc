package version

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

var datePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`20\d\d[-.]?(0[1-9]|1[0-2])[-.]?[0-3]\d`)
})

// ImageTags orders tags by their leading numbers, where they have any.
func ImageTags() *Scheme {
	s := &Scheme{parse: parseSemantic, read: readTag, compile: compileStrict, compare: compareTags}
	s.classify = func(pin Pin) (Pinning, string, bool) { return tagPinning(pin.Spec), pin.Spec, true }
	s.takes = func(pin Pin, tag string) Answer {
		return s.Admits(pin.Spec, release{numbers: tagRelease(tag).numbers}.String())
	}
	return s
}

// readTag reads the numbers of an image's tag. What follows them, as in 20-alpine, is a variant and no prerelease.
func readTag(text string) (branch, bool) {
	return readRef(release{numbers: tagRelease(text).numbers}.String())
}

func tagPinning(tag string) Pinning {
	r := split(tag)
	switch {
	case !strings.ContainsAny(tag, digits) || strings.HasPrefix(tag, "latest"):
		return Unpinned
	case r.full() || MayBeCommit(strings.TrimPrefix(tag, "sha-")):
		return Exact
	case len(tag) >= len("20240105") && datePattern().MatchString(tag):
		return Exact
	case len(r.numbers) > 0:
		return Partial
	default:
		return UnknownPinning
	}
}

func compareTags(a, b string) (order int, ok bool) {
	first, second := tagRelease(a), tagRelease(b)
	if len(first.numbers) == 0 || len(second.numbers) == 0 || nested(first, second) {
		return 0, false
	}
	order = slices.Compare(first.numbers, second.numbers)
	return order, order != 0 || first.rest == second.rest
}

// tagRelease finds no numbers in a tag that is a commit, even if it starts with digits.
func tagRelease(spec string) release {
	tag, _, _ := strings.Cut(spec, "@")
	if MayBeCommit(tag) && strings.Trim(tag, digits) != "" {
		return release{}
	}
	return split(tag)
}
