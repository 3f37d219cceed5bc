// Package version is the only place that compares versions. It answers yes, no or unknown.
// It knows no artifact type: each ecosystem names its Scheme.
package version

// Scheme is one way to order versions and to write ranges of them.
type Scheme struct {
	// parse gives a version's place in the order.
	parse func(text string) (point, bool)
	// read rewrites one branch of a range so that a lone "=" names one version, or a wildcard.
	read func(text string) (branch, bool)
	// compile is apart from read because it costs far more, and pinning does without it.
	compile func(branch) (admits func(Version) bool, ok bool)

	// The rest may be left out.

	// branches splits a range into alternatives; nil where a range has one.
	branches func(text string) []string
	// simplify is applied to the branches before they are compiled.
	simplify func([]branch) []branch
	// exact gives the one version that a comparator names. By default that needs "=" and three numbers.
	exact func(comparator) (string, bool)
	// isLabel knows the specs that are no range but a moving name, as npm's "next" is.
	isLabel func(spec string) bool
	// classify takes the place of the usual rules for how tightly a spec holds.
	classify func(Pin) (pinning Pinning, version string, ok bool)
	// compare takes the place of parse for versions whose order may be open.
	compare func(a, b string) (order int, ok bool)
	// nearPrerelease lists the versions around a bound that has a suffix. By default they are SemVer's.
	nearPrerelease func(epoch, bound string) []string
	// search reads a range that a person gives. By default the syntax and the order are npm's.
	search func(text string) Spec
	// takes is for a scheme in which a spec does not simply take what it admits.
	takes func(pin Pin, release string) Answer
	// refs says that every version is a git ref, so that v4 stands for every 4.x.
	refs bool
}

// Answer is the outcome of a question about versions. The zero value is Unknown.
type Answer uint8

// The answers.
const (
	Unknown Answer = iota
	No
	Yes
)
