package version_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/version"
)

const commit = "8f4b7f84864484a7bf31766abe9204da3cbe65b3"

func parse(t testing.TB, kind ecosystem.Type, text string) version.Version {
	t.Helper()
	v, ok := kind.Versions().Parse(text)
	if !ok {
		t.Fatalf("%s version %q is not read", kind, text)
	}
	return v
}

// TestOrder reads ascending lists, in which "=" joins versions that are equal.
func TestOrder(t *testing.T) {
	for kind, list := range map[ecosystem.Type]string{
		ecosystem.NPMPackage:    "0.0.0-0 0.0.0 1.0.0-2 1.0.0-10 1.0.0-alpha 1.0.0-alpha.1 1.0.0-alpha.beta 1.0.0-rc.1 1.0.0=v1.0.0=1.0.0+build=1 1.9.0 1.90=1.90.0",
		ecosystem.GoModule:      "v0.0.0-20190101000000-abcdef123456 0.0.0-20200101000000-123456abcdef v0.1.0 v0.1.1-0.20210101000000-abcdef123456 v0.1.1 v2.0.0+incompatible=2.0.0",
		ecosystem.PythonPackage: "0.9 1.0.dev1 1.0a1.dev1 1.0a1=1.0-alpha1 1.0b2 1.0rc1=1.0c1 1.0=1.0.0=1.0+local=v1.0 1.0.post1=1.0-1 1.0.0.1 1.10 2024.1 1!0.1",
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
		kind  ecosystem.Type
		a, b  string
		order int
		ok    bool
	}{
		{ecosystem.GitHubAction, "v3", "v4.1.0", -1, true},
		{ecosystem.GitHubAction, "v4", "v4.1.0", 0, false},
		{ecosystem.GitHubAction, "1234567", "v4", 0, false},
		{ecosystem.GitHubAction, "main", "v4", 0, false},
		{ecosystem.DockerImage, "22-alpine", "20-slim", 1, true},
		{ecosystem.DockerImage, "20-alpine", "20-slim", 0, false},
		{ecosystem.DockerImage, "latest", "20", 0, false},
	} {
		if order, ok := c.kind.Versions().Compare(c.a, c.b); order != c.order || ok != c.ok {
			t.Errorf("%+v: got %d, %v", c, order, ok)
		}
	}
}

func TestAdmits(t *testing.T) {
	for _, c := range []struct {
		kind          ecosystem.Type
		spec, yes, no string
	}{
		{ecosystem.NPMPackage, "npm:@a/b@^1.2.0", "1.2.0 1.9.9", "2.0.0 1.3.0-rc.1"},
		{ecosystem.NPMPackage, "^1.0.0-beta.2", "1.0.0-beta.3 1.0.1", "1.0.1-alpha"},
		{ecosystem.NPMPackage, "~0.0.0", "0.0.9", "0.1.0"},
		{ecosystem.NPMPackage, "1.2.3 - *", "9.0.0", "1.2.2"},
		{ecosystem.CargoCrate, "0.7", "0.7.0 0.7.9", "0.8.0"},
		{ecosystem.CargoCrate, "1.2.3", "1.9.0", "1.2.2 2.0.0"},
		{ecosystem.CargoCrate, ">=1.2, <1.5", "1.4.9", "1.5.0"},
		{ecosystem.CargoCrate, "1.2.*", "1.2.9", "1.3.0"},
		{ecosystem.PythonPackage, "~=1.4", "1.4 1.99", "1.3 2.0 1.5rc1"},
		{ecosystem.PythonPackage, "~=1.4.2", "1.4.9", "1.5"},
		{ecosystem.PythonPackage, ">=1,!=1.2.*,<2", "1.1 1.3", "1.2 1.2.7 2.0"},
		{ecosystem.PythonPackage, ">1.0", "1.0.1", "1.0 1.0.post1"},
		{ecosystem.PythonPackage, ">=1.0a1,<2.0", "1.0b1 1.5rc1", "2.0rc1"},
		{ecosystem.PythonPackage, "^0.3.1", "0.3.9", "0.4"},
		{ecosystem.TerraformProvider, "~> 5.0", "5.1.0", "6.0.0"},
		{ecosystem.TerraformProvider, "~> 5", "5.1.0", "6.0.0"},
		{ecosystem.TerraformModule, "~> 5", "6.0.0", "4.9.0"},
		{ecosystem.TerraformProvider, "~> 5.0.1", "5.0.9", "5.1.0"},
		{ecosystem.TerraformModule, "5.1", "5.1.0", "5.1.1"},
		{ecosystem.HelmChart, ">=1.2-0", "1.3.0-rc.1", "1.1.0"},
		{ecosystem.GitHubAction, "v4", "4.0.0 v4.9.1", "5.0.0 3.9.9"},
		{ecosystem.DockerImage, "22.04-slim", "22.4.1", "22.5.0"},
	} {
		for want, list := range map[version.Answer]string{version.Yes: c.yes, version.No: c.no} {
			for text := range strings.FieldsSeq(list) {
				if got := c.kind.Versions().ParseSpec(c.spec).Admits(parse(t, c.kind, text)); got != want {
					t.Errorf("%s %q and %s: got %d, want %d", c.kind, c.spec, text, got, want)
				}
			}
		}
	}
}

