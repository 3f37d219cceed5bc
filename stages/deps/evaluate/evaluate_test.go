package evaluate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/deps/evaluate"
)

const (
	commit         = "8f4b7f84864484a7bf31766abe9204da3cbe65b3"
	mediumVector   = "CVSS:3.1/AV:N/AC:L/PR:N/UI:R/S:C/C:L/I:L/A:N"
	criticalVector = "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H"
)

// entry reads `a..b` as fixed in b, `a..=b` as last affected in b, `a..` as open, `?` as vague, and else a listed version.
func entry(text string) advisory.Entry {
	var e advisory.Entry
	for part := range strings.FieldsSeq(text) {
		from, to, isRange := strings.Cut(part, "..")
		switch {
		case part == "?":
			e.Vague = true
		case !isRange:
			e.Versions = append(e.Versions, part)
		case strings.HasPrefix(to, "="):
			e.Ranges = append(e.Ranges, advisory.Range{From: from, To: to[1:], End: advisory.LastAffected})
		default:
			e.Ranges = append(e.Ranges, advisory.Range{From: from, To: to, End: advisory.Fixed})
		}
	}
	return e
}

func record(id, versions string, aliases ...string) advisory.Advisory {
	return advisory.Advisory{ID: id, Aliases: aliases, Entries: []advisory.Entry{entry(versions)}}
}

func spec(t ecosystem.Type, text string, changes ...func(*dep.Reference)) dep.Reference {
	ref := dep.Reference{Artifact: dep.Artifact{Type: t, Name: "o/p"}, Spec: text, File: "manifest"}
	for _, change := range changes {
		change(&ref)
	}
	return ref
}

func npm(text string, changes ...func(*dep.Reference)) dep.Reference {
	return spec(ecosystem.NPMPackage, text, changes...)
}

func action(ref, hint string) dep.Reference {
	return spec(ecosystem.GitHubAction, ref, from(dep.Git), func(r *dep.Reference) { r.Hint = hint })
}

func locked(version string) func(*dep.Reference) {
	return func(r *dep.Reference) { r.Resolved = version }
}
func from(origin dep.Origin) func(*dep.Reference) {
	return func(r *dep.Reference) { r.Origin = origin }
}
func in(scope dep.Scope) func(*dep.Reference) { return func(r *dep.Reference) { r.Scope = scope } }

func inventory(refs ...dep.Reference) dep.Inventory {
	result := dep.Inventory{Repository: "acme/web"}
	for i, ref := range refs {
		ref.Span.Line = i + 1
		result.Pins = append(result.Pins, dep.Pin{Reference: ref, Users: []dep.Reference{ref}})
	}
	return result
}

func evaluator(artifact dep.Artifact, ownRegistry func(dep.Artifact) bool, records ...advisory.Advisory) *evaluate.Evaluator {
	for i := range records {
		records[i].Artifact = artifact.Canonical()
	}
	return evaluate.New(map[dep.Artifact][]advisory.Advisory{artifact.Canonical(): records}, ownRegistry)
}

func findings(ref dep.Reference, records ...advisory.Advisory) []report.Finding {
	return evaluator(ref.Artifact, nil, records...).Advisories(inventory(ref), evaluate.AllPaths)
}

func flawOf(finding report.Finding) report.Vulnerability {
	return finding.Detail.(report.Vulnerability)
}

