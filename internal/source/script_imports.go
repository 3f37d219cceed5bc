package source

// binding is a local name for a module, or for something in it.
type binding struct {
	// of is an index into the file's imports.
	of int
	// path is the imported name; empty for the whole module.
	path string
}

// script is one JavaScript or TypeScript file, and the imports found in it.
type script struct {
	tokens
	imports []Import
	// bindings is keyed by the index of the token that declares the local name.
	bindings map[int]binding
	// statements are the import statements and re-exports, in which no name is a use.
	statements []stretch
	// assigned holds what `name = require("x")` gives a variable that is declared elsewhere, by the index of the name.
	assigned map[int]binding
	// listed are the local names in `export { … }`.
	listed map[string]bool
	// probed are the members that the file tests for.
	probed map[binding]bool
}

func scriptImports(file, content string, withUses bool) ([]Import, error) {
	s, err := readScript(file, content)
	if err == nil && withUses {
		s.findUses()
		// A compiler rejects even the test for a member that is gone.
		if !IsTypeScript(file) {
			s.guardProbedUses()
		}
	}
	return s.imports, err
}

func readScript(file, content string) (*script, error) {
	all, err := lexScript(file, content)
	s := &script{tokens: all, bindings: map[int]binding{}, assigned: map[int]binding{}, listed: map[string]bool{}, probed: map[binding]bool{}}
	for i, token := range all {
		isKeyword := token.text == "import" || token.text == "require" || token.text == "export"
		switch {
		case !isKeyword || s.isAny(i-1, ".", "?."):
		case s.text(i+1) == "(":
			s.loadingCall(i)
		case token.text != "require":
			s.statement(i)
		}
	}
	for at, bound := range s.bindings {
		if s.listed[s.text(at)] {
			s.imports[bound.of].PassesOn = true
		}
	}
	return s, err
}

// addImport records the specifier at an index, and gives the new import's index.
func (s *script) addImport(at int) int {
	specifier, _ := s.literal(at)
	s.imports = append(s.imports, Import{Specifier: specifier, Line: s.line(at)})
	return len(s.imports) - 1
}

func (s *script) addUse(of int, use Use) { s.imports[of].Uses = append(s.imports[of].Uses, use) }

// clauseItem is one name of an import or export statement.
type clauseItem struct {
	// original is the name on the left of `as`; empty for "*".
	original string
	// at is the index of the item's first name, and local that of its last; -1 for a "*" without one.
	at, local int
	isType    bool
}

// clause reads the names that follow `import` or `export`, and gives the index after them.
func (t tokens) clause(i int) (items []clauseItem, end int) {
	isType := false
	if t.isAny(i, "type", "typeof", "defer") && !t.isAny(i+1, ",", "=") && t.at(i+2).kind != stringToken {
		isType = t.text(i) != "defer"
		i++
	}
	if t.isWord(i) && t.isAny(i+1, ",", "from") {
		items = append(items, clauseItem{"default", i, i, isType})
		i++
		if t.text(i) == "," {
			i++
		}
	}
	switch {
	case t.are(i, "*", "as"):
		return append(items, clauseItem{"", i, i + 2, isType}), i + 3
	case t.text(i) == "*":
		return append(items, clauseItem{"", i, -1, isType}), i + 1
	case t.text(i) != "{":
		return items, i
	}
	for _, part := range t.split(t.inside(i), t.next) {
		// `name` and `name as local` have an odd number of tokens, so one more is the word `type`.
		at := part.from + 1 - part.size()%2
		if name, ok := t.name(at); ok && name != "" {
			items = append(items, clauseItem{name, at, part.to - 1, isType || at > part.from})
		}
	}
	return items, t.next(i)
}

// statement reads an import statement or a re-export.
func (s *script) statement(keyword int) {
	isImport := s.text(keyword) == "import"
	if isImport && s.at(keyword+1).kind == stringToken {
		s.addImport(keyword + 1)
		return
	}
	items, end := s.clause(keyword + 1)
	if s.text(end) != "from" || s.at(end+1).kind != stringToken {
		for _, item := range items {
			s.listed[item.original] = true
		}
		return
	}
	of := s.addImport(end + 1)
	s.imports[of].PassesOn = !isImport
	s.statements = append(s.statements, stretch{keyword, end})
	for _, item := range items {
		if item.original != "" {
			s.addUse(of, Use{Path: item.original, Line: s.line(item.at), Imported: true})
		}
		if isImport && item.local >= 0 {
			s.bindings[item.local] = binding{of, item.original}
		}
	}
}

// bindPattern binds a name, or the keys of an object pattern, to a module or a part of one.
func (s *script) bindPattern(to binding, at int) {
	if s.isWord(at) {
		s.bindings[at] = to
	}
	if s.text(at) != "{" || pathLength(to.path) >= mostMembers {
		return
	}
	for _, part := range s.split(s.inside(at), s.next) {
		key, ok := s.name(part.from)
		hasDefault := s.find(part, "=") < part.to
		if !ok || hasDefault || key == "" {
			continue
		}
		member := binding{to.of, joinPath(to.path, key)}
		s.addUse(to.of, Use{Path: member.path, Line: s.line(part.from), Imported: true})
		if s.text(part.from+1) == ":" {
			s.bindPattern(member, part.from+2)
		} else {
			s.bindPattern(member, part.from)
		}
	}
}

// useValue records the members that are read from an expression which stands for a binding, and any call or destructuring of them.
// With declares, a variable that is set to it becomes a binding too.
func (s *script) useValue(of binding, value stretch, declares bool) {
	line := s.line(value.from)
	end, path := value.to, of.path
	for pathLength(path) < mostMembers {
		member, after := s.member(end)
		if member == "" || s.text(after) == "=" {
			break
		}
		if end == value.to {
			line = s.line(after - 1)
		}
		end, path = after, joinPath(path, member)
	}
	whole := stretch{value.from, end}
	target, isSet := s.setBy(whole)
	isDeclared := isSet && s.isAny(target-1, "const", "let", "var", "import", ",")
	if path != "" {
		s.addUse(of.of, Use{Path: path, Line: line, Call: s.callAt(end), Imported: isDeclared && declares, Guarded: s.sharesTry(of.of, value.from)})
	}
	if pathLength(path) == pathLength(of.path)+1 && s.isProbe(whole) {
		s.probed[binding{of.of, path}] = true
	}
	isAlias := path == of.path && s.text(target-1) == "const"
	switch {
	case isDeclared && (declares || isAlias || s.text(target) == "{"):
		s.bindPattern(binding{of.of, path}, target)
	case isSet && declares:
		s.assigned[target] = binding{of.of, path}
	}
}

// member reads `.name` or `["name"]`, and gives the index after it.
func (t tokens) member(i int) (name string, after int) {
	if t.isAny(i, ".", "?.") && t.isWord(i+1) {
		return t.text(i + 1), i + 2
	}
	if key, ok := t.literal(i + 1); ok && t.text(i) == "[" && t.text(i+2) == "]" {
		return key, i + 3
	}
	return "", i
}

// setBy finds the name or pattern that is set to exactly this expression.
func (t tokens) setBy(value stretch) (target int, ok bool) {
	isWhole := value.to >= len(t) || t.isAny(value.to, ";", ",", "}") || t.at(value.to).startsLine && t.isWord(value.to)
	target = value.from - 2
	if t.text(target) == "}" {
		target = t.partner(target)
	}
	return target, isWhole && t.text(value.from-1) == "="
}
