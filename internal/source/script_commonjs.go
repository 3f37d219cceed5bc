package source

const computedExports = "computes its exports when it runs"

// commonJS reads what a file assigns to `exports` and `module.exports`, at any depth.
func (b *moduleBody) commonJS() Exports {
	isModule := false
	b.exported = map[string]bool{}
	for i, token := range b.tokens {
		switch {
		case token.text != "exports":
			continue
		case b.are(i-2, "module", "."):
			b.useOfExports(stretch{i - 2, i + 1})
		case b.text(i-1) != "." && b.text(i+1) != ":":
			b.useOfExports(stretch{i, i + 1})
		default:
			continue
		}
		isModule = true
	}
	if !isModule && !b.isTyped && len(b.statements) == 0 {
		b.exports.Open = "has no export that can be read"
	}
	_, isCompiled := b.exports.Names["__esModule"]
	delete(b.exports.Names, "__esModule")
	b.exports.IsDefault = isModule && !isCompiled
	return b.exports
}

// useOfExports reads one mention of the exports object.
func (b *moduleBody) useOfExports(object stretch) {
	call := int(b.at(object.from).parent)
	name, after := b.member(object.to)
	switch {
	case name != "":
		if b.text(after) == "=" {
			b.exportValue(name, after+1)
		}
	case b.text(object.to) == "=":
		b.assignExports(object.to + 1)
	case b.text(object.from-1) == "=" && b.text(object.from-2) == "exports", b.text(object.from-1) == "typeof":
	case b.are(call-1, "defineProperty", "(") && b.at(object.to+1).kind == stringToken:
		name, _ = b.literal(object.to + 1)
		b.exports.Names[name] = Export{Line: b.line(object.to)}
	case b.are(call-1, "__exportStar", "(", "require", "("):
		b.exportAll(call + 1)
	case b.are(call-1, "assign", "(") && object.from == call+1:
		for _, argument := range b.split(b.inside(call), b.next)[1:] {
			b.assignExports(argument.from)
		}
	default:
		b.exports.Open = computedExports
	}
}

func (b *moduleBody) exportValue(name string, value int) {
	export := Export{Line: b.line(value - 1)}
	end := b.endOfExpression(value)
	if specifier, ok := b.required(value); ok && end == value+4 {
		export.From = specifier
	} else if declared := b.locals[b.text(value)]; declared != nil && end == value+1 {
		export.From, export.Original = declared.From, declared.Original
	}
	b.exports.Names[name] = export
}

// required gives the specifier of a require("x") at an index.
func (t tokens) required(i int) (string, bool) {
	specifier, ok := t.literal(i + 2)
	return specifier, ok && t.are(i, "require", "(") && t.text(i+3) == ")"
}

// exportAll passes on every name of the module that an expression stands for.
func (b *moduleBody) exportAll(value int) {
	end := b.endOfExpression(value)
	declared := b.locals[b.text(value)]
	if specifier, ok := b.required(value); ok && end == value+4 {
		b.exports.Stars = append(b.exports.Stars, specifier)
	} else if declared != nil && end == value+1 && declared.From != "" && declared.Original == "" {
		b.exports.Stars = append(b.exports.Stars, declared.From)
	} else {
		b.exports.Open = computedExports
	}
}

// assignExports reads the value that becomes the exports object.
func (b *moduleBody) assignExports(value int) {
	switch {
	case b.are(value, "exports", "="), b.are(value, "module", ".", "exports"):
	case b.text(value) == "{" && b.endOfExpression(value) == b.next(value):
		b.exportKeys(value)
	case b.endOfExpression(value) == value+1 && b.exportLocal(b.text(value)):
	default:
		b.exportAll(value)
	}
}

// exportLocal makes a function or an object literal of the file the exports object, with the properties that are set on it.
// It reports whether the name is one of those.
func (b *moduleBody) exportLocal(name string) (isKnown bool) {
	declared := b.locals[name]
	if declared == nil || declared.From != "" || b.exported[name] {
		return false
	}
	b.exported[name] = true
	for i, token := range b.tokens {
		if token.text != name || b.text(i-1) == "." {
			continue
		}
		property, after := b.member(i + 1)
		switch {
		case b.text(i-1) == "function" && token.parent < 0:
			isKnown = true
		case b.text(i-1) == "const" && token.parent < 0 && b.are(i+1, "=", "{") && b.endOfExpression(i+2) == b.next(i+2):
			isKnown = true
			b.exportKeys(i + 2)
		case property != "" && b.text(after) == "=":
			b.exportValue(property, after+1)
		case property == "" && (b.text(i+1) == "[" || b.text(i-1) == "(" && b.isAny(i+1, ",", ")")):
			b.exports.Open = computedExports // It is handed to code that may add to it.
		}
	}
	return isKnown
}

func (b *moduleBody) exportKeys(opening int) {
	for _, part := range b.split(b.inside(opening), b.next) {
		key := part.from
		for b.isAny(key, "async", "get", "set", "*") && key+1 < part.to && !b.isAny(key+1, ":", "(") {
			key++
		}
		name, ok := b.name(key)
		switch {
		case b.text(key) == "...":
			b.exportAll(key + 1)
		case !ok:
			b.exports.Open = computedExports
		case b.text(key+1) == ":":
			b.exportValue(name, key+2)
		default:
			b.exportValue(name, key)
			export := b.exports.Names[name]
			export.Line = b.line(key)
			b.exports.Names[name] = export
		}
	}
}
