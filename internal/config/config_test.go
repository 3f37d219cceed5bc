package config

import (
	"os"
	"strings"
	"testing"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
)

func load(t *testing.T, content string) (User, error) {
	t.Helper()
	home := Home(t.TempDir())
	if err := os.WriteFile(home.Config(), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return home.Load(func(string) string { return "" })
}

func TestUserSettingsAsWindowsSavesThem(t *testing.T) {
	const clean = "{\r\n\"osv\": {\"offline\": true}}\r\n"
	utf16 := "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00"
	for _, content := range []string{clean, "\ufeff" + clean, utf16} {
		if user, err := load(t, content); err != nil || !user.OSV.Offline || user.OSV.MaxAgeMinutes != Defaults().OSV.MaxAgeMinutes {
			t.Errorf("%q: got %+v, %v", content, user.OSV, err)
		}
	}
}

func TestBadUserSettingsNameTheCause(t *testing.T) {
	for content, want := range map[string]string{
		"{\n\"osv\": {},\n}":                 "line 3",
		`{"exclude": {"artefacts": []}}`:     `"artefacts"`,
		`{"exclude": {"paths": ["[a"]}}`:     `"[a" is not a valid glob`,
		`{"exclude": {"paths": "examples"}}`: "exclude.paths",
		`{} {}`:                              "after top-level value",
	} {
		if _, err := load(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", content, err, want)
		}
	}
}

func TestExclusionsMatchEveryNameOfAThing(t *testing.T) {
	exclude := Exclusions{Repositories: []string{"acme/secret-*", "/srv/clients/*"}, Artifacts: []string{"@acme/*", "helm_chart:redis", "web*"}}
	for name, got := range map[string]bool{
		"a name in any case":     exclude.Repository("git.example/acme/secret-x", "Acme/Secret-X", "/a"),
		"a folder at any depth":  exclude.Repository("x", "x", "/srv/clients/one/two"),
		"not another repository": !exclude.Repository("git.example/acme/web", "acme/web", "/srv/web"),
		"a scope":                exclude.Artifact(dep.Artifact{Type: ecosystem.NPMPackage, Name: "@acme/ui"}),
		"a star for nothing":     exclude.Artifact(dep.Artifact{Type: ecosystem.NPMPackage, Name: "web"}),
		"one type":               exclude.Artifact(dep.Artifact{Type: ecosystem.HelmChart, Name: "redis"}),
		"not another type":       !exclude.Artifact(dep.Artifact{Type: ecosystem.DockerImage, Name: "redis"}),
	} {
		if !got {
			t.Error(name)
		}
	}
}

func TestBadIgnoresAreRefusedAndGoodOnesKept(t *testing.T) {
	for entry, want := range map[string]string{
		"{id: X}":                             "needs a reason",
		"{reason: all}":                       "needs an id",
		"{id: X, reason: r, expires: 1/2/30}": "not a date",
		"{id: X, reason: r, until: never}":    `unknown key "until"`,
		"GHSA-1":                              "expected a map",
	} {
		var facts dep.Facts
		err := parseRepository(dep.Source{Text: "ignore:\n- {id: GOOD, reason: r}\n- " + entry}, &facts)
		if err == nil || !strings.Contains(err.Error(), "line 3") || !strings.Contains(err.Error(), want) || len(facts.Settings.Ignores) != 1 {
			t.Errorf("%s: got %v and %+v", entry, err, facts.Settings)
		}
	}
}
