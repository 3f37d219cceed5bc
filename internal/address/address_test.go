package address

import (
	_ "crypto/sha256" // The oracle accepts only digests whose algorithm is linked.
	"strings"
	"testing"

	"github.com/distribution/reference"

	"github.com/blastradius/blastradius/internal/dep"
)

const digest = "@sha256:189f40034be7a199f1fa9891668ee3ab6049f82d38c68be70f596eab2e1857b7"

func FuzzImageAgreesWithDocker(f *testing.F) {
	for _, host := range []string{
		"", "docker.io/", "index.docker.io/", "ghcr.io/", "localhost/", "localhost:5000/", "a.test:x/", "Upper/",
		"[::1]:5000/", "-a.test/", "a_b.test/", "a..test/", "user:password@a.test/",
	} {
		for _, path := range []string{"node", "library/node", "library/a/b", "a/b-c--d__e.f", "a___b", "a_.b", "Node", "a//b", "a-", ""} {
			for _, spec := range []string{"", ":1.0_A-b", ":", ":.x", ":a:b", ":" + strings.Repeat("x", 129), digest, ":v1" + digest, "@"} {
				f.Add(host + path + spec)
			}
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		name, spec, ok := Image(text)
		named, err := reference.ParseNormalizedNamed(text)
		if _, sum, found := strings.Cut(text, "@"); err != nil && ok && found && "@"+sum != digest || len(text) > 240 || madeOf(text, digits+"abcdef") {
			// Digests of other lengths, the limit on a name and bare image ids are where we are knowingly looser.
			return
		}
		if ok != (err == nil) {
			t.Fatalf("%q: ok is %v, and Docker says %v", text, ok, err)
		}
		if !ok {
			return
		}
		wantName := reference.FamiliarName(named)
		wantSpec := strings.TrimPrefix(reference.FamiliarString(named)[len(wantName):], ":")
		if name != wantName || spec != wantSpec {
			t.Fatalf("%q: got %q %q, want %q %q", text, name, spec, wantName, wantSpec)
		}
	})
}

func TestModule(t *testing.T) {
	for text, want := range map[string]Source{
		"acme/vpc/aws": {"acme/vpc/aws", "", "", dep.Registry},
		"registry.terraform.io/acme/vpc/aws//modules/a":     {"acme/vpc/aws", "modules/a", "", dep.Registry},
		"App.Example.test/acme/vpc/aws":                     {"app.example.test/acme/vpc/aws", "", "", dep.PrivateRegistry},
		"tfr:///acme/vpc/aws?version=1.0.0":                 {"acme/vpc/aws", "", "1.0.0", dep.Registry},
		"github.com/acme/vpc/modules/a?ref=v1":              {"github.com/acme/vpc", "modules/a", "v1", dep.Git},
		"github.com/acme/vpc?ref=vpc@1.0+build":             {"github.com/acme/vpc", "", "vpc@1.0+build", dep.Git},
		"git@github.com:acme/vpc.git//a?ref=v1":             {"github.com/acme/vpc", "a", "v1", dep.Git},
		"git::ssh://git@a.test:2222/acme/vpc.git?sshkey=k":  {"a.test/acme/vpc", "", "", dep.Git},
		"git::https://a.test/g/sub/vpc.git?depth=1&ref=a/b": {"a.test/g/sub/vpc", "", "a/b", dep.Git},
		"oci://a.test/acme/vpc?tag=1.0":                     {"a.test/acme/vpc", "", "1.0", dep.PrivateRegistry},
		"s3::https://a.test/bucket/vpc.zip?key=k":           {"a.test/bucket/vpc.zip", "", "", dep.URL},
		"./vpc":             {},
		"git::../vpc":       {},
		"file:///srv/a.git": {},
		"modules/vpc":       {},
		"":                  {},
	} {
		if got, ok := Module(text); got != want || ok != (want != Source{}) {
			t.Errorf("%q: got %+v, %v; want %+v", text, got, ok, want)
		}
	}
}

func FuzzModuleDropsCredentials(f *testing.F) {
	for _, password := range []string{"", "p", "1234", "p@ss", "p/ss", "p?ss", "p/s?s", "p?s@s", "p:ss", "p#ss", "p//ss", "12/3?4"} {
		f.Add(password)
	}
	f.Fuzz(func(t *testing.T, password string) {
		got, ok := Module("git::https://user:" + password + "@a.test/acme/vpc.git?ref=v1")
		if want := (Source{"a.test/acme/vpc", "", "v1", dep.Git}); ok && got != want {
			t.Errorf("got %+v", got)
		}
	})
}
