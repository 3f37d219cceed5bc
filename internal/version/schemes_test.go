package version_test

import (
	"cmp"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/blastradius/blastradius/internal/version"
)

func moreSchemes() map[string]*version.Scheme {
	return map[string]*version.Scheme{
		"Maven": version.Maven(), "NuGet": version.NuGet(), "RubyGems": version.RubyGems(), "Packagist": version.Composer(),
		"Pub": version.Pub(), "Hex": version.Hex(), "Swift": version.Swift(),
	}
}

// TestOrderAgreesWithTheRealTools compares every pair of versions that the ecosystem's own tool has ranked.
func TestOrderAgreesWithTheRealTools(t *testing.T) {
	for _, name := range []string{"Maven", "NuGet", "RubyGems", "Packagist"} {
		table, err := os.ReadFile("../../../shared/data/versions/" + name + ".tsv")
		if err != nil {
			t.Skip("no shared data")
		}
		scheme := moreSchemes()[name]
		var ranks []int
		var versions []version.Version
		for line := range strings.Lines(string(table)) {
			written, text, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
			rank, err := strconv.Atoi(written)
			v, ok := scheme.Parse(text)
			if ok != (err == nil) {
				t.Errorf("%s %q: read is %v, and its rank %s", name, text, ok, written)
			} else if ok {
				ranks, versions = append(ranks, rank), append(versions, v)
			}
		}
		expectRanks(t, ranks, versions)
	}
}

func expectRanks(t *testing.T, ranks []int, versions []version.Version) {
	t.Helper()
	for i, a := range versions {
		for j, b := range versions[:i] {
			if got := cmp.Compare(a.Compare(b), 0); got != cmp.Compare(ranks[i], ranks[j]) {
				t.Errorf("%s against %s gives %d", a, b, got)
				return
			}
		}
	}
}

func TestOrderOfMoreSchemes(t *testing.T) {
	for name, list := range map[string]string{
		"Maven":     "1-alpha-1=1-a1 1.0.0.M1=1.0-milestone-1 1-rc1=1-CR1 1-SNAPSHOT 1=1.0.0.RELEASE=1.Final 1-sp 1-jre 1-1 1.0.1=1.0.01 1.10",
		"NuGet":     "1.0.0-Beta=1.0.0-beta 1=1.0.0.0 1.0.0.1 1.10",
		"RubyGems":  "1.0.a 1.0.0.b1=1.b1 1.0-1 1.0.rc1 1=1.0.0 1.0.0.1 1.10",
		"Packagist": "1.0-dev 1.0.0-alpha 1.0.0beta1=v1.0-b1 1.0-RC1 1.0=1.0.0.0 1.0.0-p1 1.0.0.1",
		"Pub":       "1.0.0-dev 1.0.0 1.0.0+2 1.0.0+10 1.0.1",
	} {
		var ranks []int
		var versions []version.Version
		for rank, equals := range strings.Fields(list) {
			for text := range strings.SplitSeq(equals, "=") {
				v, ok := moreSchemes()[name].Parse(text)
				if !ok {
					t.Fatalf("%s %s is not read", name, text)
				}
				ranks, versions = append(ranks, rank), append(versions, v)
			}
		}
		expectRanks(t, ranks, versions)
	}
}

func TestRangesOfMoreSchemes(t *testing.T) {
	for _, c := range []struct{ scheme, spec, pinning, yes, no string }{
		{"Maven", "4.13", "exact", "4.13.0", "4.13.1"},
		{"Maven", "[5.0,5.3)", "partial", "5.2.9.RELEASE", "5.3 4.9"},
		{"Maven", "(,1.0], [1.2,)", "partial", "0.9 1.2 9", "1.1"},
		{"Maven", "1.2.+", "partial", "1.2.9", "1.3"},
		{"Maven", "latest.release", "unpinned", "", ""},
		{"NuGet", "1.2", "exact", "1.2.0 3.0", "1.1 2.0-rc"},
		{"NuGet", "[4.0.0, 5.0)", "partial", "4.3.0.1", "5.0"},
		{"NuGet", "[1.2.3]", "exact", "1.2.3", "1.2.4"},
		{"NuGet", "6.*", "partial", "6.9", "7.0"},
		{"NuGet", "*", "unpinned", "1.0", ""},
		{"RubyGems", "~> 6.1.4, >= 6.1.4.1", "partial", "6.1.4.1 6.1.7", "6.1.4 6.2 6.1.5.rc1"},
		{"RubyGems", "~> 6", "partial", "6.9", "7"},
		{"RubyGems", "= 5.0", "exact", "5.0.0", "5.0.1"},
		{"RubyGems", ">= 0", "unpinned", "1", ""},
		{"Packagist", "^0.3 | ~1.2@beta", "partial", "0.3.9 v1.9", "0.4 2.0"},
		{"Packagist", "5.4.*", "partial", "5.4.9", "5.5"},
		{"Packagist", "1.0 - 2.0", "partial", "2.0.9", "2.1"},
		{"Packagist", "v1.2", "exact", "1.2.0", "1.2.1"},
		{"Packagist", "dev-main", "unpinned", "", ""},
		{"Pub", "^0.0.3", "partial", "0.0.9", "0.1.0"},
		{"Pub", ">=1.0.0<2.0.0", "partial", "1.0.0+1", "2.0.0"},
		{"Pub", "any", "unpinned", "1.0.0", ""},
		{"Hex", "~> 1.2 or == 0.9.0", "partial", "1.9.0 0.9.0", "2.0.0 1.1.0"},
		{"Hex", ">= 1.0.0 and < 1.1.0", "partial", "1.0.9", "1.1.0"},
		{"Swift", ">=0.4.0 <1.0.0", "partial", "0.9.0", "1.0.0"},
	} {
		scheme := moreSchemes()[c.scheme]
		if got := scheme.Pinning(version.Pin{Spec: c.spec}).String(); got != c.pinning {
			t.Errorf("%s %q is %s", c.scheme, c.spec, got)
		}
		for want, list := range map[version.Answer]string{version.Yes: c.yes, version.No: c.no} {
			for text := range strings.FieldsSeq(list) {
				if got := scheme.Admits(c.spec, text); got != want {
					t.Errorf("%s %q and %s: got %d, want %d", c.scheme, c.spec, text, got, want)
				}
			}
		}
	}
}

func TestAskingInMoreSchemes(t *testing.T) {
	for _, c := range []struct {
		scheme, spec, sought string
		want                 version.Answer
	}{
		{"Maven", "2.14.1", ">=2.0, <2.15", version.Yes},
		{"Maven", "5.2.9.RELEASE", "5.2", version.Yes},
		{"Maven", "2.17.0", "[2.0,2.15)", version.No},
		{"RubyGems", "~> 1.13", "<1.18", version.Yes},
		{"RubyGems", "6.1.4.1", "<6.1.4.1", version.No},
		{"NuGet", "9.0.1", "9.x", version.Yes},
	} {
		if got := moreSchemes()[c.scheme].Within(version.Pin{Spec: c.spec}, c.sought); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}
