package dep

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
)

// A file does not know which project it is in, so the name of a GitLab include may start with one of these.
const (
	OwnNamespace     = "$CI_PROJECT_NAMESPACE"
	OwnRootNamespace = "$CI_PROJECT_ROOT_NAMESPACE"
)

// IsRelative reports whether the name starts with the namespace of the repository that refers to it.
func (a Artifact) IsRelative() bool {
	return a.Type == ecosystem.GitLabInclude && strings.HasPrefix(a.Name, "$")
}

// WithNamespace gives the files with the repository's namespace filled into relative names.
// Those become gaps in a repository whose name has no namespace.
func (r Repository) WithNamespace() []File {
	isRelative := func(ref Reference) bool { return ref.IsRelative() }
	hasRelative := func(file File) bool { return slices.ContainsFunc(file.References, isRelative) }
	if !slices.ContainsFunc(r.Files, hasRelative) {
		return r.Files
	}
	root, _, hasNamespace := strings.Cut(r.Name, "/")
	own := strings.NewReplacer(OwnNamespace, path.Dir(r.Name), OwnRootNamespace, root)
	files := slices.Clone(r.Files)
	for i, file := range r.Files {
		if !hasRelative(file) {
			continue
		}
		files[i].References = nil
		for _, ref := range file.References {
			if isRelative(ref) && !hasNamespace {
				files[i].Gaps = append(slices.Clip(files[i].Gaps), Gap{
					Line: ref.Span.Line, Kind: report.GapUnresolved, Types: SetOf(ref.Type),
					Reason: "an include depends on the project's namespace, which is not known without a git remote",
				})
				continue
			}
			ref.Name = own.Replace(ref.Name)
			files[i].References = append(files[i].References, ref)
		}
	}
	return files
}
