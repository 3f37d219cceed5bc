package ecosystem

import (
	"cmp"
	"net/url"
	"path"
	"strings"
)

// PURL is a package URL: https://github.com/package-url/purl-spec.
// The specification's Go library is not used, since it puts Go's module paths in lower case, which OSV does not.
type PURL struct {
	// Kind is the type as the URL has it. Type is empty when that is no ecosystem of ours.
	Kind string
	Type Type
	// Name is spelt as OSV spells it.
	Name, Version string
	Qualifiers    url.Values
}

// ParsePURL reports false for a text that is no package URL.
func ParsePURL(text string) (PURL, bool) {
	scheme, rest, _ := strings.Cut(strings.TrimSpace(text), ":")
	rest, subpath, _ := strings.Cut(rest, "#")
	rest, query, _ := strings.Cut(rest, "?")
	kind, rest, hasName := strings.Cut(strings.TrimLeft(rest, "/"), "/")
	if !strings.EqualFold(scheme, "pkg") || !hasName {
		return PURL{}, false
	}
	p := PURL{Kind: strings.ToLower(kind)}
	p.Qualifiers, _ = url.ParseQuery(query) // The qualifiers that can be read are kept.
	// Some tools escape the "@" before the version too.
	if at := strings.LastIndex(rest, "%40"); at > 0 && !strings.ContainsAny(rest[at:], "@/") && !strings.Contains(rest[1:], "@") {
		rest = rest[:at] + "@" + rest[at+len("%40"):]
	}
	// An "@" at the start is an npm scope that was not escaped.
	if at := strings.LastIndexByte(rest, '@'); at > 0 {
		rest, p.Version = rest[:at], unescape(rest[at+1:])
	}
	p.Name = unescape(strings.Trim(rest, "/"))
	p.Type = ofPURL(p.Kind)
	if p.Type.IsOfImages() {
		// Ubuntu's and Wolfi's packages have the same kinds, and other advisories.
		name, isOurs := strings.CutPrefix(p.Name, Of(p.Type).Distribution+"/")
		p.Name = name
		if !isOurs {
			p.Type = ""
		}
	}
	if at := strings.LastIndexByte(p.Name, '/'); at >= 0 {
		p.Name = p.Name[:at] + cmp.Or(Of(p.Type).Separator, "/") + p.Name[at+1:]
	}
	if p.Type == GoModule {
		p.Name, p.Version = goModuleOfPURL(p.Name, p.Version, subpath)
	}
	return p, p.Name != ""
}

func ofPURL(kind string) Type {
	if kind == "githubactions" { // GitHub's own SBOMs say so.
		return GitHubAction
	}
	for _, e := range All() {
		if e.PURL != "" && e.PURL == kind {
			return e.Type
		}
	}
	return ""
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// PURL gives the package URL of a name, with the version unless that is empty. It is empty for a type that has none.
func (t Type) PURL(name, version string) string {
	e := Of(t)
	if e.PURL == "" {
		return ""
	}
	parts := strings.Split(strings.Replace(name, cmp.Or(e.Separator, "/"), "/", 1), "/")
	for i, part := range parts {
		parts[i] = escape(part)
	}
	text := "pkg:" + path.Join(e.PURL, e.Distribution) + "/" + strings.Join(parts, "/")
	if version != "" {
		text += "@" + escape(version)
	}
	return text
}

// escape leaves the colon, as the specification asks.
func escape(part string) string {
	return strings.NewReplacer("+", "%20", "%3A", ":").Replace(url.QueryEscape(part))
}
