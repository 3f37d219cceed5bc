package address

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
)

// Source is where a module comes from. It holds no scheme, credentials or query.
type Source struct {
	Name, Subpath string
	// Ref is the version that the address itself names.
	Ref    string
	Origin dep.Origin
}

// IsLocal reports whether a source is a path on the same machine.
func IsLocal(source string) bool {
	source = strings.TrimPrefix(source, "git::")
	return strings.HasPrefix(source, ".") || strings.HasPrefix(source, "/") || strings.HasPrefix(source, "file:")
}

// Module reads a source as https://developer.hashicorp.com/terraform/language/modules/sources
// describes it, and Terragrunt's tfr://. It is not ok for a local path or any other text.
func Module(text string) (Source, bool) {
	getter, rest := cutLabel(text, "::")
	scheme, rest := cutLabel(rest, "://")
	rest, rawQuery, _ := strings.Cut(withoutPassword(rest), "?")
	query, _ := url.ParseQuery(strings.ReplaceAll(rawQuery, "+", "%2B"))
	rest, isSCP := withoutUser(rest, scheme != "")
	name, subpath, _ := strings.Cut(rest, "//")
	source := Source{Name: strings.Trim(name, "/"), Subpath: subpath, Ref: query.Get("ref"), Origin: dep.Git}

	switch registered, origin, isRegistered := Registered(source.Name, 3); {
	case scheme == "tfr" || isRegistered && getter+scheme+rawQuery == "" && !isSCP:
		source.Name, source.Ref, source.Origin = registered, query.Get("version"), origin
	case scheme == "oci":
		source.Ref, source.Origin = cmp.Or(query.Get("tag"), query.Get("digest")), dep.PrivateRegistry
	case getter == "git" || getter == "hg" || isSCP || scheme == "ssh" || scheme == "git" || strings.HasSuffix(source.Name, ".git"):
		source.Name = repositoryName(source.Name)
	case scheme == "" && isForge(source.Name):
		source.splitShorthand()
	case scheme != "" || strings.Contains(host(source.Name), "."):
		source.Name, source.Origin = dep.WithoutPathTokens(source.Name), dep.URL
	default:
		return Source{}, false
	}
	source.Subpath = Subpath(source.Subpath)
	machine, within, _ := strings.Cut(source.Name, "/")
	if IsLocal(text) || within == "" || !isHost(strings.ReplaceAll(machine, "_", "-")) {
		return Source{}, false
	}
	return source, true
}

// Registered reads a registry address of so many parts after an optional host. A public registry's host is dropped.
func Registered(text string, parts int) (name string, origin dep.Origin, ok bool) {
	words := strings.Split(text, "/")
	if len(words) == parts+1 && strings.Contains(words[0], ".") && isHost(words[0]) && !isGitOnly(words[0]) {
		if registry := strings.ToLower(words[0]); registry != "registry.terraform.io" && registry != "registry.opentofu.org" {
			name, origin = registry+"/", dep.PrivateRegistry
		}
		words = words[1:]
	}
	if len(words) != parts || slices.ContainsFunc(words, func(word string) bool { return !madeOf(word, alphanumeric+"-_") }) {
		return "", origin, false
	}
	return name + strings.Join(words, "/"), origin, true
}

func cutLabel(text, separator string) (label, rest string) {
	if label, rest, found := strings.Cut(text, separator); found && madeOf(label, alphanumeric) {
		return strings.ToLower(label), rest
	}
	return "", text
}

// withoutPassword drops a user and password before the query is looked for, since an unescaped password may hold a "?".
// An "@" in a real query, as in ref=vpc@1.0, has no host and path after it.
func withoutPassword(text string) string {
	address, query, _ := strings.Cut(text, "?")
	at := strings.LastIndexByte(query, '@')
	after, _, _ := strings.Cut(query[at+1:], "?")
	hasHost := strings.Contains(after, "/") && strings.Contains(host(after), ".")
	if at >= 0 && (hasHost || !strings.Contains(address, "/")) {
		return query[at:]
	}
	return text
}

// withoutUser drops all before the last "@", since an unescaped password may hold anything, and makes host:path a path.
func withoutUser(text string, hasScheme bool) (rest string, isSCP bool) {
	at := strings.LastIndexByte(text, '@')
	rest = text[at+1:]
	machine, after, found := strings.Cut(rest, ":")
	isPort := hasScheme && madeOf(host(after), digits)
	if found && !isPort && !strings.Contains(machine, "/") {
		return machine + "/" + strings.TrimPrefix(after, "/"), true
	}
	return rest, false
}

// repositoryName drops what differs between the ways to clone one repository.
func repositoryName(name string) string {
	machine, rest, _ := strings.Cut(name, "/")
	machine, _, _ = strings.Cut(machine, ":")
	return strings.ToLower(machine) + "/" + strings.TrimSuffix(rest, ".git")
}

// splitShorthand reads github.com/org/repo/folder, where no "//" need mark the folder.
func (s *Source) splitShorthand() {
	if words := strings.SplitN(s.Name, "/", 4); len(words) == 4 && isGitOnly(words[0]) {
		s.Name, s.Subpath = strings.Join(words[:3], "/"), path.Join(words[3], s.Subpath)
	}
	s.Name = repositoryName(s.Name)
}

func isForge(name string) bool { return isGitOnly(host(name)) || host(name) == "gitlab.com" }

// isGitOnly knows the hosts that Terraform never takes for a registry.
func isGitOnly(machine string) bool { return machine == "github.com" || machine == "bitbucket.org" }

func host(name string) string {
	machine, _, _ := strings.Cut(name, "/")
	return machine
}

// Subpath is the one spelling of a path within a repository: empty for the root, else with no "/" or "." around it.
func Subpath(text string) string { return path.Clean("/" + text)[1:] }