func TestCertainty(t *testing.T) {
	for _, c := range []struct {
		ref            dep.Reference
		versions, want string
	}{
		{npm("4.17.21"), "0..4.17.21", ""},
		{npm("^4.17.21"), "0..4.17.21", ""},
		{npm("4.17.20"), "0..4.17.21", "affected 4.17.21"},
		{npm("^4.17.20"), "0..4.17.21", "affected 4.17.21"},
		{npm("^4.17.20", locked("4.17.21")), "0..4.17.21", ""},
		{npm("^4.17.21", locked("4.17.20")), "0..4.17.21", "affected 4.17.21"},
		{npm("4.17.21-rc.1"), "0..4.17.21", "affected 4.17.21"},
		{npm("^1 || ^2"), "1.0.0..1.5.0 2.0.0..2.3.0", "affected 2.3.0"},
		{npm("^4.4.0"), "4.4.2", "affected"},
		{npm("~4.3.0"), "4.4.2", ""},
		{npm("1.2.3"), "0..=1.2.3", "affected"},
		{npm("1.2.4"), "0..=1.2.3", ""},
		{npm("^1.0.0", in(dep.Peer)), "0..1.5.0", "possible 1.5.0"},
		{npm("^2.0.0", in(dep.Peer)), "0..1.5.0", ""},
		{npm("^1.0.0", in(dep.Peer), locked("1.0.0")), "0..1.5.0", "affected 1.5.0"},
		{npm("latest"), "0..1.5.0 2.0.0..2.1.0", "unknown 2.1.0"},
		{npm("*"), "0..1.5.0", "unknown 1.5.0"},
		{npm("latest"), "0..", "affected"},
		{npm("^^1"), "0..1.5.0", "unknown 1.5.0"},
		{npm("1.0.0"), "?", "unknown"},
		{npm("3.0.0"), "0..1.5.0 ?", "unknown"},
		{npm("", locked("nightly")), "0..1.5.0", "unknown 1.5.0"},
		{npm("", locked("nightly")), "nightly", "affected"},
		{npm("1.0.0", from(dep.PrivateRegistry)), "0..", "affected"},
		{npm("^1.0.0", from(dep.PrivateRegistry)), "0..1.5.0", "affected 1.5.0"},
		{npm("github:o/p#main", from(dep.Git)), "0..", "unknown"},
		{npm("github:o/p", from(dep.Git), locked("1.0.0")), "0..1.5.0", "unknown 1.5.0"},
		{npm("github:o/p", from(dep.Git), locked("1.5.0")), "0..1.5.0", ""},
		{action("v45", ""), "0..46.0.1", "affected 46.0.1"},
		{action("v46", ""), "0..46.0.1", "possible 46.0.1"},
		{action("v46", ""), "0..46.0.1 46.2.0..47.0.0", "affected 47.0.0"},
		{action("v47", ""), "0..46.0.1", ""},
		{action("v41", ""), "0..41", ""},
		{action("v46.0.0", ""), "0..46.0.1", "affected 46.0.1"},
		{action("v1.3.0", ""), "1", "affected"},
		{action("v2", ""), "1", ""},
		{action("main", ""), "0..46.0.1", "unknown 46.0.1"},
		{action("main", ""), "0..", "affected"},
		{action(commit, ""), "0..46.0.1", "unknown 46.0.1"},
		{action(commit, "v9.0.0"), "0..", "affected"},
		{action(commit, "v45.0.7"), "0..46.0.1", "affected 46.0.1"},
		{action(commit, "v45"), "0..46.0.1", "affected 46.0.1"},
		{action(commit, "v46"), "0..46.0.1", "unknown 46.0.1"},
		{action(commit, "v46.0.1"), "0..46.0.1", "unknown unlikely"},
		{action(commit, "v47.0.6"), "0..46.0.1", "unknown unlikely"},
		{spec(ecosystem.PythonPackage, "==2.0rc1"), "0..2.0", "affected 2.0"},
		{spec(ecosystem.PythonPackage, "==2.0.post1"), "0..2.0", ""},
		{spec(ecosystem.PythonPackage, "~=1.4"), "1.9..1.10", "affected 1.10"},
		{spec(ecosystem.PythonPackage, "~=1.4.0"), "1.9..1.10", ""},
		{spec(ecosystem.PythonPackage, ""), "0..2.0", "unknown 2.0"},
		{spec(ecosystem.GoModule, "v0.0.0-20190101000000-abcdef123456"), "0..0.0.0-20200101000000-123456abcdef", "affected 0.0.0-20200101000000-123456abcdef"},
		{spec(ecosystem.GoModule, "v20.10.1+incompatible"), "0..20.10.1", ""},
		{spec(ecosystem.CargoCrate, "0.7"), "0.0.0-0..0.8.0-0", "affected 0.8.0"},
		{spec(ecosystem.CargoCrate, "0.7"), "0.8.0..0.8.3", ""},
	} {
		got := ""
		if found := findings(c.ref, record("A", c.versions)); len(found) > 0 {
			finding := found[0]
			flaw := flawOf(finding)
			got = strings.TrimSpace(finding.Certainty.String()+" "+flaw.FixedIn) + map[bool]string{true: " unlikely"}[flaw.Unlikely]
			if finding.Certainty != report.Affected && flaw.Note == "" {
				t.Errorf("%+v: no note says why it is %s", c.ref, finding.Certainty)
			}
		}
		if got != c.want {
			t.Errorf("%+v against %s: got %q, want %q", c.ref, c.versions, got, c.want)
		}
	}
}

