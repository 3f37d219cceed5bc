package ecosystem

import "testing"

func TestPURLsSurviveARoundTrip(t *testing.T) {
	for _, c := range []struct {
		kind                Type
		name, version, purl string
	}{
		{NPMPackage, "@acme/ui", "1.0.0+build", "pkg:npm/%40acme/ui@1.0.0%2Bbuild"},
		{MavenPackage, "org.acme:core", "2.0", "pkg:maven/org.acme/core@2.0"},
		{GoModule, "example.test/Upper/v5", "v5.0.0", "pkg:golang/example.test/Upper/v5@v5.0.0"},
		{PythonPackage, "epoch", "1!2.0", "pkg:pypi/epoch@1%212.0"},
		{ComposerPackage, "acme/lib", "dev-feature/x", "pkg:composer/acme/lib@dev-feature%2Fx"},
		{DockerImage, "redis", "7@sha256:00", "pkg:docker/redis@7%40sha256:00"},
		{SwiftPackage, "git.example/acme/kit", "", "pkg:swift/git.example/acme/kit"},
	} {
		if got := c.kind.PURL(c.name, c.version); got != c.purl {
			t.Errorf("wrote %s, want %s", got, c.purl)
		}
		if got, ok := ParsePURL(c.purl + "?a=b"); !ok || got.Type != c.kind || got.Name != c.name || got.Version != c.version {
			t.Errorf("%s was read as %+v", c.purl, got)
		}
	}
}

func TestPURLsOfGoAsToolsWriteThem(t *testing.T) {
	for purl, want := range map[string][2]string{
		"pkg:golang/std@go1.21rc2":                {"stdlib", "1.21.0-rc.2"},
		"pkg:golang/stdlib@1.21.0-rc.2":           {"stdlib", "1.21.0-rc.2"},
		"pkg:golang/stdlib@v1.20":                 {"stdlib", "1.20.0"},
		"pkg:golang/example.test/a@v5.0.0#v5":     {"example.test/a/v5", "v5.0.0"},
		"pkg:golang/example.test/a@v1.0.0#v1/api": {"example.test/a", "v1.0.0"},
		"pkg:golang/example.test/a@v0.1.0#v2":     {"example.test/a", "v0.1.0"},
	} {
		if got, _ := ParsePURL(purl); [2]string{got.Name, got.Version} != want {
			t.Errorf("%s was read as %+v", purl, got)
		}
	}
}
