package exports

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/source"
)

// Break is a line of a consumer that a change breaks.
type Break struct {
	Change
	At int
	// Later are the lines that go on to use what an import at that line binds.
	Later []int
}

// Doubt is a use that syntax cannot judge.
type Doubt struct {
	At   int
	Name string
	// Reason names the producer's file that stands in the way.
	Reason string
}

// Verdict is what a comparison means for one file of a consumer.
type Verdict struct {
	Breaks []Break
	// Guarded are the lines that would break, but that may have a fallback.
	Guarded []Break
	Doubts  []Doubt
	// Imports says that the file imports the package at all.
	Imports bool
}

// Judge looks at the imports of one file. Without the earlier version, the caller leaves out those of other Go modules under this one's path.
func (c *Comparison) Judge(file string, imports []source.Import) Verdict {
	j := judge{Comparison: c, typed: !slices.Contains([]string{".js", ".jsx", ".mjs", ".cjs"}, path.Ext(file))}
	j.ignoresExtraArguments = c.After.Type == ecosystem.NPMPackage && !source.IsTypeScript(file)
	if IsTypesOnly(c.After.Artifact) && !j.typed {
		return Verdict{}
	}
	for _, imported := range imports {
		if c.owns(imported.Specifier) {
			j.judgeImport(imported)
		}
	}
	return Verdict{Breaks: j.breaks(), Guarded: j.guarded, Doubts: j.doubts, Imports: j.imports}
}

func (c *Comparison) owns(specifier string) bool {
	return slices.ContainsFunc(c.Prefixes(), func(prefix string) bool {
		_, ok := cutSpecifier(specifier, prefix, c.After.separator())
		return ok
	})
}

// judge gathers the verdict on one file.
type judge struct {
	*Comparison
	typed, ignoresExtraArguments bool

	imports bool
	// bound are the broken lines that import a name, and used all other broken lines.
	bound, used []Break
	guarded     []Break
	doubts      []Doubt
}

func (j *judge) judgeImport(imported source.Import) {
	specifier, _, _ := strings.Cut(imported.Specifier, "?")
	var before *module
	if j.Before != nil {
		before = j.Before.module(specifier, j.typed)
	}
	after := j.After.module(specifier, j.typed)
	j.imports = j.imports || before != nil || after != nil
	if after == nil {
		j.judgeMissingModule(specifier, before, imported)
		return
	}
	if before == nil && j.Before != nil {
		return // It does not work with the earlier version either.
	}
	if change, ok := packageRenamed(specifier, before, after); ok && !imported.Aliased {
		j.bound = append(j.bound, Break{Change: change, At: imported.Line})
	}
	// excused are the changes for which the import has a fallback. That covers the later uses of their names.
	excused := map[Key]bool{}
	for _, use := range imported.Uses {
		if !isOfPackage(use, before, after) {
			continue
		}
		change, isBroken := j.judgeUse(specifier, before, after, use, imported.TypesOnly)
		broken := Break{Change: change, At: use.Line}
		switch {
		case !isBroken:
			j.doubtVariants(specifier, use)
		case excused[change.Key]:
		case use.Guarded, use.Imported && imported.Guarded:
			excused[change.Key] = use.Imported
			j.guarded = append(j.guarded, broken)
		case use.Imported:
			j.bound = append(j.bound, broken)
		default:
			j.used = append(j.used, broken)
		}
	}
}

// doubtVariants notes a name that one file of an npm entry point has lost while another keeps it, as declarations that lag behind do.
// Syntax does not show which of them a consumer meets. Built files are left alone, since they are large and come from one source.
func (j *judge) doubtVariants(specifier string, use source.Use) {
	if j.Before == nil || j.After.Type != ecosystem.NPMPackage || j.After.Files.IsPublished {
		return
	}
	name, _, _ := strings.Cut(use.Path, ".")
	before, after, whole := j.Before.module(specifier, false), j.After.module(specifier, false), j.After.module(specifier, j.typed)
	if before == nil || after == nil || whole.find(name).presence != present {
		return
	}
	for _, now := range after.parts {
		had := slices.ContainsFunc(before.parts, func(was *module) bool { return was.file == now.file && was.find(name).presence == present })
		if had && now.find(name).presence == absent {
			j.doubts = append(j.doubts, Doubt{At: use.Line, Name: name, Reason: now.file + " has lost it, though another file of that entry point has not"})
		}
	}
}

// isOfPackage settles the uses whose import the file did not show.
func isOfPackage(use source.Use, before, after *module) bool {
	name, _, _ := strings.Cut(use.Path, ".")
	switch use.Qualifier {
	case source.DotImport:
		return before != nil && before.find(name).presence == present && !before.isUnlisted(name)
	case source.Reexport:
		return after != nil && (name == "default" || after.find(name).presence == present)
	default:
		return use.Qualifier == "" || use.Qualifier == cmp.Or(before, after).Package
	}
}

func (j *judge) judgeMissingModule(specifier string, before *module, imported source.Import) {
	doubt := Doubt{At: imported.Line, Name: specifier}
	parent := j.pythonParent(specifier)
	switch isPython := j.After.Type == ecosystem.PythonPackage; {
	case imported.Indirect, before != nil && (before.isShared || before.Package == "" && j.After.Type == ecosystem.GoModule):
		return
	case isPython && before == nil && (j.Before != nil || parent == nil || parent.isShared):
		return // It is another distribution's part of a namespace, or was gone already.
	case parent != nil && parent.Open != "" && parent.Open != source.ModuleGetattr:
		doubt.Reason = parent.file + " " + parent.Open
	case before == nil && j.After.Type == ecosystem.GoModule && j.Before != nil:
		return // It is in another module whose path starts with this one's, or was gone already.
	case before == nil && j.Before != nil:
		doubt.Reason = "no source was found for that import"
	case imported.Guarded:
		j.guarded = append(j.guarded, Break{Change: moduleRemoved(specifier, before), At: imported.Line})
		return
	default:
		broken := Break{Change: moduleRemoved(specifier, before), At: imported.Line}
		for _, use := range imported.Uses {
			if before == nil || isOfPackage(use, before, nil) {
				broken.Later = append(broken.Later, use.Line)
			}
		}
		j.imports, j.bound = true, append(j.bound, broken)
		return
	}
	if !imported.Guarded {
		j.doubts = append(j.doubts, doubt)
	}
}

