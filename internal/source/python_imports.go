package source

import (
	"slices"
	"strings"
)

// pythonScope is the names of a module, class or function.
type pythonScope struct {
	outer   *pythonScope
	isClass bool
	// names has nil for a name that is bound by anything but imports, or in two ways.
	names map[string]*binding
}

func (s *pythonScope) bind(name string, to *binding) {
	if _, isBound := s.names[name]; isBound {
		to = nil
	}
	s.names[name] = to
}

// lookUp passes over the classes around a function, as Python does.
func (s *pythonScope) lookUp(name string) (bound *binding, isBound bool) {
	for scope := s; scope != nil; scope = scope.outer {
		if bound, ok := scope.names[name]; ok && (scope == s || !scope.isClass) {
			return bound, true
		}
	}
	return nil, false
}

// pythonFile is one file, and the imports found in it.
type pythonFile struct {
	tokens
	imports []Import
	// starred are the indexes of the imports that take every name.
	starred []int
	// code is the statements whose names are looked up once every scope is complete.
	code []scopedCode
}

type scopedCode struct {
	stretch
	scope *pythonScope
}

func pythonImports(content string, withUses bool) ([]Import, error) {
	all, err := lexPython(content)
	f := &pythonFile{tokens: all}
	f.readBlock(all.pythonStatements(), &pythonScope{names: map[string]*binding{}}, false)
	if withUses {
		for _, code := range f.code {
			f.findUses(code)
		}
	}
	slices.SortStableFunc(f.imports, func(a, b Import) int { return a.Line - b.Line })
	return f.imports, err
}

func (f *pythonFile) readBlock(block []*statement, scope *pythonScope, isGuarded bool) {
	// guardsBranch holds from an `if` or a `try` to its last branch.
	guardsBranch := false
	for i, s := range block {
		if imports := f.importsIn(s.stretch); len(imports) > 0 {
			f.addImports(s.from, imports, scope, isGuarded)
			continue
		}
		for _, at := range f.boundBy(s.stretch) {
			scope.bind(f.text(at), nil)
		}
		switch f.text(s.from) {
		case "try":
			guardsBranch = f.handlesMissingNames(block[i+1:])
		case "elif", "else", "except":
			guardsBranch = guardsBranch || f.testsVersion(s.stretch)
		default:
			guardsBranch = f.isAny(s.from, "if", "with") && f.testsVersion(s.stretch)
		}
		if !isGuarded && !guardsBranch {
			f.code = append(f.code, scopedCode{s.stretch, scope})
		}
		f.addDynamicImports(s.stretch, isGuarded)
		f.readBlock(s.body, f.scopeOfBody(s.stretch, scope), isGuarded || guardsBranch)
	}
}

func (f *pythonFile) scopeOfBody(header stretch, outer *pythonScope) *pythonScope {
	keyword, ok := f.definition(header)
	if !ok {
		return outer
	}
	scope := &pythonScope{outer: outer, isClass: f.text(keyword) == "class", names: map[string]*binding{}}
	if scope.isClass {
		return scope
	}
	for _, parameter := range f.pythonParameters(keyword) {
		if f.isAny(parameter.from, "*", "**") {
			parameter.from++
		}
		scope.names[f.text(parameter.from)] = nil
	}
	return scope
}

// handlesMissingNames reports whether the handlers that start a block have a fallback for a name that is gone.
// One that only raises again has none.
func (f *pythonFile) handlesMissingNames(block []*statement) bool {
	for _, handler := range block {
		if f.text(handler.from) != "except" {
			break
		}
		isBroad := handler.size() == 1 || f.mentions(handler.stretch, "Exception", "BaseException")
		raises := slices.ContainsFunc(handler.body, func(s *statement) bool { return f.text(s.from) == "raise" })
		if !raises && (isBroad || f.mentions(handler.stretch, "ImportError", "ModuleNotFoundError", "AttributeError")) {
			return true
		}
	}
	return false
}

// testsVersion reports whether a header chooses code by a package's version, or by what the package has.
func (f *pythonFile) testsVersion(header stretch) bool {
	for i := header.from; i < header.to; i++ {
		if f.isWord(i) && strings.Contains(strings.ToLower(f.text(i)), "version") && f.text(i-2) != "sys" {
			return true
		}
	}
	return f.mentions(header, "hasattr") || f.mentions(header, "suppress") && f.mentions(header, "ImportError", "AttributeError")
}

