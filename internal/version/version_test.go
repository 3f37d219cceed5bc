package version_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/version"
)

const commit = "8f4b7f84864484a7bf31766abe9204da3cbe65b3"

func parse(t testing.TB, kind dep.Type, text string) version.Version {
	t.Helper()
	v, ok := version.Parse(kind, text)
	if !ok {
		t.Fatalf("%s version %q is not read", kind, text)
	}
	return v
}

// TestOrder reads ascending lists, in which "=" joins versions that are equal.
func TestOrder(t *testing.T) {
	for kind, list := range map[dep.Type]string{
		dep.NPMPackage:    "0.0.0-0 0.0.0 1.0.0-2 1.0.0-10 1.0.0-alpha 1.0.0-alpha.1 1.0.0-alpha.beta 1.0.0-rc.1 1.0.0=v1.0.0=1.0.0+build=1 1.9.0 1.90=1.90.0",
		dep.GoModule:      "v0.0.0-20190101000000-abcdef123456 0.0.0-20200101000000-123456abcdef v0.1.0 v0.1.1-0.20210101000000-abcdef123456 v0.1.1 v2.0.0+incompatible=2.0.0",
		dep.PythonPackage: "0.9 1.0.dev1 1.0a1.dev1 1.0a1=1.0-alpha1 1.0b2 1.0rc1=1.0c1 1.0=1.0.0=1.0+local=v1.0 1.0.post1=1.0-1 1.0.0.1 1.10 2024.1 1!0.1",
	} {
		for i, first := range strings.Fields(list) {
			for j, second := range strings.Fields(list) {
				for a := range strings.SplitSeq(first, "=") {
					b, _, _ := strings.Cut(second, "=")
					if got := parse(t, kind, a).Compare(parse(t, kind, b)); cmp.Compare(got, 0) != cmp.Compare(i, j) {
						t.Errorf("%s: %s against %s gives %d", kind, a, b, got)
					}
				}
			}
		}
	}
}

func TestOpenOrder(t *testing.T) {
	for _, c := range []struct {
		kind  dep.Type
		a, b  string
		order int
		ok    bool
	}{
		{dep.GitHubAction, "v3", "v4.1.0", -1, true},
		{dep.GitHubAction, "v4", "v4.1.0", 0, false},
		{dep.GitHubAction, "1234567", "v4", 0, false},
		{dep.GitHubAction, "main", "v4", 0, false},
		{dep.DockerImage, "22-alpine", "20-slim", 1, true},
		{dep.DockerImage, "20-alpine", "20-slim", 0, false},
		{dep.DockerImage, "latest", "20", 0, false},
	} {
		if order, ok := version.Compare(c.kind, c.a, c.b); order != c.order || ok != c.ok {
			t.Errorf("%+v: got %d, %v", c, order, ok)
		}
	}
}

func TestAdmits(t *testing.T) {
	for _, c := range []struct {
		kind          dep.Type
		spec, yes, no string
	}{
		{dep.NPMPackage, "npm:@a/b@^1.2.0", "1.2.0 1.9.9", "2.0.0 1.3.0-rc.1"},
		{dep.NPMPackage, "^1.0.0-beta.2", "1.0.0-beta.3 1.0.1", "1.0.1-alpha"},
		{dep.NPMPackage, "~0.0.0", "0.0.9", "0.1.0"},
		{dep.NPMPackage, "1.2.3 - *", "9.0.0", "1.2.2"},
		{dep.CargoCrate, "0.7", "0.7.0 0.7.9", "0.8.0"},
		{dep.CargoCrate, "1.2.3", "1.9.0", "1.2.2 2.0.0"},
		{dep.CargoCrate, ">=1.2, <1.5", "1.4.9", "1.5.0"},
		{dep.CargoCrate, "1.2.*", "1.2.9", "1.3.0"},
		{dep.PythonPackage, "~=1.4", "1.4 1.99", "1.3 2.0 1.5rc1"},
		{dep.PythonPackage, "~=1.4.2", "1.4.9", "1.5"},
		{dep.PythonPackage, ">=1,!=1.2.*,<2", "1.1 1.3", "1.2 1.2.7 2.0"},
		{dep.PythonPackage, ">1.0", "1.0.1", "1.0 1.0.post1"},
		{dep.PythonPackage, ">=1.0a1,<2.0", "1.0b1 1.5rc1", "2.0rc1"},
		{dep.PythonPackage, "^0.3.1", "0.3.9", "0.4"},
		{dep.TerraformProvider, "~> 5.0", "5.1.0", "6.0.0"},
		{dep.TerraformProvider, "~> 5", "5.1.0", "6.0.0"},
		{dep.TerraformModule, "~> 5", "6.0.0", "4.9.0"},
		{dep.TerraformProvider, "~> 5.0.1", "5.0.9", "5.1.0"},
		{dep.TerraformModule, "5.1", "5.1.0", "5.1.1"},
		{dep.HelmChart, ">=1.2-0", "1.3.0-rc.1", "1.1.0"},
		{dep.GitHubAction, "v4", "4.0.0 v4.9.1", "5.0.0 3.9.9"},
		{dep.DockerImage, "22.04-slim", "22.4.1", "22.5.0"},
	} {
		for want, list := range map[version.Answer]string{version.Yes: c.yes, version.No: c.no} {
			for text := range strings.FieldsSeq(list) {
				if got := version.ParseSpec(c.kind, c.spec).Admits(parse(t, c.kind, text)); got != want {
					t.Errorf("%s %q and %s: got %d, want %d", c.kind, c.spec, text, got, want)
				}
			}
		}
	}
}

