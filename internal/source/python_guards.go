package source

import (
	"slices"
	"strings"
)

// hasFallback reports whether the handlers that follow a `try` are ready for a name that is gone. One that raises again is not.
// A handler of every exception is taken for ordinary error handling, unless the `try` imports something or calls nothing.
func (t tokens) hasFallback(try *statement, following []*statement) bool {
	imports := slices.ContainsFunc(try.body, func(s *statement) bool { return t.mentions(s.stretch, "import", "import_module", "__import__") })
	calls := slices.ContainsFunc(try.body, func(s *statement) bool { return len(s.body) > 0 || t.mentions(s.stretch, "(") })
	for _, handler := range following {
		if t.text(handler.from) != "except" {
			break
		}
		isBroad := handler.size() == 1 || t.mentions(handler.stretch, "Exception", "BaseException")
		isSpecific := t.mentions(handler.stretch, "AttributeError") || imports && t.mentions(handler.stretch, "ImportError", "ModuleNotFoundError")
		raises := slices.ContainsFunc(handler.body, func(s *statement) bool { return t.text(s.from) == "raise" })
		if !raises && (isSpecific || isBroad && (imports || !calls)) {
			return true
		}
	}
	return false
}

// testsPackage reports whether a statement may choose code by a package's version, or by what the package has.
func (t tokens) testsPackage(s stretch) bool {
	for i := s.from; i < s.to && t.isAny(s.from, "if", "elif"); i++ {
		if t.isWord(i) && strings.Contains(strings.ToLower(t.text(i)), "version") && t.text(i-2) != "sys" {
			return true
		}
	}
	return t.mentions(s, "hasattr") || t.mentions(s, "suppress") && t.mentions(s, "ImportError", "AttributeError")
}

// isTypeChecking knows the header of a block that never runs.
func (t tokens) isTypeChecking(header stretch) bool {
	isBare := header.size() == 2 || header.size() == 4 && t.text(header.from+2) == "."
	return isBare && t.text(header.from) == "if" && t.text(header.to-1) == "TYPE_CHECKING"
}
