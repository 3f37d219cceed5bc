package version

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
)

// maxSpecLength is far above any real spec. A longer one is not read, so its answers are Unknown.
const maxSpecLength = 4096

// comparator is an operator, which may be empty, and the version after it.
type comparator struct{ operator, operand string }

// branch is comparators that must all hold. A spec admits what any of its branches does.
type branch []comparator

// dialect is one ecosystem's way to write ranges.
type dialect struct {
	// read rewrites one branch so that a lone "=" names one version, or a wildcard.
	read func(text string) (branch, bool)
	// compile is apart from read because it costs far more, and pinning does without it.
	compile func(branch) (admits func(Version) bool, ok bool)
	// unions says that "||" may join branches.
	unions bool
}

func dialectOf(t dep.Type) dialect {
	switch t {
	case dep.NPMPackage:
		return dialect{readNPM, compileStrict, true}
	case dep.PythonPackage:
		return dialect{readPython, compilePython, true}
	case dep.CargoCrate:
		return dialect{readCargo, compileStrict, false}
	case dep.TerraformModule:
		return dialect{readModuleRange, compileTerraform, false}
	case dep.TerraformProvider:
		return dialect{readProviderRange, compileTerraform, false}
	case dep.HelmChart:
		return dialect{readHelm, compileHelm, true}
	case dep.DockerImage:
		return dialect{readTag, compileStrict, false}
	default:
		return dialect{readRef, compileStrict, false}
	}
}

func readBranches(t dep.Type, text string) ([]branch, bool) {
	if t == dep.NPMPackage {
		text = withoutAlias(text)
	}
	if t == dep.PythonPackage {
		// Poetry reads one bar as it does two.
		text = strings.ReplaceAll(strings.ReplaceAll(text, "||", "|"), "|", "||")
	}
	d := dialectOf(t)
	if len(text) > maxSpecLength || !d.unions && strings.Contains(text, "||") {
		return nil, false
	}
	var branches []branch
	for part := range strings.SplitSeq(text, "||") {
		b, ok := d.read(strings.TrimSpace(part))
		if !ok {
			return nil, false
		}
		branches = append(branches, b)
	}
	return branches, true
}

// Spec is a set of versions as a manifest writes it. One that cannot be read answers Unknown.
type Spec struct {
	kind     dep.Type
	branches []func(Version) bool
	// written are the versions in the text: the only places where the answer can change.
	written []string
}

// ParseSpec reads a spec in the syntax of its type.
func ParseSpec(t dep.Type, text string) Spec {
	branches, _ := readBranches(t, text)
	if t == dep.NPMPackage && slices.ContainsFunc(branches, branch.isStar) {
		branches = []branch{nil} // npm lets `*` swallow the other branches, with their prereleases.
	}
	spec := Spec{kind: t}
	for _, b := range branches {
		admits, ok := dialectOf(t).compile(b)
		if !ok {
			return Spec{}
		}
		spec.branches = append(spec.branches, admits)
		for _, c := range b {
			spec.written = append(spec.written, c.operand)
		}
	}
	return spec
}

// Admits says whether the spec can resolve to v.
func (s Spec) Admits(v Version) Answer {
	switch {
	case len(s.branches) == 0 || v.IsZero():
		return Unknown
	case slices.ContainsFunc(s.branches, func(admits func(Version) bool) bool { return admits(v) }):
		return Yes
	default:
		return No
	}
}

// Reaches says whether the spec admits any version in the interval, and gives the first
// such version. That witness is a possible version, and need not have been published.
func (s Spec) Reaches(interval Interval) (witness Version, answer Answer) {
	if len(s.branches) == 0 {
		return Version{}, Unknown
	}
	answer = No
	// Python's releases may have any number of components. One with more than the interval's bounds is not supposed.
	length := max(fullLength, len(split(interval.from.text).numbers), len(split(interval.to.text).numbers))
	for _, landmark := range append([]string{"0.0.0", interval.from.text}, s.written...) {
		for _, text := range neighbours(s.kind, landmark, length) {
			v, ok := Parse(s.kind, text)
			if ok && (answer == No || v.Compare(witness) < 0) && interval.Contains(v) && s.Admits(v) == Yes {
				witness, answer = v, Yes
			}
		}
	}
	return witness, answer
}

// neighbours lists the versions at which a set that starts or ends at the landmark can first be met.
func neighbours(t dep.Type, landmark string, length int) []string {
	epoch, landmark := cutEpoch(landmark)
	r := split(landmark)
	base := r.filled(0)
	texts := []string{epoch + base.String()}
	for len(base.numbers) < length {
		base.numbers = append(base.numbers, 0)
	}
	for n := range base.numbers {
		texts = append(texts, epoch+base.next(n+1).String())
	}
	suffix, _, _ := strings.Cut(r.rest, "+")
	switch {
	case suffix == "" || wildcard(strings.TrimPrefix(suffix, ".")):
		return texts
	case t == dep.PythonPackage:
		return append(texts, epoch+landmark, epoch+nextSerial(landmark))
	default:
		return append(texts, base.String()+suffix, base.String()+"-0", base.String()+suffix+".0")
	}
}
