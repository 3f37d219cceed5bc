package ecosystem

import (
	"cmp"
	goversion "go/version"
	"strings"
	"unicode"

	"github.com/blastradius/blastradius/internal/version"
)

// GoModule is a Go module.
const GoModule Type = "go_module"

// OSV's names for the parts of a Go release.
const (
	GoStdlib    = "stdlib"
	GoToolchain = "toolchain"
)

// IsGoRelease reports whether a module's name stands for a part of Go itself.
func IsGoRelease(name string) bool { return name == GoStdlib || name == GoToolchain }

// GoReleaseVersion spells a release of Go as OSV does: go1.21rc2 is 1.21.0-rc.2, and go1.20 is 1.20.0.
// It is empty for a text that names no release.
func GoReleaseVersion(text string) string {
	text = strings.NewReplacer(".0-rc.", "rc", ".0-beta.", "beta").Replace(strings.TrimPrefix(text, "go"))
	release, _, _ := strings.Cut(text, "-") // What follows names a custom build.
	if !goversion.IsValid("go"+release) || !strings.Contains(release, ".") {
		return ""
	}
	numbers, prerelease := release, ""
	if at := strings.IndexFunc(release, unicode.IsLetter); at >= 0 {
		kind := strings.TrimRight(release[at:], "0123456789")
		numbers, prerelease = release[:at], "-"+kind+"."+release[at+len(kind):]
	}
	if strings.Count(numbers, ".") == 1 {
		numbers += ".0"
	}
	return numbers + prerelease
}

func golang() *Ecosystem {
	return &Ecosystem{
		Type: GoModule, OSV: "Go", PURL: "golang", Versions: version.Go(),
		CanName:    func(name string) bool { return IsPathName(name) || IsGoRelease(name) },
		Installers: []string{"go mod download"},
		Link:       LinkRules{Manifests: []string{"go.mod"}},
	}
}

// goModuleOfPURL undoes what SBOM tools do to a module: some move its /v5 to the subpath, and they call the standard library by two names.
func goModuleOfPURL(name, version, subpath string) (string, string) {
	if name == "std" || name == GoStdlib {
		return GoStdlib, cmp.Or(GoReleaseVersion(strings.TrimPrefix(version, "v")), version)
	}
	if major, _, _ := strings.Cut(strings.TrimPrefix(subpath, "/"), "/"); major != "" && strings.HasPrefix(version, major+".") && major != "v0" && major != "v1" {
		name = strings.TrimSuffix(name, "/"+major) + "/" + major
	}
	return name, version
}
