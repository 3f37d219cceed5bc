package version_test

import (
	"strings"
	"testing"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/version"
)

func pick(n uint8) ecosystem.Type { return ecosystem.Types()[int(n)%len(ecosystem.Types())] }

func FuzzOrder(f *testing.F) {
	for n := range ecosystem.Types() {
		f.Add(uint8(n), "1.0.0-rc.1", "v1.0", "1.0.0+1")
		f.Add(uint8(n), "1!2.0.post1", "2.0.dev3", "20-alpine")
	}
	f.Fuzz(func(t *testing.T, n uint8, first, second, third string) {
		pick(n).Versions().Compare(first, second)
		a, _ := pick(n).Versions().Parse(first)
		b, _ := pick(n).Versions().Parse(second)
		c, _ := pick(n).Versions().Parse(third)
		if a.Compare(b) != -b.Compare(a) {
			t.Errorf("%q and %q have no one order", a, b)
		}
		if a.Compare(b) <= 0 && b.Compare(c) <= 0 && a.Compare(c) > 0 {
			t.Errorf("%q, %q and %q go round", a, b, c)
		}
	})
}

// FuzzReaches holds Reaches to both of its promises: a witness is real, and no admitted version is missed.
func FuzzReaches(f *testing.F) {
	for n := range ecosystem.Types() {
		f.Add(uint8(n), ">=1.2.0, <2", "1.4", "1.5.1", "1.5.0")
		f.Add(uint8(n), "^1.0.0-rc.1 || ~0.3", "0", "1.0.0", "1.0.0-rc.2")
		f.Add(uint8(n), "v4", "4.1", "", "4.2.0")
		f.Add(uint8(n), ">1.0,!=1.1.*", "0", "1.3", "1.2")
	}
	f.Fuzz(func(t *testing.T, n uint8, text, from, to, sample string) {
		(dep.Reference{Artifact: dep.Artifact{Type: pick(n)}, Spec: text, Origin: dep.Origin(n % 4)}).InUse()
		spec := pick(n).Versions().ParseSpec(text)
		interval, ok := pick(n).Versions().Between(from, to, n >= 128)
		if !ok {
			return
		}
		witness, answer := spec.Reaches(interval)
		if answer == version.Yes && (!interval.Contains(witness) || spec.Admits(witness) != version.Yes) {
			t.Errorf("%q is no witness", witness)
		}
		// Python has a version between any two, so only its plain releases are promised.
		if pick(n) == ecosystem.PythonPackage && (strings.Count(sample, ".") > 2 || strings.Trim(sample, "0123456789.") != "") {
			return
		}
		if v, ok := pick(n).Versions().Parse(sample); ok && interval.Contains(v) && spec.Admits(v) == version.Yes && answer != version.Yes {
			t.Errorf("%s %q reaches [%s, %s) at %s, but the answer is %d", pick(n), text, from, to, v, answer)
		}
	})
}