func (t tokens) mentions(s stretch, words ...string) bool {
	for i := s.from; i < s.to; i++ {
		if t.isAny(i, words...) {
			return true
		}
	}
	return false
}

func (f *pythonFile) addImports(keyword int, items []pythonImport, scope *pythonScope, isGuarded bool) {
	for i, item := range items {
		if item.name == "" || i == 0 {
			f.imports = append(f.imports, Import{Specifier: item.module, Line: f.line(keyword), Guarded: isGuarded})
		}
		of, local := len(f.imports)-1, f.text(item.local)
		if item.name == "*" {
			f.starred = append(f.starred, of)
		} else if item.name != "" {
			f.imports[of].Uses = append(f.imports[of].Uses, Use{Path: item.name, Line: f.line(item.at), Imported: true})
		}
		if item.name != "" || item.local != item.at {
			scope.bind(local, &binding{of, item.name})
			continue
		}
		// `import a.b` binds a, which several statements may do.
		if earlier := scope.names[local]; earlier != nil && earlier.path == "" && f.imports[earlier.of].Specifier == local {
			continue
		}
		if local != item.module {
			f.imports = append(f.imports, Import{Specifier: local, Line: f.line(keyword), Guarded: isGuarded})
		}
		scope.bind(local, &binding{of: len(f.imports) - 1})
	}
}

func (f *pythonFile) addDynamicImports(s stretch, isGuarded bool) {
	for i := s.from; i < s.to; i++ {
		if !f.isAny(i, "import_module", "__import__") || f.text(i+1) != "(" || !f.isAny(i+3, ")", ",") {
			continue
		}
		if module, ok := f.literal(i + 2); ok {
			f.imports = append(f.imports, Import{Specifier: module, Line: f.line(i), Guarded: isGuarded})
		}
	}
}

func (f *pythonFile) findUses(code scopedCode) {
	var hidden map[string]bool
	for i := code.from; i < code.to; i++ {
		if !f.isWord(i) || f.isAny(i-1, ".", "def", "class") || f.text(i+1) == "=" {
			continue
		}
		bound, isBound := code.scope.lookUp(f.text(i))
		mayBeStarred := !isBound && len(f.starred) > 0 && !isPythonKeyword(f.text(i))
		if bound == nil && !mayBeStarred || f.isParameter(code.stretch, i) {
			continue
		}
		if hidden == nil {
			hidden = f.inlineNames(code.stretch)
		}
		switch {
		case hidden[f.text(i)]:
		case bound != nil:
			f.addUse(*bound, "", i, code.to)
		default:
			// The file does not show which star has the name.
			for _, of := range f.starred[max(len(f.starred)-mostStars, 0):] {
				f.addUse(binding{of, f.text(i)}, DotImport, i, code.to)
			}
		}
	}
}

// mostStars bounds the imports to which one name is ascribed.
const mostStars = 16

func isPythonKeyword(word string) bool {
	const keywords = " and as assert async await break class continue def del elif else except False finally for from global if import in is " +
		"lambda None nonlocal not or pass raise return True try while with yield "
	return strings.Contains(keywords, " "+word+" ")
}

func (t tokens) isParameter(s stretch, i int) bool {
	keyword, ok := t.definition(s)
	return ok && t.text(keyword) == "def" && int(t.at(i).parent) == keyword+2 && t.isAny(i-1, "(", ",", "*", "**")
}

// inlineNames are those that the lambdas and comprehensions of a statement bind.
func (t tokens) inlineNames(s stretch) map[string]bool {
	names := map[string]bool{}
	for i := s.from + 1; i < s.to; i++ {
		if !t.isAny(i, "lambda", "for") {
			continue
		}
		for ; i < s.to && !t.isAny(i, ":", "in"); i++ {
			names[t.text(i)] = true
		}
	}
	return names
}

func (f *pythonFile) addUse(of binding, qualifier string, at, limit int) {
	end, path := at+1, of.path
	for pathLength(path) < mostMembers && f.text(end) == "." && f.isWord(end+1) {
		// Setting an attribute works whether or not it was there.
		if f.text(end+2) == "=" && f.at(at).parent < 0 && f.text(at-1) != ":" {
			break
		}
		end, path = end+2, joinPath(path, f.text(end+1))
	}
	use := Use{Path: path, Line: f.line(at), Qualifier: qualifier}
	if end < limit {
		use.Call = f.pythonCall(end)
	}
	if path != "" {
		f.imports[of.of].Uses = append(f.imports[of.of].Uses, use)
	}
}
