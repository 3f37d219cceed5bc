// Package npmspec says what a dependency's value means to npm, pnpm, Yarn and Bun.
package npmspec

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
)

// Spec is what a dependency asks for.
type Spec struct {
	// Name is the package's own name, which an alias hides.
	Name string
	// Range is the range, tag or address as written, less any alias, patch and credentials.
	Range  string
	Origin dep.Origin
	// Local marks a workspace, folder or file on this disk. An archive there has the origin URL.
	Local bool
}

// Parse reads the dependency "name": "value".
func Parse(name, value string) Spec {
	if !strings.ContainsAny(value, ":/") && !isArchive(value) && value != "." && value != ".." {
		return Spec{Name: name, Range: value}
	}
	protocol, rest, _ := strings.Cut(value, ":")
	switch {
	case protocol == "npm":
		return parseAlias(name, rest)
	case protocol == "patch":
		return parsePatch(name, rest)
	case isLocal(protocol, value):
		spec := Spec{Name: name, Range: value, Local: true}
		if file, _, _ := strings.Cut(value, "#"); isArchive(file) {
			spec.Origin = dep.URL
		}
		return spec
	case isGit(protocol, value):
		return Spec{Name: name, Range: dep.WithoutCredentials(value), Origin: dep.Git}
	default:
		return Spec{Name: name, Range: dep.WithoutCredentials(value), Origin: dep.URL}
	}
}

// Split cuts "name@value" at the "@" that does not start a scope.
func Split(descriptor string) (name, value string) {
	name, value, _ = strings.Cut(strings.TrimPrefix(descriptor, "@"), "@")
	if strings.HasPrefix(descriptor, "@") {
		name = descriptor[:len(name)+1]
	}
	return name, value
}

// Catalog names the catalog that a value takes its range from.
func Catalog(value string) (name string, ok bool) {
	name, ok = strings.CutPrefix(value, "catalog:")
	return cmp.Or(strings.TrimSpace(name), "default"), ok
}

// parseAlias reads what follows "npm:", which for Yarn may be a range alone.
func parseAlias(name, rest string) Spec {
	if rest == "" || rest == "latest" || strings.ContainsAny(rest[:1], "^~<>=*0123456789") && !strings.Contains(rest, "@") {
		return Spec{Name: name, Range: rest}
	}
	name, rest = Split(rest)
	return Spec{Name: name, Range: dep.WithoutCredentials(strings.TrimPrefix(rest, "npm:"))}
}

// parsePatch reads Yarn's "patch:DESCRIPTOR#FILE" as the package that is patched.
func parsePatch(name, rest string) Spec {
	descriptor, _, _ := strings.Cut(rest, "#")
	if decoded, err := url.PathUnescape(descriptor); err == nil {
		descriptor = decoded
	}
	patched, value := Split(descriptor)
	return Parse(cmp.Or(patched, name), value)
}

func isArchive(value string) bool {
	return strings.HasSuffix(value, ".tgz") || strings.HasSuffix(value, ".tar.gz") || strings.HasSuffix(value, ".tar")
}

func isLocal(protocol, value string) bool {
	switch protocol {
	case "workspace", "file", "link", "portal", "exec", "root", "git+file":
		return true
	case value:
		return value[0] == '.' || value[0] == '/' || strings.HasPrefix(value, "~/") || isArchive(value)
	}
	return false
}

func isGit(protocol, value string) bool {
	switch protocol {
	case "bitbucket", "gist", "ssh", value: // Without a protocol it is GitHub's owner/name.
		return true
	case "http", "https":
		address, fragment, _ := strings.Cut(value, "#")
		return strings.HasSuffix(address, ".git") || strings.HasPrefix(fragment, "commit=") ||
			strings.Contains(address, "://codeload.github.com/") ||
			strings.Contains(address, "://github.com/") && strings.Count(address, "/") == 4
	}
	return strings.HasPrefix(protocol, "git") || strings.HasSuffix(protocol, "#semver")
}
