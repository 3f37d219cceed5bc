package advisory_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
)

const whole = `{
	"id": "X-1", "modified": "2025-01-02T03:04:05.5Z", "aliases": ["CVE-1", ""],
	"details": "### Impact\n\nA \u001b[31mbad\nthing. More.",
	"severity": [{"type": "CVSS_V3", "score": "CVSS:3.1/A"}, {"type": "Ubuntu", "score": "high"}],
	"database_specific": {"severity": "HIGH", "cwe_ids": ["CWE-506"]},
	"affected": [
		{"package": {"ecosystem": "GitHub Actions", "name": "Own/Repo/Sub"}, "versions": ["1"], "severity": [{"type": "CVSS_V4", "score": "CVSS:4.0/B"}]},
		{"package": {"ecosystem": "CRAN", "name": "other"}, "versions": ["1"]},
		{"package": {"ecosystem": "github actions", "name": " own/repo "}, "ranges": [{"type": "ECOSYSTEM", "events": [{"introduced": "2"}]}],
			"database_specific": {"last_known_affected_version_range": "< 3", "informational": null, "severity": {"odd": 1}}}
	]}`

func read(t *testing.T, text string) advisory.Record {
	t.Helper()
	record, err := advisory.Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return record
}

func TestWholeRecord(t *testing.T) {
	stamp := advisory.Stamp{ID: "X-1", Modified: time.Date(2025, 1, 2, 3, 4, 5, 5e8, time.UTC)}
	want := advisory.Record{Stamp: stamp, Aliases: []string{"CVE-1"}, Advisories: []advisory.Advisory{{
		Artifact: dep.Artifact{Type: ecosystem.GitHubAction, Name: "own/repo"}, ID: "X-1", Aliases: []string{"CVE-1"}, Summary: "A [31mbad thing",
		Vectors: []string{"CVSS:4.0/B", "CVSS:3.1/A"}, Label: "HIGH", Malware: true,
		Entries: []advisory.Entry{{Subpath: "sub", Versions: []string{"1"}}, {Ranges: []advisory.Range{{From: "2"}}, LastKnown: "< 3"}},
	}}}
	for name, text := range map[string]string{"plain": whole, "as Windows saves it": "\ufeff" + strings.ReplaceAll(whole, "\n", "\r\n")} {
		if diff := cmp.Diff(want, read(t, text), cmpopts.EquateComparable(advisory.Range{})); diff != "" {
			t.Error(name, diff)
		}
	}
	if got := read(t, `{"withdrawn": "2025-01-01T00:00:00Z",`+whole[1:]); !got.Withdrawn || len(got.Advisories) > 0 {
		t.Errorf("a withdrawn record gives %+v", got)
	}
}

// withEvents takes events such as "introduced:0 fixed:1.0.0".
func withEvents(kind, events, versions string) string {
	var list []string
	for event := range strings.FieldsSeq(events) {
		key, value, _ := strings.Cut(event, ":")
		list = append(list, fmt.Sprintf("{%q: %q}", key, value))
	}
	return fmt.Sprintf(`{"id": "X", "affected": [{"package": {"ecosystem": "npm", "name": "a"},
		"ranges": [{"type": %q, "events": [%s]}], "versions": [%s]}]}`, kind, strings.Join(list, ","), versions)
}

func TestEvents(t *testing.T) {
	for _, c := range []struct{ kind, events, versions, want string }{
		{"SEMVER", "fixed:2.1.0 introduced:2.0.0 fixed:1.10.0 introduced:0", "", "0 fixed 1.10.0, 2.0.0 fixed 2.1.0"},
		{"SEMVER", "introduced:1.90", "", "1.90 limit "},
		{"SEMVER", "introduced:1.0.0 last_affected:1.0.0", "", "1.0.0 last 1.0.0"},
		{"SEMVER", "introduced:0 fixed:1.0.0 introduced:1.0.0 fixed:2.0.0", "", "0 fixed 2.0.0"},
		{"SEMVER", "introduced:1.0.0 introduced:1.5.0 fixed:2.0.0 fixed:3.0.0", "", "1.0.0 fixed 2.0.0"},
		{"SEMVER", "introduced:0 limit:1.0.0 limit:2.0.0 fixed:3.0.0", "", "0 limit 2.0.0"},
		{"SEMVER", "introduced:0 limit:1.0.0 limit:* fixed:3.0.0", "", "0 fixed 3.0.0"},
		{"ECOSYSTEM", "introduced:0 fixed:1.0.0", `"0.5.0", "4.0.0", "odd"`, "0 fixed 1.0.0, 4.0.0, odd"},
		{"ECOSYSTEM", "introduced:0 fixed:soon", "", "vague"},
		{"ECOSYSTEM", "fixed:1.0.0", "", "vague"},
		{"GIT", "introduced:0 fixed:abcdef", "", "vague"},
		{"GIT", "introduced:0 fixed:abcdef", `"1.0.0"`, "1.0.0"},
	} {
		entry := read(t, withEvents(c.kind, c.events, c.versions)).Advisories[0].Entries[0]
		var got []string
		for _, r := range entry.Ranges {
			got = append(got, r.From+[]string{advisory.Limit: " limit ", advisory.Fixed: " fixed ", advisory.LastAffected: " last "}[r.End]+r.To)
		}
		if got = append(got, entry.Versions...); entry.Vague {
			got = append(got, "vague")
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]error{
		"": advisory.ErrMalformed, "{}": advisory.ErrMalformed, "[]": advisory.ErrMalformed, whole[:99]: advisory.ErrMalformed,
		`{"id": "a\nb"}`: advisory.ErrMalformed, strings.Repeat(" ", advisory.MaxRecordSize+1): advisory.ErrTooLarge,
	} {
		if _, err := advisory.Read(strings.NewReader(text)); !errors.Is(err, want) {
			t.Errorf("%.20q: got %v, want %v", text, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(whole)
	f.Add(withEvents("SEMVER", "introduced:0 limit:2.0.0 last_affected:1.0.0", `"1.0.0"`))
	f.Fuzz(func(t *testing.T, text string) {
		record, _ := advisory.Read(strings.NewReader(text))
		for _, a := range record.Advisories {
			for _, entry := range a.Entries {
				if len(entry.Ranges)+len(entry.Versions) == 0 && !entry.Vague {
					t.Errorf("an entry of %s can never match", a.Artifact)
				}
			}
			if strings.ContainsAny(a.ID+a.Summary+a.Label, "\x1b\n") {
				t.Errorf("%+v holds a control character", a)
			}
		}
	})
}

func TestGoCustomRangesAreReadBesideARangeWithoutEnd(t *testing.T) {
	const layout = `{"id": "GO-1", "affected": [{"package": {"ecosystem": "Go", "name": "m"},
		"ranges": [{"type": "SEMVER", "events": [{"introduced": "0"}]}], "ecosystem_specific": SPECIFIC}]}`
	for specific, want := range map[string]int{
		`{"custom_ranges": [{"type": "ECOSYSTEM", "events": [{"introduced": "0"}, {"fixed": "0.0.6"}]}]}`:   1,
		`{"custom_ranges": [{"type": "ECOSYSTEM", "events": [{"introduced": "0"}, {"fixed": "edge-24"}]}]}`: 0,
		`{"custom_ranges": "none"}`: 0,
		`[]`:                        0,
	} {
		record, err := advisory.Read(strings.NewReader(strings.Replace(layout, "SPECIFIC", specific, 1)))
		if err != nil || len(record.Advisories[0].Entries[0].Releases) != want {
			t.Errorf("%s: got %+v, %v", specific, record, err)
		}
	}
}