// pythonParent gives the nearest module above a missing one in the new version; nil for none, and in other languages.
func (j *judge) pythonParent(dotted string) *module {
	for j.After.Type == ecosystem.PythonPackage && strings.Contains(dotted, ".") {
		dotted = dotted[:strings.LastIndexByte(dotted, '.')]
		if parent := j.After.module(dotted, false); parent != nil {
			return parent
		}
	}
	return nil
}

// judgeUse follows a dotted path through both versions, as far as they show members, and gives the change that breaks it.
func (j *judge) judgeUse(specifier string, before, after *module, use source.Use, typesOnly bool) (change Change, isBroken bool) {
	names := strings.Split(use.Path, ".")
	in := Key{Module: specifier}
	for i, name := range names {
		change, found, isChanged := compareName(in, before, after, name)
		was, now := found.was, found.now
		if doubt := j.doubtOfAbsence(specifier, after); now.presence == absent && was.presence != present && doubt != "" {
			now = symbol{doubt: doubt}
		}
		switch {
		case name == "default" && i == 0 && was.presence != present && now.presence != present:
			continue // Compilers and bundlers give the module itself for a default export that it lacks.
		case was.presence == absent, was.presence != present && isImplicit(after, name), now.presence == absent && before == nil && after.isShared:
			return change, false
		case now.presence == unknown:
			if i == 0 || was.presence == present || after.dotted != "" {
				j.doubts = append(j.doubts, Doubt{At: use.Line, Name: in.Name + name, Reason: now.doubt})
			}
			return change, false
		case now.presence == absent && isChanged:
			return change, true
		case change.Effect == ValueRemoved:
			return change, !typesOnly && j.needsValue(use, i == len(names)-1, found)
		case i == len(names)-1 && j.stopsFitting(use.Call, was, now):
			return change, true
		}
		// An object that was opaque may have had any member, and so may an enum that is only known in its new form.
		if now.members == nil || was.members == nil && (j.Before != nil || now.members.dotted == "" && now.members != after) {
			return change, false
		}
		if now.members != after {
			in.Name += name + "."
		}
		before, after = was.members, now.members
	}
	return change, false
}

// needsValue reports whether a use of what is now only a type cannot be a use as a type. IsLast says that no member is read of it.
func (j *judge) needsValue(use source.Use, isLast bool, found step) bool {
	losesMembers := !isLast && found.was.members != nil && found.now.members == nil
	isRun := !j.typed || j.After.Type == ecosystem.PythonPackage && use.Imported
	return isRun || use.Call != nil || losesMembers
}

// doubtOfAbsence says why a name that an npm package does not show may be there all the same; empty if it cannot be.
func (j *judge) doubtOfAbsence(specifier string, m *module) string {
	switch {
	case j.After.Type != ecosystem.NPMPackage:
		return ""
	case j.typed && !m.isTyped:
		return m.file + " leads to no type declarations"
	case slices.Contains([]string{"assert", "buffer", "events", "path", "process", "punycode", "querystring", "stream", "string_decoder", "url", "util"}, specifier):
		return "Node.js has a module of that name too"
	default:
		return m.table().doubt // Declarations have answered for what runs, and may leave some of it out.
	}
}

// isImplicit knows the attributes that Python gives every module, and JavaScript every function or object.
func isImplicit(m *module, name string) bool {
	if m.dotted != "" {
		return slices.Contains([]string{"__name__", "__file__", "__path__", "__doc__", "__dict__", "__spec__", "__package__", "__loader__", "__class__", "__all__"}, name)
	}
	isOfFunction := m.isDefault() && slices.Contains([]string{"call", "apply", "bind", "name", "length", "prototype"}, name)
	return isOfFunction || slices.Contains([]string{"hasOwnProperty", "toString", "__proto__", "__esModule"}, name)
}

func (j *judge) stopsFitting(call *source.Call, was, now symbol) bool {
	if call == nil || now.signature == nil || !now.signature.StopsFitting(*call, was.signature) {
		return false
	}
	return !j.ignoresExtraArguments || call.Arguments < now.signature.Least
}

// breaks lists each broken line once, and puts the uses of a broken import under that import.
func (j *judge) breaks() (all []Break) {
	// importOf is the index of the first import that each change breaks.
	importOf, seen := map[Key]int{}, map[string]bool{}
	for i, broken := range slices.Concat(j.bound, j.used) {
		first, isBound := importOf[broken.Key]
		place := fmt.Sprint(broken.Key, broken.At)
		switch {
		case seen[place]:
		case i >= len(j.bound) && isBound:
			all[first].Later = append(all[first].Later, broken.At)
		default:
			if i < len(j.bound) && !isBound {
				importOf[broken.Key] = len(all)
			}
			all = append(all, broken)
		}
		seen[place] = true
	}
	for i, broken := range all {
		slices.Sort(broken.Later)
		all[i].Later = slices.DeleteFunc(slices.Compact(broken.Later), func(line int) bool { return line == broken.At })
	}
	slices.SortStableFunc(all, func(a, b Break) int { return a.At - b.At })
	return all
}
