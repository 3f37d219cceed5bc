package source

// pythonImport is one name that an import statement binds.
type pythonImport struct {
	// module is as written. Name is what `from` takes out of it, or "*"; empty for a plain import.
	module, name string
	// at is the index of the name or module, and local that of the name which is bound.
	at, local int
}

// importsIn reads an import statement, and gives nothing for any other.
func (t tokens) importsIn(s stretch) (imports []pythonImport) {
	if !t.isAny(s.from, "import", "from") {
		return nil
	}
	keyword := t.find(s, "import")
	names := stretch{keyword + 1, s.to}
	if t.text(names.from) == "(" {
		names = t.inside(names.from)
	}
	from := t.joined(stretch{s.from + 1, keyword})
	for _, part := range t.split(names, t.next) {
		as := t.find(part, "as")
		item := pythonImport{module: t.joined(stretch{part.from, as}), at: part.from, local: part.from}
		if as < part.to {
			item.local = part.to - 1
		}
		if keyword > s.from {
			item.module, item.name = from, item.module
		}
		imports = append(imports, item)
	}
	return imports
}

func (t tokens) joined(s stretch) string {
	var text []byte
	for i := s.from; i < s.to; i++ {
		text = append(text, t.text(i)...)
	}
	return string(text)
}

// definition gives the index of the word `def` or `class` that starts a statement.
func (t tokens) definition(s stretch) (keyword int, ok bool) {
	keyword = s.from
	if t.text(keyword) == "async" {
		keyword++
	}
	return keyword, t.isAny(keyword, "def", "class") && t.isWord(keyword+1)
}

// boundBy lists the indexes of the names that a statement binds in its own scope, other than by importing.
func (t tokens) boundBy(s stretch) (names []int) {
	if keyword, ok := t.definition(s); ok {
		return []int{keyword + 1}
	}
	switch {
	case t.text(s.from) == "type" && t.isWord(s.from+1):
		return []int{s.from + 1}
	case t.text(s.from) == "for" || t.are(s.from, "async", "for"):
		return t.targets(stretch{t.find(s, "for") + 1, t.find(s, "in")})
	case t.isWord(s.from) && t.text(s.from+1) == ":" && s.size() > 2:
		return []int{s.from}
	}
	from := s.from
	for i := s.from; i < s.to && t.text(i) != "lambda"; i = t.next(i) {
		if t.text(i) == "=" {
			names = append(names, t.targets(stretch{from, i})...)
			from = i + 1
		}
	}
	for i := s.from; i < s.to; i++ {
		if t.text(i) == "as" {
			names = append(names, t.targets(stretch{i + 1, t.next(i + 1)})...)
		} else if t.text(i) == ":=" {
			names = append(names, i-1)
		}
	}
	return names
}

// targets lists the plain names in the target of an assignment.
func (t tokens) targets(s stretch) (names []int) {
	for _, part := range t.split(s, t.next) {
		if t.text(part.from) == "*" {
			part.from++
		}
		switch {
		case t.next(part.from) != part.to:
		case t.isWord(part.from):
			names = append(names, part.from)
		case t.isOpening(part.from):
			names = append(names, t.targets(t.inside(part.from))...)
		}
	}
	return names
}

// nextPython is next, and also steps over the parameters of a lambda, whose commas separate no arguments.
func (t tokens) nextPython(i int) int {
	if t.text(i) == "lambda" {
		return t.find(stretch{i, min(i+longestRun, len(t))}, ":") + 1
	}
	return t.next(i)
}

// pythonParameters splits the parameters of the function whose `def` is at an index.
func (t tokens) pythonParameters(keyword int) []stretch {
	opening := keyword + 2
	if t.text(opening) == "[" {
		opening = t.next(opening)
	}
	return t.split(t.inside(opening), t.nextPython)
}

func (t tokens) pythonSignature(parameters []stretch) *Signature {
	signature := &Signature{}
	isKeywordOnly := false
	for _, parameter := range parameters {
		name, isRequired := t.text(parameter.from), t.find(parameter, "=") == parameter.to
		switch {
		case name == "/":
			clear(signature.Positional)
		case name == "**":
			signature.AnyKeyword = true
		case name == "*":
			isKeywordOnly = true
			if parameter.size() > 1 {
				signature.Most = Unlimited
			}
		case isKeywordOnly:
			signature.Keywords = append(signature.Keywords, name)
			if isRequired {
				signature.RequiredKeywords = append(signature.RequiredKeywords, name)
			}
		default:
			signature.Positional = append(signature.Positional, name)
			signature.Most++
			if isRequired {
				signature.Least = signature.Most
			}
		}
	}
	return signature
}

// pythonCall reads the arguments that start at an index. It is nil where there is no call, or one that unpacks a value.
func (t tokens) pythonCall(opening int) *Call {
	if t.text(opening) != "(" {
		return nil
	}
	if arguments := t.inside(opening); t.find(arguments, "for") < arguments.to {
		return &Call{Arguments: 1}
	}
	call := &Call{}
	for _, argument := range t.split(t.inside(opening), t.nextPython) {
		switch {
		case t.isAny(argument.from, "*", "**"):
			return nil
		case t.text(argument.from+1) == "=":
			call.Keywords = append(call.Keywords, t.text(argument.from))
		default:
			call.Arguments++
		}
	}
	return call
}
