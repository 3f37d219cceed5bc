package source

import (
	"cmp"
	"slices"
)

// declaration is a local name, and the tokens for which it holds.
type declaration struct {
	at    int
	scope stretch
}

// findUses adds the later uses of each imported name.
func (s *script) findUses() {
	if len(s.bindings)+len(s.assigned) == 0 {
		return
	}
	declarations := s.declarations()
	isDeclaration := make([]bool, len(s.tokens))
	for _, declared := range declarations {
		isDeclaration[declared.at] = true
	}
	for _, statement := range s.statements {
		for i := statement.from; i < statement.to; i++ {
			isDeclaration[i] = true
		}
	}
	// visible has the declarations of each name whose scopes have started, innermost last.
	visible := map[string][]declaration{}
	for i, token := range s.tokens {
		for ; len(declarations) > 0 && declarations[0].scope.from <= i; declarations = declarations[1:] {
			name := s.text(declarations[0].at)
			visible[name] = append(visible[name], declarations[0])
		}
		if token.kind != wordToken || isDeclaration[i] || s.isAny(i-1, ".", "?.") {
			continue
		}
		stack := visible[token.text]
		for len(stack) > 0 && stack[len(stack)-1].scope.to <= i {
			stack = stack[:len(stack)-1]
			visible[token.text] = stack
		}
		if len(stack) == 0 {
			continue
		}
		declared := stack[len(stack)-1].at
		if s.text(i+1) == "=" {
			s.reassign(declared, i)
		}
		if bound, ok := s.bindings[declared]; ok && !s.isKey(i) {
			s.useValue(bound, stretch{i, i + 1}, false)
		}
	}
}

// reassign follows an assignment to a variable. One that is set to nothing keeps its module, as an optional one does in a `catch`.
func (s *script) reassign(declared, at int) {
	_, wasAssigned := s.assigned[declared]
	isVariable := wasAssigned || s.isAny(declared-1, "let", "var")
	if module, ok := s.assigned[at]; ok {
		s.bindings[declared], s.assigned[declared] = module, module
	} else if isVariable && !s.isAny(at+2, "null", "undefined", "false") {
		delete(s.bindings, declared)
	}
}

// isKey reports whether a word names a property or a method, and so refers to nothing.
func (t tokens) isKey(i int) bool {
	if t.text(int(t.at(i).parent)) != "{" || t.isAny(i-1, "?", "case", "=", "=>", ":", "return", "await", "extends", "new") {
		return t.text(i+1) == ":" && t.isAny(i-1, "(", ",")
	}
	if t.isAny(i+1, ":", "=") || t.are(i+1, "?", ":") {
		return true
	}
	parameters := t.afterTypeArguments(i + 1)
	return t.text(parameters) == "(" && t.isAny(t.next(parameters), "{", ":")
}

// declarations lists every local name in the order in which their scopes start, the wider first.
func (s *script) declarations() (all []declaration) {
	seen := map[int]bool{}
	declare := func(scope stretch, names ...int) {
		for _, at := range names {
			all = append(all, declaration{at, scope})
			seen[at] = true
		}
	}
	for i, token := range s.tokens {
		switch token.text {
		case "const", "let", "var":
			for _, declarator := range s.declarators(i) {
				declare(s.blockAround(i), s.patternNames(declarator.from)...)
			}
		case "function", "class", "enum":
			if s.isWord(i+1) && s.text(i-1) != "." {
				declare(s.blockAround(i), i+1)
			}
		case "=>":
			if s.isWord(i-1) && s.text(i-2) != ":" || s.isWord(i-1) && s.text(i-3) != ")" {
				declare(stretch{i - 1, s.endOfBody(i)}, i-1)
			}
		case "(":
			scope, names := s.parameters(i)
			declare(scope, names...)
		}
	}
	for at := range s.bindings {
		if !seen[at] {
			declare(stretch{0, len(s.tokens)}, at)
		}
	}
	slices.SortFunc(all, func(a, b declaration) int {
		return cmp.Or(a.scope.from-b.scope.from, b.scope.to-a.scope.to, a.at-b.at)
	})
	return all
}

// parameters gives the names between a pair of parentheses and their scope, if they are a function's or a catch block's.
func (t tokens) parameters(opening int) (scope stretch, names []int) {
	body := t.afterParameters(opening)
	if body < 0 || t.isAny(opening-1, "if", "while", "for", "switch", "with", "await") {
		return stretch{}, nil
	}
	// In `a ? f(b) : c => d` the parentheses are a call.
	if t.text(body) == "=>" && t.endsValue(opening-1) && t.text(opening-1) != "async" && !t.at(opening).startsLine {
		return stretch{}, nil
	}
	for _, parameter := range t.split(t.inside(opening), t.nextTyped) {
		names = append(names, t.patternNames(parameter.from)...)
	}
	return stretch{opening, t.endOfBody(body)}, names
}

// endOfBody takes the index of a function's "=>" or "{".
func (t tokens) endOfBody(i int) int {
	if t.text(i) == "=>" {
		i++
	}
	if t.text(i) == "{" {
		return t.next(i)
	}
	return t.endOfExpression(i)
}

// blockAround is the scope of a declaration: its block, or the loop in whose head it stands.
func (t tokens) blockAround(i int) stretch {
	opening := int(t.at(i).parent)
	switch {
	case opening < 0:
		return stretch{0, len(t)}
	case t.text(opening) == "(" && t.isAny(opening-1, "for", "await"):
		return stretch{opening, t.endOfBody(t.next(opening))}
	default:
		return stretch{opening, t.next(opening)}
	}
}
