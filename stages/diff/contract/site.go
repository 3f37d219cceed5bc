package contract

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/version"
)

// Site is one reference, with all that it passes and reads.
type Site struct {
	dep.Use
	Call dep.Call
	// providers are the constraints of the Terraform module that makes the call.
	providers []dep.Reference
	Owners    []string
}

// Needs picks the files of a consumer that Sites looks at for a reference.
func Needs(ref dep.Reference, file string) bool {
	hasReaders := ref.Type == ecosystem.TerraformModule || ref.Type == ecosystem.HelmChart && dep.IsYAML(ref.File)
	return file == ref.File || path.Base(file) == "CODEOWNERS" || hasReaders && mayRead(file, ref.File)
}

// mayRead reports whether a file can read the outputs of a module that another calls:
// in Terraform one of the same folder, and in Terragrunt any unit. For a chart, it is one that can pass values.
func mayRead(file, caller string) bool {
	if dep.IsTerraform(caller) {
		return dep.IsTerraform(file) && path.Dir(file) == path.Dir(caller)
	}
	if dep.IsYAML(caller) {
		return dep.IsYAML(file) && path.Dir(file) == path.Dir(caller)
	}
	return path.Base(file) == "terragrunt.hcl"
}

// Sites gives one site for a use, or one for each file of a GitLab include that names several.
func Sites(use dep.Use, files []dep.File) []Site {
	site := Site{Use: use, Owners: ownersOf(use.File, files)}
	var sites []Site
	for _, file := range files {
		for _, call := range file.Calls {
			if file.Path == use.File && call.Line == use.Span.Line && call.Artifact == use.Artifact && (use.Subpath == call.Subpath || use.Type == ecosystem.GitLabInclude) {
				sites = append(sites, site.with(call, files))
			}
		}
	}
	if len(sites) == 0 {
		return []Site{site}
	}
	return sites
}

func (s Site) with(call dep.Call, files []dep.File) Site {
	s.Call, s.Subpath = call, call.Subpath
	s.Call.Names = slices.Clip(call.Names)
	kind := dep.Output
	if s.Type == ecosystem.HelmChart {
		kind = dep.Input
	}
	for _, file := range files {
		if call.Label == "" || !mayRead(file.Path, s.File) {
			continue
		}
		for _, read := range file.Reads {
			if name, ok := strings.CutPrefix(read.Name, call.Label+"."); ok {
				s.Call.Names = append(s.Call.Names, dep.Mention{Kind: kind, Name: name, File: file.Path, Line: read.Line})
			}
		}
		for _, ref := range file.References {
			if ref.Type == ecosystem.TerraformProvider && path.Dir(file.Path) == path.Dir(s.File) {
				s.providers = append(s.providers, ref)
			}
		}
	}
	return s
}

// ownersOf takes the last rule that fits the file or a folder above it, in the first CODEOWNERS file.
func ownersOf(name string, files []dep.File) []string {
	for _, file := range files {
		for _, rule := range slices.Backward(file.Owners) {
			matcher := git.Ignores{}.With("", rule.Pattern)
			for above := name; above != "." && (above == name || !strings.HasSuffix(rule.Pattern, "/*")); above = path.Dir(above) {
				if matcher.Match(above, above != name) {
					return rule.Owners
				}
			}
		}
		if len(file.Owners) > 0 {
			break
		}
	}
	return nil
}

// Breaks reports whether a change breaks the site, and gives the lines that use what changed.
// It is Unknown where the site may pass or read more than can be seen.
func (s Site) Breaks(change Change) (version.Answer, []dep.Mention) {
	if change.Kind == dep.Entry {
		return version.Yes, nil
	}
	if change.Effect == Constrained {
		return s.conflicts(change)
	}
	used := s.mentions(change.Member)
	switch isMet := len(used) > 0; {
	case isMet && change.Effect == Removed:
		return version.Yes, used
	case isMet || change.Kind == dep.Secret && s.Call.Inherits:
		return version.No, nil
	case change.Kind == dep.Input && s.Call.Hidden, change.Kind == dep.Output && len(s.mentions(dep.Member{Kind: dep.Output, Name: dep.AnyOutput})) > 0:
		return version.Unknown, nil
	case change.Effect == Required:
		return version.Yes, nil
	default:
		return version.No, nil
	}
}

func (s Site) mentions(member dep.Member) []dep.Mention {
	var used []dep.Mention
	for _, mention := range s.Call.Names {
		if keyOf(s.Type, mention.Kind, mention.Name) == keyOf(s.Type, member.Kind, member.Name) ||
			s.Type == ecosystem.HelmChart && isUnder(mention.Name, member.Name) {
			mention.File = cmp.Or(mention.File, s.File)
			used = append(used, mention)
		}
	}
	return used
}

func (s Site) conflicts(change Change) (version.Answer, []dep.Mention) {
	meets := func(ours, theirs string) bool {
		both := strings.Trim(ours+", "+theirs, ", ")
		_, answer := ecosystem.TerraformProvider.Versions().ParseSpec(both).Reaches(version.Interval{})
		return both == "" || answer != version.No
	}
	for _, ref := range s.providers {
		if ref.Canonical().Name == change.Name && !meets(ref.Spec, change.Spec) && meets(ref.Spec, change.Was) {
			return version.Yes, []dep.Mention{{Kind: dep.Provider, Name: ref.Name, File: ref.File, Line: ref.Span.Line}}
		}
	}
	return version.No, nil
}
