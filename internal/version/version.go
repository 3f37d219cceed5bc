package version

import (
	"strings"

	"github.com/Masterminds/semver/v3"
)

// Version is a place in its scheme's order. The zero value is no version, and sorts below all.
type Version struct {
	text string
	at   point
}

// point is a parsed version. It is compared only with others of its own scheme.
type point interface{ compareTo(other point) int }

// Parse reads one version.
func (s *Scheme) Parse(text string) (Version, bool) {
	if s.refs && MayBeCommit(text) {
		return Version{}, false
	}
	at, ok := s.parse(text)
	if !ok {
		return Version{}, false
	}
	return Version{text, at}, true
}

// String is the version as it was written.
func (v Version) String() string { return v.text }

// IsZero reports whether v is no version.
func (v Version) IsZero() bool { return v.text == "" }

// Compare orders two versions of one scheme.
func (v Version) Compare(other Version) int {
	if v.IsZero() || other.IsZero() {
		return strings.Compare(v.text, other.text)
	}
	return v.at.compareTo(other.at)
}

// Compare orders two versions as written. It is not ok when either is no version, or when
// their order is open: `v4` may stand before or after `v4.1.0`, as may `20-slim` and `20-alpine`.
func (s *Scheme) Compare(a, b string) (order int, ok bool) {
	if s.compare != nil {
		return s.compare(a, b)
	}
	first, firstOK := s.Parse(a)
	second, secondOK := s.Parse(b)
	if !firstOK || !secondOK || s.refs && nested(split(a), split(b)) {
		return 0, false
	}
	return first.Compare(second), true
}

// semantic is a version in the order of SemVer 2.0.
type semantic struct{ *semver.Version }

func (v semantic) compareTo(other point) int { return v.Compare(other.(semantic).Version) }

// parseSemantic forgives a leading "v", leading zeros and missing components, and gives build metadata no weight.
func parseSemantic(text string) (point, bool) {
	// The strict parser is several times faster, and nearly every version passes it.
	parsed, err := semver.StrictNewVersion(strings.TrimPrefix(text, "v"))
	if err != nil {
		parsed, err = semver.NewVersion(strings.TrimPrefix(text, "V"))
	}
	return semantic{parsed}, err == nil
}
