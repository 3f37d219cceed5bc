package impact

import (
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/deps/formats"
	"github.com/blastradius/blastradius/stages/deps/load"
	"github.com/blastradius/blastradius/stages/diff/contract"
)

func interfaceLoader(t ecosystem.Type) load.Loader {
	return load.Loader{Formats: []dep.Format{formats.Interface(t)}}
}

// interfaceReader reads units of one type at one revision, each once.
type interfaceReader struct {
	revision
	repository string
	// units are by their root.
	units map[string]*readUnit
	// gaps has a decisive one for each file that cannot be read, whose members would otherwise look removed.
	gaps []report.Gap
}

// readUnit is a unit's interface, the files that define it, and the local parts that those call.
type readUnit struct {
	contract.Interface
	files []dep.File
	parts []contract.Part
}

func (r revision) interfaces(repository string) *interfaceReader {
	return &interfaceReader{revision: r, repository: repository, units: map[string]*readUnit{}}
}

func (r *interfaceReader) read(unit contract.Unit) *readUnit {
	if known := r.units[unit.Root()]; known != nil {
		return known
	}
	// It is stored while still empty, which ends a cycle of parts.
	read := &readUnit{}
	r.units[unit.Root()] = read
	var members []dep.Member
	for _, path := range unit.DefiningFiles(r.Paths) {
		file := r.file(unit.Type, path)
		members = append(members, file.Members...)
		read.files = append(read.files, file)
		read.parts = append(read.parts, unit.PartsIn(file, r.Paths)...)
	}
	for _, part := range read.parts {
		members = append(members, part.Inherited(r.read(part.Unit).Interface)...)
	}
	read.Interface = contract.NewInterface(unit.Type, members)
	return read
}

func (r *interfaceReader) file(t ecosystem.Type, path string) dep.File {
	file := dep.File{Path: path, Facts: r.replaced.Interfaces[t]}
	if path != r.replaced.Path {
		file = interfaceLoader(t).File(r.FS, path)
	}
	for _, gap := range file.Gaps {
		at := report.Location{Repository: r.repository, File: path, Line: gap.Line}
		r.gaps = append(r.gaps, report.Gap{At: at, Reason: gap.Reason, Decisive: gap.Kind != report.GapUnresolved})
	}
	return file
}

// changesBetween compares a unit at two revisions. It adds the changes of local parts that break the unit's own calls of them.
func changesBetween(before, after *interfaceReader, was, now contract.Unit) []contract.Change {
	changes := contract.Compare(before.read(was).Interface, after.read(now).Interface)
	queue := []contract.Unit{now}
	seen := map[string]bool{now.Root(): true}
	for i := 0; i < len(queue); i++ {
		caller := after.read(queue[i])
		for _, part := range caller.parts {
			inner := contract.Compare(before.read(part.Unit).Interface, after.read(part.Unit).Interface)
			changes = append(changes, part.Broken(inner, caller.files)...)
			if !seen[part.Root()] {
				seen[part.Root()] = true
				queue = append(queue, part.Unit)
			}
		}
	}
	return changes
}
