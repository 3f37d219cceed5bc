package contract

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/version"
)

// Part is a local module, workflow, included file or subchart that a unit calls.
type Part struct {
	Unit
	// Caller is the file that holds the call.
	Caller string
	Call   dep.Call
}

// PartsIn lists what one file of the unit calls in the same repository. A pattern is matched against the paths.
func (u Unit) PartsIn(file dep.File, paths []string) []Part {
	var parts []Part
	for _, call := range file.Locals {
		if call.Type != u.Type {
			continue
		}
		for _, target := range expandPattern(call.Subpath, paths) {
			part := Part{Unit: Unit{Publication: dep.Publication{Artifact: u.Artifact, Folder: target}}, Caller: file.Path, Call: call}
			if dep.IsYAML(target) {
				part.Folder, part.Subpath = ".", target
			}
			parts = append(parts, part)
		}
	}
	return parts
}

// expandPattern follows GitLab, where ** stands for any text, folders included.
func expandPattern(pattern string, paths []string) []string {
	if !strings.Contains(pattern, "*") {
		return []string{pattern}
	}
	pattern = strings.ReplaceAll(pattern, "**", "{*,*/**/*}")
	return slices.DeleteFunc(slices.Clone(paths), func(file string) bool {
		return !dep.IsYAML(file) || !doublestar.MatchUnvalidated(pattern, file)
	})
}

// WithParts gives the unit and all the local parts that it calls, at any depth.
func (u Unit) WithParts(files []dep.File) []Unit {
	units := []Unit{u}
	var callers []dep.File
	for i := range files {
		if len(files[i].Locals) > 0 && files[i].Locals[0].Type == u.Type {
			callers = append(callers, files[i])
		}
	}
	if len(callers) == 0 {
		return units
	}
	paths := lists.Map(files, func(file dep.File) string { return file.Path })
	kind := KindOf(u.Type)
	seen := map[string]bool{u.Root(): true}
	for i := 0; i < len(units); i++ {
		for _, file := range callers {
			if !kind.defines(units[i], file.Path) {
				continue
			}
			for _, part := range u.PartsIn(file, paths) {
				if !seen[part.Root()] {
					seen[part.Root()] = true
					units = append(units, part.Unit)
				}
			}
		}
	}
	return units
}

// Inherited gives those members of a part's interface that belong to its caller's interface too.
func (p Part) Inherited(own Interface) []dep.Member {
	if own.kind.inherits == nil {
		return nil
	}
	var inherited []dep.Member
	for _, member := range own.members {
		if member, ok := own.kind.inherits(member, p.Call); ok {
			inherited = append(inherited, member)
		}
	}
	slices.SortFunc(inherited, byPlace)
	return inherited
}

// Broken lists the changes of a part that break the unit's own call of it, and so every caller of the unit.
// Files are those of the unit.
func (p Part) Broken(changes []Change, files []dep.File) []Change {
	use := dep.Use{Reference: dep.Reference{Artifact: p.Artifact, File: p.Caller, Subpath: p.Call.Subpath, Span: dep.Span{Line: p.Call.Line}}}
	site := Site{Use: use, IsUpgraded: true}.with(p.Call, files)
	var broken []Change
	for _, change := range changes {
		if answer, _ := site.Breaks(change); answer == version.Yes && !site.ignores(change) {
			cause := change
			member := dep.Member{Kind: dep.Entry, Name: path.Join(p.Root(), change.Name), File: p.Caller, Line: p.Call.Line}
			broken = append(broken, Change{Member: member, Effect: BrokenInside, part: p.Root(), cause: &cause})
		}
	}
	return broken
}