func TestReaches(t *testing.T) {
	for _, c := range []struct {
		kind                    dep.Type
		spec, from, to, witness string
	}{
		{dep.NPMPackage, "^4.17.20", "0", "4.17.21", "4.17.20"},
		{dep.NPMPackage, "^4.17.21", "0", "4.17.21", ""},
		{dep.NPMPackage, "^1.0.0", "1.90", "", "1.90.0"},
		{dep.PythonPackage, ">1.0", "0", "1.0.1", ""},
		{dep.PythonPackage, ">1.0", "0", "1.0.0.5", "1.0.0.1"},
		{dep.PythonPackage, "!=1.2.3", "1.2.3", "1.2.3.5", "1.2.3.1"},
		{dep.PythonPackage, ">=1", "1.2.3.4", "1.2.3.5", "1.2.3.4"},
		{dep.PythonPackage, ">=1", "1.2.post1", "1.2.post2", "1.2.post1"},
		{dep.PythonPackage, ">=1", "2.0a1", "2.0", ""},
		{dep.PythonPackage, "<0.9", "0.8.3ubuntu7", "0.8.3ubuntu9", "0.8.3"},
	} {
		interval, ok := version.Between(c.kind, c.from, c.to, false)
		witness, answer := version.ParseSpec(c.kind, c.spec).Reaches(interval)
		if !ok || witness.String() != c.witness || (answer == version.Yes) != (c.witness != "") {
			t.Errorf("%+v: got %q, %d", c, witness, answer)
		}
	}
}

func TestUnreadableSpecIsUnknown(t *testing.T) {
	for _, text := range []string{"latest", "^^1", "1.x.3", "github:a/b", strings.Repeat("1 || ", 1000) + "1"} {
		spec := version.ParseSpec(dep.NPMPackage, text)
		if _, answer := spec.Reaches(version.Interval{}); answer != version.Unknown || spec.Admits(parse(t, dep.NPMPackage, "1.0.0")) != version.Unknown {
			t.Errorf("%.20q has an answer", text)
		}
	}
}

func TestPinning(t *testing.T) {
	for _, c := range []struct {
		kind   dep.Type
		origin dep.Origin
		// specs are by pinning, worst first, and stand apart by ";". An exact one is followed by its version.
		specs [5]string
	}{
		{dep.NPMPackage, dep.Registry, [5]string{"*;latest;next;>=0;1 || x", "^1.2.3;1.2;1.2.3 || 1.2.4", "^^1;${V}", "1.2.3→1.2.3;=v1.2.3→1.2.3;npm:a@1.0.0→1.0.0"}},
		{dep.NPMPackage, dep.Git, [5]string{"a/b;a/b#main", "a/b#semver:^1", "", "a/b#v1.2.3→v1.2.3", "a/b#" + commit}},
		{dep.GitHubAction, dep.Git, [5]string{"main;release/v1", "v4;v4.1", "20240105;vpc-v1.2.3", "v4.1.0→v4.1.0", commit + ";8f4b7f8"}},
		{dep.DockerImage, dep.Registry, [5]string{"latest;alpine", "20;3.12-slim", "alpine3", "1.2.3-slim→1.2.3-slim", "latest@sha256:ab"}},
		{dep.PythonPackage, dep.Registry, [5]string{"*", ">=1;==1.*;~=1.2", "what", "==1.2→1.2;>=1,==1.5→1.5"}},
		{dep.CargoCrate, dep.Registry, [5]string{"*", "1.2.3;=1.2", "", "=1.2.3→1.2.3"}},
		{dep.GoModule, dep.Registry, [5]string{3: "v2.0.0+incompatible→v2.0.0+incompatible;v0.0.0-20190101000000-abcdef123456→v0.0.0-20190101000000-abcdef123456"}},
	} {
		for want, list := range c.specs {
			for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ';' }) {
				spec, inUse, _ := strings.Cut(item, "→")
				ref := dep.Reference{Artifact: dep.Artifact{Type: c.kind}, Origin: c.origin, Spec: spec}
				if got := version.Pinning(ref); got != dep.Pinning(want) || version.InUse(ref) != inUse {
					t.Errorf("%s %q is %s at %q, want %s at %q", c.kind, spec, got, version.InUse(ref), dep.Pinning(want), inUse)
				}
			}
		}
	}
}

func TestWithin(t *testing.T) {
	for _, c := range []struct {
		kind                   dep.Type
		spec, resolved, sought string
		want                   version.Answer
	}{
		{dep.NPMPackage, "^4.0.0", "4.17.21", "<4.17.21", version.No},
		{dep.NPMPackage, "^4.0.0", "", "<4.17.21", version.Yes},
		{dep.NPMPackage, "^4.0.0", "", ">4.2.0, <4.2.2", version.Yes},
		{dep.NPMPackage, "^4.0.0", "", "5", version.No},
		{dep.NPMPackage, "2.0.0-rc.1", "", "2.x", version.Yes},
		{dep.NPMPackage, "latest", "", "1", version.Unknown},
		{dep.CargoCrate, "1.2", "1.3.0", "1.2.3", version.No},
		{dep.PythonPackage, "==2.31", "", "2.31.0", version.Yes},
		{dep.PythonPackage, ">=3", "", "<3", version.No},
		{dep.GoModule, "v0.17.0", "", "<0.23.0", version.Yes},
		{dep.GitHubAction, "v45", "", "<46.0.1", version.Yes},
		{dep.DockerImage, "20.1.0-alpine", "", "<21", version.Yes},
	} {
		ref := dep.Reference{Artifact: dep.Artifact{Type: c.kind}, Spec: c.spec, Resolved: c.resolved}
		if got := version.Within(ref, c.sought); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
