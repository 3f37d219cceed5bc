package version

import (
	"strings"
)

// Git abbreviates a commit to 7 digits or more. In full it has 40, or 64 under SHA-256.
const (
	shortCommit = 7
	fullCommit  = 40
)

// GitRefs is for tags, branches and commits. A tag such as v4 moves.
func GitRefs() *Scheme {
	return &Scheme{parse: parseSemantic, read: readRef, compile: compileStrict, refs: true}
}

// Go is for modules, which stay at their minimum version until someone raises it.
func Go() *Scheme {
	return &Scheme{parse: parseSemantic, read: readRef, compile: compileStrict, takes: func(Pin, string) Answer { return No }}
}

// readRef reads a tag or a Go version. `v4` is any 4.x, and `v4.1` any 4.1.x.
func readRef(text string) (branch, bool) {
	text = strings.TrimPrefix(text, "refs/tags/")
	if r := split(text); MayBeCommit(text) || !r.short() && !r.full() {
		return nil, false
	}
	return branch{{"=", text}}.semantic("=")
}

// MayBeCommit is also true of a date such as 20240105.
func MayBeCommit(text string) bool {
	return len(text) >= shortCommit && strings.Trim(text, digits+"abcdefABCDEF") == ""
}

func refPinning(ref string) Pinning {
	ref = strings.TrimPrefix(ref, "refs/tags/")
	r := split(ref)
	switch {
	case MayBeCommit(ref) && len(ref) < fullCommit && strings.Trim(ref, digits) == "":
		return UnknownPinning // A date, or a short commit.
	case MayBeCommit(ref):
		return SHA
	case r.full():
		return Exact
	case r.short():
		return Partial
	case holdsFullVersion(ref):
		return UnknownPinning // Tags such as vpc-v1.2.3 and branches such as release/1.2.3 look alike.
	default:
		return Unpinned
	}
}

func holdsFullVersion(text string) bool {
	for i := range text {
		if split(text[i:]).full() {
			return true
		}
	}
	return false
}