func TestOwnRegistryDemotesOnlyMalwareOfEveryVersion(t *testing.T) {
	for _, c := range []struct {
		versions string
		malware  bool
		want     report.Certainty
	}{
		{"0..", true, report.Unknown},
		{"1.0.0", true, report.Affected},
		{"0.5.0..", true, report.Affected},
		{"0..", false, report.Affected},
	} {
		flawed := record("A", c.versions)
		flawed.Malware = c.malware
		ref := npm("1.0.0")
		byUser := evaluator(ref.Artifact, func(dep.Artifact) bool { return true }, flawed).Advisories(inventory(ref), evaluate.AllPaths)
		byFolder := findings(npm("1.0.0", from(dep.PrivateRegistry)), flawed)
		if byUser[0].Certainty != c.want || byFolder[0].Certainty != c.want {
			t.Errorf("%+v: got %s and %s", c, byUser[0].Certainty, byFolder[0].Certainty)
		}
	}
}

func TestGoReleasesNarrowARangeWithoutEnd(t *testing.T) {
	for _, c := range []struct{ version, versions, releases, want string }{
		{"v0.0.5", "0..", "0..0.0.6", "affected 0.0.6"},
		{"v1.5.0", "0..", "0..0.0.6", "unknown "},
		{"v1.5.0", "0..2.0.0 3.0.0..", "3.0.0..3.1.0", "affected 2.0.0"},
		{"v0.0.0-20240101000000-abcdef123456", "0..", "11.1.0..11.1.1", "affected 11.1.1"},
		{"v1.5.0", "0..", "0..0.0.0-20240101000000-abcdef123456", "affected "},
	} {
		flawed := record("GO-1", c.versions)
		flawed.Entries[0].Releases = entry(c.releases).Ranges
		finding := findings(spec(ecosystem.GoModule, c.version), flawed)[0]
		if got := finding.Certainty.String() + " " + flawOf(finding).FixedIn; got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestAFixIsOnlyAMinimumForAPinOfUnknownVersion(t *testing.T) {
	for ref, want := range map[dep.Reference]bool{
		action(commit, ""): true, action("main", ""): true, action(commit, "v45.0.7"): false, action("v45", ""): false, action("v45.0.7", ""): false,
	} {
		if got := flawOf(findings(ref, record("A", "0..46.0.1"))[0]).AtLeast; got != want {
			t.Errorf("%+v: got %v", ref, got)
		}
	}
}

func TestSubpath(t *testing.T) {
	confined := record("A", "0..2")
	confined.Entries[0].Subpath = "init"
	for subpath, want := range map[string]int{"Init": 1, "init/inner": 1, "initial": 0, "": 0} {
		ref := action("v1", "")
		ref.Subpath = subpath
		if got := findings(ref, confined, record("WHOLE", "0..2")); len(got) != want+1 {
			t.Errorf("%q has %d findings, want %d", subpath, len(got), want+1)
		}
	}
}

func TestAliasesMergeAfterMatching(t *testing.T) {
	records := []advisory.Advisory{
		record("A-1", "0..1.1.0", "CVE-1"), record("B-1", "0..1.2.0"), record("GHSA-1", "0..1.3.0", "CVE-2"), record("Z-1", "5.0.0..5.1.0", "CVE-1", "CVE-2"),
	}
	for version, want := range map[string][]string{
		"1.0.0": {"GHSA-1 [A-1 GHSA-1] [CVE-1 CVE-2 Z-1] 1.3.0", "B-1 [B-1] [] 1.2.0"},
		"1.2.0": {"GHSA-1 [GHSA-1] [A-1 CVE-1 CVE-2 Z-1] 1.3.0"},
	} {
		var got []string
		for _, finding := range findings(npm(version), records...) {
			flaw := flawOf(finding)
			got = append(got, fmt.Sprint(flaw.ID, " ", flaw.Records, " ", flaw.Aliases, " ", flaw.FixedIn))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", version, got, want)
		}
	}
}

func TestUpgrade(t *testing.T) {
	for _, c := range []struct{ first, second, want string }{
		{"0..1.1.0", "0..1.1.0", "1.1.0 1.1.0 true"},
		{"0..1.1.0", "0..1.4.0", "1.1.0 1.4.0 true"},
		{"0..1.1.0", "1.1.0..1.2.0", "1.1.0 1.2.0 true"},
		{"0..1.1.0", "2.0.0..2.1.0", "1.1.0 1.1.0 true"},
		{"0..=1.1.0", "1.0.5..1.2.0", " 1.2.0 true"},
		{"0..", "1.0.5..1.2.0", "  false"},
	} {
		flaw := findings(npm("1.0.0"), record("A", c.first), record("B", c.second))[0].Vulnerability()
		if got := fmt.Sprint(flaw.FixedIn, " ", flaw.Upgrade, " ", flaw.ClearsAll); got != c.want {
			t.Errorf("%s and %s: %s", c.first, c.second, got)
		}
	}
	for _, left := range []string{"0..", "?"} {
		flaw := flawOf(findings(npm("1.0.0"), record("A", "0..1.1.0"), record("B", "0..1.2.0"), record("C", left))[0])
		if flaw.Upgrade != "1.2.0" || flaw.ClearsAll {
			t.Errorf("with %s left: upgrade to %q, clears all: %v", left, flaw.Upgrade, flaw.ClearsAll)
		}
	}
}

func TestSeverity(t *testing.T) {
	for _, c := range []struct {
		records []advisory.Advisory
		want    string
	}{
		{[]advisory.Advisory{{Vectors: []string{mediumVector, criticalVector}, Label: "LOW"}}, "medium 6.1"},
		{[]advisory.Advisory{{Vectors: []string{"CVSS:4.0/junk", criticalVector}}}, "critical 9.8"},
		{[]advisory.Advisory{{Vectors: []string{"junk"}, Label: "MODERATE"}}, "medium 0"},
		{[]advisory.Advisory{{Label: "dire"}}, "unscored 0"},
		{[]advisory.Advisory{{Malware: true, Vectors: []string{mediumVector}}}, "critical 6.1"},
		{[]advisory.Advisory{{}, {Vectors: []string{mediumVector}}, {Label: "LOW"}}, "medium 6.1"},
		{[]advisory.Advisory{{Informational: "unmaintained"}}, "unscored 0unmaintained"},
		{[]advisory.Advisory{{Informational: "unsound", Label: "HIGH"}, {Label: "LOW"}}, "high 0"},
	} {
		for i := range c.records {
			c.records[i].ID, c.records[i].Aliases, c.records[i].Entries = fmt.Sprint("R", i), []string{"CVE-1"}, []advisory.Entry{entry("0..")}
		}
		finding := findings(npm("1.0.0"), c.records...)[0]
		if got := fmt.Sprint(finding.Severity, " ", flawOf(finding).Score, flawOf(finding).Informational); got != c.want {
			t.Errorf("%+v: got %q, want %q", c.records, got, c.want)
		}
	}
}

func TestWholeFinding(t *testing.T) {
	pins := inventory(npm("^1.0.0", locked("1.0.0"), in(dep.Development)), npm("^2.0.0", locked("2.0.0")))
	paths := [][]string{{"a@1.0.0", "o/p@1.0.0"}}
	pins.Pins[0].Paths = func(bool) [][]string { return paths }
	pins.Pins[1].Paths = func(bool) [][]string { t.Error("paths were sought for a clear pin"); return nil }
	flawed := record("GHSA-1", "0..1.1.0", "CVE-1")
	flawed.Summary, flawed.Vectors = "Script injection", []string{mediumVector}
	at := report.Location{Repository: "acme/web", File: "manifest", Line: 1}
	want := []report.Finding{{
		Rule: report.RuleAdvisory, Subject: "npm_package:o/p@1.0.0", Severity: report.Medium, Certainty: report.Affected,
		At: at, Reach: []report.Impact{{At: at, Spec: "^1.0.0"}},
		Detail: report.Vulnerability{
			Exposure: &report.Exposure{Artifact: report.Artifact{Type: "npm_package", Name: "o/p", Spec: "^1.0.0", Version: "1.0.0"}, Paths: paths, Dev: true},
			Flaw: &report.Flaw{
				ID: "GHSA-1", Records: []string{"GHSA-1"}, Aliases: []string{"CVE-1"}, Summary: "Script injection", Score: 6.1, Vector: mediumVector,
				FixedIn: "1.1.0", Upgrade: "1.1.0", ClearsAll: true,
			},
		},
	}}
	if diff := cmp.Diff(want, evaluator(pins.Pins[0].Artifact, nil, flawed).Advisories(pins, evaluate.AllPaths)); diff != "" {
		t.Error(diff)
	}
}

func TestRepeatsShareTheSurestFinding(t *testing.T) {
	pins := inventory(npm("^1.0.0", in(dep.Peer)), npm("^1.0.0", in(dep.Development)), npm("^1.0.0"), npm("^1.0.0"))
	got := evaluator(pins.Pins[0].Artifact, nil, record("A", "0..1.1.0")).Advisories(pins, evaluate.AllPaths)
	if len(got) != 1 || got[0].Certainty != report.Affected || flawOf(got[0]).Dev || got[0].At.Line != 3 || len(got[0].Reach) != 4 {
		t.Errorf("got %+v", got)
	}
}

func TestUnpinned(t *testing.T) {
	pins := inventory(npm("latest"), npm("*", locked("1.0.0")), npm("^1"), action("main", ""), action("main", ""), action("v4", ""),
		spec(ecosystem.DockerImage, ""), spec(ecosystem.DockerImage, "", locked("1.2.3")), npm("github:o/p", from(dep.Git)))
	pins.Pins[8].Lockfile = "yarn.lock"
	var got []string
	for _, f := range evaluate.Unpinned(pins) {
		got = append(got, fmt.Sprintf("%s %s %d %s", f.Key(), f.Severity, len(f.Reach), f.Message))
	}
	want := []string{
		"acme/web:unpinned:npm_package:o/p@latest:manifest low 1 o/p follows latest, so it can change without a commit here. Pin it to a version.",
		"acme/web:unpinned:github_action:o/p@main:manifest low 2 o/p follows main, so it can change without a commit here. Pin it to a release tag or a commit.",
		"acme/web:unpinned:docker_image:o/p@:manifest low 1 o/p has no version, so it can change without a commit here. Pin it to a version tag or a digest.",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
