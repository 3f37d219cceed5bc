package source

import "strings"

// isInTry reports whether a token lies directly in a try or catch block.
func (t tokens) isInTry(i int) bool {
	block := int(t.at(i).parent)
	if t.text(block-1) == ")" {
		return t.text(t.partner(block-1)-1) == "catch"
	}
	return t.isAny(block-1, "try", "catch")
}

// sharesTry reports whether a token lies in the `try` that loads a module, whose handler then covers it too.
func (s *script) sharesTry(of, i int) bool {
	if !s.imports[of].Guarded {
		return false
	}
	for ; i >= 0; i = int(s.at(i).parent) {
		if s.isInTry(i) {
			block, loaded := int(s.at(i).parent), s.imports[of].Line
			return s.line(block) <= loaded && loaded <= s.line(s.partner(block))
		}
	}
	return false
}

// isProbe reports whether an expression is only tested for being there, as in `typeof a.b`, `a.b ?? c` or `if (a.b)`.
func (t tokens) isProbe(value stretch) bool {
	if t.isAny(value.to, "||", "??", "&&", "?", "?.") {
		return !t.isAny(value.from-1, "==", "===", "!=", "!==", "instanceof", "<", ">", "<=", ">=", "+", "-", "*")
	}
	isWhole := !t.isAny(value.to, "(", "[")
	return isWhole && t.isAny(value.from-1, "typeof", "!") || t.are(value.from-2, "if", "(") && t.text(value.to) == ")"
}

// guardProbedUses marks every use of a member that the file tests for somewhere.
func (s *script) guardProbedUses() {
	for of, imported := range s.imports {
		for i, use := range imported.Uses {
			path := ""
			for name := range strings.SplitSeq(use.Path, ".") {
				path = joinPath(path, name)
				imported.Uses[i].Guarded = imported.Uses[i].Guarded || s.probed[binding{of, path}]
			}
		}
	}
}
