package contract

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/owners"
	"github.com/blastradius/blastradius/internal/version"
)

// Site is one reference, with all that it passes and reads.
type Site struct {
	dep.Use
	Call dep.Call
	// neighbours are the references of the files in the call's folder that take part in it.
	neighbours []dep.Reference
	Owners     []string
	// IsUpgraded says that the call is meant for the new interface, and may have been edited to fit it.
	IsUpgraded bool
}

// Needs reports whether Sites has to see this file of a consumer to judge a reference.
func Needs(ref dep.Reference, file string) bool {
	if file == ref.File || path.Base(file) == "CODEOWNERS" {
		return true
	}
	mayRead := KindOf(ref.Type).mayRead
	return mayRead != nil && mayRead(file, ref.File)
}

// Sites gives one site for a use, or one for each file of a GitLab include that names several.
func Sites(use dep.Use, files []dep.File) []Site {
	site := Site{Use: use, Owners: owners.Of(files).File(use.File)}
	listsParts := KindOf(use.Type).listsParts
	var sites []Site
	for _, file := range files {
		for _, call := range file.Calls {
			isSameArtifact := call.Artifact == use.Artifact || call.IsRelative()
			if file.Path == use.File && call.Line == use.Span.Line && isSameArtifact && (use.Subpath == call.Subpath || listsParts) {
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
	kind := KindOf(s.Type)
	if call.Label == "" || kind.mayRead == nil {
		return s
	}
	for _, file := range files {
		if !kind.mayRead(file.Path, s.File) {
			continue
		}
		for _, read := range file.Reads {
			if name, ok := strings.CutPrefix(read.Name, call.Label+"."); ok {
				read.Kind, read.Name, read.File = kind.readsAre, name, file.Path
				s.Call.Names = append(s.Call.Names, read)
			}
		}
		if path.Dir(file.Path) == path.Dir(s.File) {
			s.neighbours = append(s.neighbours, file.References...)
		}
	}
	return s
}

// Breaks reports whether a change breaks the site, and gives the lines that use what changed.
// It is Unknown where the site may pass or read more than can be seen.
func (s Site) Breaks(change Change) (version.Answer, []dep.Mention) {
	if change.Kind == dep.Entry {
		return version.Yes, nil
	}
	if breaks := KindOf(s.Type).breaks; breaks != nil {
		return breaks(s, change)
	}
	return s.breaksByName(change)
}

// breaksByName judges a member that is removed or newly required by whether the site mentions it.
func (s Site) breaksByName(change Change) (version.Answer, []dep.Mention) {
	if change.Effect == Retyped {
		return s.breaksByType(change)
	}
	used := s.mentions(change.Member)
	switch isMet := len(used) > 0; {
	case isMet && change.Effect == Removed:
		return version.Yes, used
	case isMet:
		return version.No, nil
	case change.Kind == dep.Secret && s.Call.Inherits && change.Effect == Required:
		return version.Unknown, nil
	case change.Kind == dep.Input && s.Call.Hidden, change.Kind == dep.Output && len(s.mentions(dep.Member{Kind: dep.Output, Name: dep.AnyOutput})) > 0:
		return version.Unknown, nil
	case change.Effect == Required:
		return version.Yes, nil
	default:
		return version.No, nil
	}
}

func (s Site) mentions(member dep.Member) []dep.Mention {
	kind := KindOf(s.Type)
	var used []dep.Mention
	for _, mention := range s.Call.Names {
		if kind.keyOf(mention.Kind, mention.Name) == kind.keyOf(member.Kind, member.Name) ||
			kind.nested && isUnder(mention.Name, member.Name) {
			mention.File = cmp.Or(mention.File, s.File)
			used = append(used, mention)
		}
	}
	return used
}

// ignores reports whether a site that uses what changed still runs, with its input left unused.
// A rename is a break all the same: the producer still uses the value, and silently stops getting it.
func (s Site) ignores(change Change) bool {
	ignoresUnknown := KindOf(s.Type).ignoresUnknown
	isDropped := change.Effect == Removed && change.Kind == dep.Input && change.RenamedTo == ""
	return isDropped && ignoresUnknown != nil && ignoresUnknown(s)
}
