package npmspec

import (
	"testing"

	"github.com/blastradius/blastradius/internal/dep"
)

func TestParse(t *testing.T) {
	for value, want := range map[string]Spec{
		"^1.0.0 || 2":                         {Name: "a", Range: "^1.0.0 || 2"},
		"npm:^1":                              {Name: "a", Range: "^1"},
		"npm:b":                               {Name: "b"},
		"npm:@s/b@~2":                         {Name: "@s/b", Range: "~2"},
		"npm:7zip@1":                          {Name: "7zip", Range: "1"},
		"patch:a@npm%3A^1#./fix.patch":        {Name: "a", Range: "^1"},
		"workspace:^":                         {Name: "a", Range: "workspace:^", Local: true},
		"../b":                                {Name: "a", Range: "../b", Local: true},
		"file:b.tgz":                          {Name: "a", Range: "file:b.tgz", Local: true, Origin: dep.URL},
		"acme/b#semver:^1":                    {Name: "a", Range: "acme/b#semver:^1", Origin: dep.Git},
		"git@x.example.test:acme/b.git":       {Name: "a", Range: "git@x.example.test:acme/b.git", Origin: dep.Git},
		"https://token@x.example.test/b.git":  {Name: "a", Range: "https://x.example.test/b.git", Origin: dep.Git},
		"https://x.example.test/b.tgz?key=no": {Name: "a", Range: "https://x.example.test/b.tgz", Origin: dep.URL},
	} {
		if got := Parse("a", value); got != want {
			t.Errorf("%s: got %+v, want %+v", value, got, want)
		}
	}
}

func TestSplit(t *testing.T) {
	for text, want := range map[string][2]string{
		"a@1": {"a", "1"}, "@s/a@npm:@s/b@1": {"@s/a", "npm:@s/b@1"}, "@s/a": {"@s/a", ""}, "@": {"@", ""}, "": {},
	} {
		if name, value := Split(text); [2]string{name, value} != want {
			t.Errorf("%q: got %q and %q", text, name, value)
		}
	}
}
