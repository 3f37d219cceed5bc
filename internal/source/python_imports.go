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

// surroundings is what the blocks around a statement mean for it.
type surroundings struct {
	scope *pythonScope
	// isGuarded says that it may have a fallback, and isForTypes that only a type checker runs it.
	isGuarded, isForTypes bool
}

type scopedCode struct {
	stretch
	surroundings
}

func pythonImports(content string, withUses bool) ([]Import, error) {
	all, err := lexPython(content)
	f := &pythonFile{tokens: all}
	f.readBlock(all.pythonStatements(), surroundings{scope: &pythonScope{names: map[string]*binding{}}})
	if withUses {
		for _, code := range f.code {
			f.findUses(code)
		}
	}
	slices.SortStableFunc(f.imports, func(a, b Import) int { return a.Line - b.Line })
	return f.imports, err
}

func (f *pythonFile) readBlock(block []*statement, around surroundings) {
	// guardsBranch holds from an `if` or a `try` to its last branch.
	guardsBranch := false
	for i, s := range block {
		if imports := f.importsIn(s.stretch); len(imports) > 0 {
			f.addImports(s.from, imports, around)
			continue
		}
		f.bindNames(s.stretch, around.scope)
		switch f.text(s.from) {
		case "try":
			guardsBranch = f.hasFallback(s, block[i+1:])
		case "elif", "else", "except":
			guardsBranch = guardsBranch || f.testsPackage(s.stretch)
		default:
			guardsBranch = f.testsPackage(s.stretch)
		}
		own := around
		own.isGuarded = around.isGuarded || guardsBranch
		f.code = append(f.code, scopedCode{s.stretch, own})
		f.addDynamicImports(s.stretch, own.isGuarded)
		own.scope = f.scopeOfBody(s.stretch, around.scope)
		own.isForTypes = around.isForTypes || f.isTypeChecking(s.stretch)
		f.readBlock(s.body, own)
	}
}

// bindNames keeps an import that is set to None, as one that is optional usually is.
func (f *pythonFile) bindNames(s stretch, scope *pythonScope) {
	for _, at := range f.boundBy(s) {
		if scope.names[f.text(at)] == nil || !f.are(s.to-2, "=", "None") {
			scope.bind(f.text(at), nil)
		}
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

func (t tokens) mentions(s stretch, words ...string) bool {
	for i := s.from; i < s.to; i++ {
		if t.isAny(i, words...) {
			return true
		}
	}
	return false
}

func (f *pythonFile) addImports(keyword int, items []pythonImport, around surroundings) {
	add := func(module string) {
		f.imports = append(f.imports, Import{Specifier: module, Line: f.line(keyword), Guarded: around.isGuarded, TypesOnly: around.isForTypes})
	}
	for i, item := range items {
		if item.name == "" || i == 0 {
			add(item.module)
		}
		of, local := len(f.imports)-1, f.text(item.local)
		if item.name == "*" {
			f.starred = append(f.starred, of)
		} else if item.name != "" {
			f.imports[of].Uses = append(f.imports[of].Uses, Use{Path: item.name, Line: f.line(item.at), Imported: true})
		}
		module := item.module
		if item.name == "" && item.local == item.at {
			module = local // `import a.b` binds a.
		}
		// Several statements may bind a name to the same thing.
		if earlier := around.scope.names[local]; earlier != nil && earlier.path == item.name && f.imports[earlier.of].Specifier == module {
			continue
		}
		if module != item.module {
			add(module)
		}
		around.scope.bind(local, &binding{len(f.imports) - 1, item.name})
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
			f.addUse(*bound, "", i, code)
		default:
			// The file does not show which star has the name.
			for _, of := range f.starred[max(len(f.starred)-mostStars, 0):] {
				f.addUse(binding{of, f.text(i)}, DotImport, i, code)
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

func (f *pythonFile) addUse(of binding, qualifier string, at int, code scopedCode) {
	end, path := at+1, of.path
	for pathLength(path) < mostMembers && f.text(end) == "." && f.isWord(end+1) {
		// Setting an attribute works whether or not it was there.
		if f.text(end+2) == "=" && f.at(at).parent < 0 && f.text(at-1) != ":" {
			break
		}
		end, path = end+2, joinPath(path, f.text(end+1))
	}
	use := Use{Path: path, Line: f.line(at), Qualifier: qualifier, Guarded: code.isGuarded}
	if end < code.to {
		use.Call = f.pythonCall(end)
	}
	if path != "" {
		f.imports[of.of].Uses = append(f.imports[of.of].Uses, use)
	}
}
