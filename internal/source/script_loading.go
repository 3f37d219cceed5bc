package source

// loadingCall reads require("x") or import("x"), and what is done with the result.
func (s *script) loadingCall(keyword int) {
	if s.at(keyword+2).kind != stringToken || !s.isAny(keyword+3, ")", ",") {
		return
	}
	of := s.addImport(keyword + 2)
	s.imports[of].Guarded = s.isInTry(keyword) && s.text(keyword) == "require"
	s.imports[of].PassesOn = s.are(keyword-2, "exports", "=")
	value := stretch{keyword, s.next(keyword + 1)}
	if s.text(keyword) == "import" {
		if pattern, ok := s.awaitedTogether(value); ok {
			s.bindPattern(binding{of: of}, pattern)
			return
		}
		switch {
		case s.are(value.to, ".", "then", "("):
			s.bindCallback(of, value.to+3)
			return
		case s.text(keyword-1) == "await" && s.text(value.to) != ".":
			value.from--
		case s.text(value.to) != "." || s.isAny(value.to+1, "catch", "finally"):
			return // The promise is kept, or this is the type of the whole module.
		}
	}
	value.to = s.endOfCast(value)
	if s.text(value.from-1) == "(" && s.text(value.to) == ")" && !s.isWord(value.from-2) || s.are(value.from-2, "return", "(") {
		value = stretch{value.from - 1, value.to + 1}
		value.to = s.endOfCast(value)
	}
	s.useValue(binding{of: of}, value, true)
}

// endOfCast is the index after `value as Type`, or after a value that has no cast.
func (t tokens) endOfCast(value stretch) int {
	if t.text(value.to) != "as" {
		return value.to
	}
	if t.text(value.from-1) == "(" {
		return t.partner(value.from - 1)
	}
	end := value.to + 1
	for end < len(t) && !t.isAny(end, ";", ",", "}") && (end == value.to+1 || !t.at(end).startsLine) {
		end = t.nextTyped(end)
	}
	return end
}

// awaitedTogether finds the part of the pattern that gets an element's result in `[a, b] = await Promise.all([x, y])`.
func (t tokens) awaitedTogether(element stretch) (pattern int, ok bool) {
	if !t.isAny(element.from-1, "[", ",") || !t.isAny(element.to, ",", "]") {
		return 0, false
	}
	opening := int(t.at(element.from).parent)
	closing := opening - 7
	if !t.are(closing, "]", "=", "await", "Promise", ".", "all", "(", "[") {
		return 0, false
	}
	// Each comma before the element skips one part of the pattern.
	pattern = t.partner(closing) + 1
	for i, steps := opening+1, 0; i < element.from; i, steps = t.next(i), steps+1 {
		if steps >= longestRun {
			return 0, false
		}
		if t.text(i) == "," {
			pattern = min(t.find(stretch{pattern, closing}, ",")+1, closing)
		}
	}
	return pattern, pattern < closing
}

// bindCallback binds the first parameter of the function that is given to `then`.
func (s *script) bindCallback(of, i int) {
	for s.isAny(i, "async", "function") {
		i++
	}
	if s.text(i) == "(" {
		s.bindPattern(binding{of: of}, i+1)
	} else if s.text(i+1) == "=>" {
		s.bindPattern(binding{of: of}, i)
	}
}
