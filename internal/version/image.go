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

// NewerTags picks the tags that follow one in its line, newest first. A line keeps the variant and all numbers but the last:
// 3.10.4-slim is followed by 3.10.9-slim, 14.5 by 14.9, and bullseye-20230109 by bullseye-20240110.
// A tag that stands for a whole line, as 3.10 does beside 3.10.4, is followed by none.
func NewerTags(tag string, all []string) []string {
	before, number, after := splitLine(tag)
	extends := func(other string) bool { return strings.HasPrefix(other, before+number+".") }
	if number == "" || slices.ContainsFunc(all, extends) {
		return nil
	}
	newer := slices.DeleteFunc(slices.Clone(all), func(other string) bool {
		otherBefore, otherNumber, otherAfter := splitLine(other)
		return otherBefore != before || otherAfter != after || otherNumber == "" || compareNumerals(otherNumber, number) <= 0
	})
	slices.SortFunc(newer, func(a, b string) int {
		_, first, _ := splitLine(a)
		_, second, _ := splitLine(b)
		return compareNumerals(second, first)
	})
	return slices.Compact(newer)
}

// HasLine reports whether other tags could follow one.
func HasLine(tag string) bool { return linePattern().MatchString(tag) }

var linePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(v?(?:\d+\.)+)(\d+)|([a-z]+-)(20\d{6}))(-[\w.-]*)?$`)
})

// splitLine finds the number that rises within a tag's line; empty when it has none.
func splitLine(tag string) (before, number, after string) {
	parts := linePattern().FindStringSubmatch(tag)
	if parts == nil {
		return "", "", ""
	}
	return parts[1] + parts[3], parts[2] + parts[4], parts[5]
}
