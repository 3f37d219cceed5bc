package sbom

import (
	"cmp"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/tree"
)

// component is what either format says of one package.
type component struct {
	purl, name  tree.Token
	id, version string
	// isPackage is false for a file, and for the document's own subject. Those need no package URL.
	isPackage, isDevelopment bool
}

// unmatched sums up the components that no advisory can be looked up for.
type unmatched struct {
	count, line int
	// hidden are those of their types that OSV has advisories for.
	hidden []string
}

func addComponents(facts *dep.Facts, components []component) {
	var left unmatched
	for _, c := range components {
		purl, _ := ecosystem.ParsePURL(c.purl.Text)
		ref, ok := c.reference(purl)
		switch {
		case ok:
			facts.Imply(c.purl, tree.Token{}, ref)
		case c.isPackage && !c.isOwnGoModule(purl):
			left.add(c, purl)
		}
	}
	if left.count > 0 {
		facts.Gaps = append(facts.Gaps, left.gap(len(facts.Implied)))
	}
}

// isOwnGoModule knows how Go's tools name the main module, and one that a folder replaces.
func (c component) isOwnGoModule(purl ecosystem.PURL) bool {
	return c.version == "(devel)" || purl.Type == ecosystem.GoModule && strings.HasPrefix(purl.Name, ".")
}

func (c component) reference(purl ecosystem.PURL) (dep.Reference, bool) {
	ref := dep.Reference{Artifact: dep.Artifact{Type: purl.Type, Name: purl.Name}}
	if strings.EqualFold(c.name.Text, ref.Name) {
		ref.Name = c.name.Text // A package URL may be in lower case where the name is not.
	}
	if c.isDevelopment {
		ref.Scope = dep.Development
	}
	version := cmp.Or(purl.Version, c.version)
	if ref.Type == ecosystem.RubyGem {
		version, _, _ = strings.Cut(version, "-") // What follows is the platform.
	}
	if _, isVersion := ref.Type.Versions().Parse(version); isVersion && ecosystem.Of(ref.Type).Link.Manifests != nil {
		ref.Resolved = version
	} else {
		ref.Spec = strings.ReplaceAll(version, ".*", "") // GitHub's SBOMs give the manifest's range, and 4.*.* for the tag v4.
	}
	isKnown := !slices.Contains([]string{"", "(devel)", "NOASSERTION", "UNKNOWN"}, version)
	return ref, isKnown && ref.Type != "" && !ref.Type.IsOfImages() && ecosystem.Of(ref.Type).CanName(ref.Name)
}

func (u *unmatched) add(c component, purl ecosystem.PURL) {
	u.count++
	u.line = cmp.Or(u.line, c.name.Line)
	kind := string(purl.Type)
	switch {
	case slices.Contains([]string{"deb", "apk", "rpm", "cran", "hackage", "bitnami", "julia", "opam"}, purl.Kind):
		kind = purl.Kind + "_package"
	case purl.Type.OSV() == "":
		return
	}
	if !slices.Contains(u.hidden, kind) {
		u.hidden = append(u.hidden, kind)
	}
}

// gap is decisive when OSV covers what was left out, or when that is most of the document.
func (u unmatched) gap(matched int) dep.Gap {
	return dep.Gap{
		Line: u.line, Kind: report.GapUnsupported, Types: report.Types(strings.Join(u.hidden, " ")),
		Decisive: len(u.hidden) > 0 || u.count > matched,
		Reason: report.Count(u.count, "component is", "components are") +
			" not examined, for lack of a version or of a package URL of an ecosystem that is read",
	}
}
