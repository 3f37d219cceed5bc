// Package version is the only place that compares versions. It answers yes, no or unknown.
package version

import (
	"strings"

	pep440 "deps.dev/util/semver"
	"github.com/Masterminds/semver/v3"

	"github.com/blastradius/blastradius/internal/dep"
)

// Answer is the outcome of a question about versions. The zero value is Unknown.
type Answer uint8

// The answers.
const (
	Unknown Answer = iota
	No
	Yes
)

// Version is a point in its type's order: PEP 440 for Python, else SemVer 2.0 precedence.
// The zero value is no version, and sorts below all.
type Version struct {
	text     string
	semantic *semver.Version
	python   *pep440.Version
}

// Parse reads one version. It forgives a leading "v", leading zeros and missing
// components, and gives build metadata and Python's local labels no weight.
func Parse(t dep.Type, text string) (Version, bool) {
	if t == dep.PythonPackage {
		return parsePython(text)
	}
	if namesRefs(t) && MayBeCommit(text) {
		return Version{}, false
	}
	// The strict parser is several times faster, and nearly every version passes it.
	parsed, err := semver.StrictNewVersion(strings.TrimPrefix(text, "v"))
	if err != nil {
		parsed, err = semver.NewVersion(strings.TrimPrefix(text, "V"))
	}
	if err != nil {
		return Version{}, false
	}
	return Version{text: text, semantic: parsed}, true
}

// String is the version as it was written.
func (v Version) String() string { return v.text }

// IsZero reports whether v is no version.
func (v Version) IsZero() bool { return v.text == "" }

// Compare orders two versions of one type.
func (v Version) Compare(other Version) int {
	switch {
	case v.IsZero() || other.IsZero():
		return strings.Compare(v.text, other.text)
	case v.python != nil:
		return v.python.Compare(other.python)
	default:
		return v.semantic.Compare(other.semantic)
	}
}

// Compare orders two versions as written. It is not ok when either is no version, or when
// their order is open: `v4` may stand before or after `v4.1.0`, as may `20-slim` and `20-alpine`.
func Compare(t dep.Type, a, b string) (order int, ok bool) {
	if t == dep.DockerImage {
		return compareTags(a, b)
	}
	first, firstOK := Parse(t, a)
	second, secondOK := Parse(t, b)
	if !firstOK || !secondOK || namesRefs(t) && nested(split(a), split(b)) {
		return 0, false
	}
	return first.Compare(second), true
}

// namesRefs reports whether every version of the type is a git ref.
func namesRefs(t dep.Type) bool { return t == dep.GitHubAction || t == dep.GitLabInclude }