func TestReaches(t *testing.T) {
	for _, c := range []struct {
		kind                    ecosystem.Type
		spec, from, to, witness string
	}{
		{ecosystem.NPMPackage, "^4.17.20", "0", "4.17.21", "4.17.20"},
		{ecosystem.NPMPackage, "^4.17.21", "0", "4.17.21", ""},
		{ecosystem.NPMPackage, "^1.0.0", "1.90", "", "1.90.0"},
		{ecosystem.PythonPackage, ">1.0", "0", "1.0.1", ""},
		{ecosystem.PythonPackage, ">1.0", "0", "1.0.0.5", "1.0.0.1"},
		{ecosystem.PythonPackage, "!=1.2.3", "1.2.3", "1.2.3.5", "1.2.3.1"},
		{ecosystem.PythonPackage, ">=1", "1.2.3.4", "1.2.3.5", "1.2.3.4"},
		{ecosystem.PythonPackage, ">=1", "1.2.post1", "1.2.post2", "1.2.post1"},
		{ecosystem.PythonPackage, ">=1", "2.0a1", "2.0", ""},
		{ecosystem.PythonPackage, "<0.9", "0.8.3ubuntu7", "0.8.3ubuntu9", "0.8.3"},
	} {
		interval, ok := c.kind.Versions().Between(c.from, c.to, false)
		witness, answer := c.kind.Versions().ParseSpec(c.spec).Reaches(interval)
		if !ok || witness.String() != c.witness || (answer == version.Yes) != (c.witness != "") {
			t.Errorf("%+v: got %q, %d", c, witness, answer)
		}
	}
}

func TestUnreadableSpecIsUnknown(t *testing.T) {
	for _, text := range []string{"latest", "^^1", "1.x.3", "github:a/b", strings.Repeat("1 || ", 1000) + "1"} {
		spec := ecosystem.NPMPackage.Versions().ParseSpec(text)
		if _, answer := spec.Reaches(version.Interval{}); answer != version.Unknown || spec.Admits(parse(t, ecosystem.NPMPackage, "1.0.0")) != version.Unknown {
			t.Errorf("%.20q has an answer", text)
		}
	}
}

func TestPinning(t *testing.T) {
	for _, c := range []struct {
		kind   ecosystem.Type
		origin dep.Origin
		// specs are by pinning, worst first, and stand apart by ";". An exact one is followed by its version.
		specs [5]string
	}{
		{ecosystem.NPMPackage, dep.Registry, [5]string{"*;latest;next;>=0;1 || x", "^1.2.3;1.2;1.2.3 || 1.2.4", "^^1;${V}", "1.2.3→1.2.3;=v1.2.3→1.2.3;npm:a@1.0.0→1.0.0"}},
		{ecosystem.NPMPackage, dep.Git, [5]string{"a/b;a/b#main", "a/b#semver:^1", "", "a/b#v1.2.3→v1.2.3", "a/b#" + commit}},
		{ecosystem.GitHubAction, dep.Git, [5]string{"main;release/v1", "v4;v4.1", "20240105;vpc-v1.2.3", "v4.1.0→v4.1.0", commit + ";8f4b7f8"}},
		{ecosystem.DockerImage, dep.Registry, [5]string{"latest;alpine", "20;3.12-slim", "alpine3", "1.2.3-slim→1.2.3-slim", "latest@sha256:ab"}},
		{ecosystem.PythonPackage, dep.Registry, [5]string{"*", ">=1;==1.*;~=1.2", "what", "==1.2→1.2;>=1,==1.5→1.5"}},
		{ecosystem.CargoCrate, dep.Registry, [5]string{"*", "1.2.3;=1.2", "", "=1.2.3→1.2.3"}},
		{ecosystem.GoModule, dep.Registry, [5]string{3: "v2.0.0+incompatible→v2.0.0+incompatible;v0.0.0-20190101000000-abcdef123456→v0.0.0-20190101000000-abcdef123456"}},
	} {
		for want, list := range c.specs {
			for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ';' }) {
				spec, inUse, _ := strings.Cut(item, "→")
				ref := dep.Reference{Artifact: dep.Artifact{Type: c.kind}, Origin: c.origin, Spec: spec}
				if got := ref.Pinning(); got != version.Pinning(want) || ref.InUse() != inUse {
					t.Errorf("%s %q is %s at %q, want %s at %q", c.kind, spec, got, ref.InUse(), version.Pinning(want), inUse)
				}
			}
		}
	}
}

func TestWithin(t *testing.T) {
	for _, c := range []struct {
		kind                   ecosystem.Type
		spec, resolved, sought string
		want                   version.Answer
	}{
		{ecosystem.NPMPackage, "^4.0.0", "4.17.21", "<4.17.21", version.No},
		{ecosystem.NPMPackage, "^4.0.0", "", "<4.17.21", version.Yes},
		{ecosystem.NPMPackage, "^4.0.0", "", ">4.2.0, <4.2.2", version.Yes},
		{ecosystem.NPMPackage, "^4.0.0", "", "5", version.No},
		{ecosystem.NPMPackage, "2.0.0-rc.1", "", "2.x", version.Yes},
		{ecosystem.NPMPackage, "latest", "", "1", version.Unknown},
		{ecosystem.CargoCrate, "1.2", "1.3.0", "1.2.3", version.No},
		{ecosystem.PythonPackage, "==2.31", "", "2.31.0", version.Yes},
		{ecosystem.PythonPackage, ">=3", "", "<3", version.No},
		{ecosystem.GoModule, "v0.17.0", "", "<0.23.0", version.Yes},
		{ecosystem.GitHubAction, "v45", "", "<46.0.1", version.Yes},
		{ecosystem.DockerImage, "20.1.0-alpine", "", "<21", version.Yes},
	} {
		ref := dep.Reference{Artifact: dep.Artifact{Type: c.kind}, Spec: c.spec, Resolved: c.resolved}
		if got := ref.Within(c.sought); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
