package source

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// moduleBody collects the declarations of a file or of a TypeScript namespace.
type moduleBody struct {
	*script
	exports Exports
	locals  map[string]*local
	// listed maps an exported name to the local one, which may be declared further down.
	listed map[string]listedName
	// isTyped says that parameters are binding. In JavaScript any of them may be left out.
	isTyped bool
	// isAmbient says that a declaration is exported without the keyword, unless the body has a list of exports.
	isAmbient, hasList, hasKeyword bool
	// assigned is the name in `export = name`.
	assigned string
	// exported holds the local names that were assigned to `module.exports`.
	exported map[string]bool
	// declared holds the bodies of `declare module "name"`.
	declared map[string]Exports
}

type listedName struct {
	local string
	line  int
	// isType marks `export type { name }`.
	isType bool
}

// local is all the declarations of one name, which TypeScript merges.
type local struct {
	Export
	isValue, isImported bool
	// hasProperties marks a class or a variable, which has members beside those of a namespace of its name.
	hasProperties bool
}

// IsTypeScript reports whether a compiler checks a file's imports and calls.
func IsTypeScript(file string) bool {
	return slices.Contains([]string{".ts", ".tsx", ".mts", ".cts"}, path.Ext(file))
}

// IsDeclaration reports whether a file is a TypeScript declaration file, such as index.d.ts.
func IsDeclaration(file string) bool {
	return IsTypeScript(file) && strings.HasSuffix(Stem(file), ".d")
}

func scriptExports(file, content string) (Exports, error) {
	s, err := readScript(file, content)
	if err != nil {
		return Exports{}, err
	}
	body := s.readBody(stretch{0, len(s.tokens)}, IsTypeScript(file), IsDeclaration(file))
	switch {
	case !IsScript(file):
		body.exports.Names["default"] = Export{Line: 1}
	case !body.hasKeyword && len(body.declared) == 1:
		return slices.Collect(maps.Values(body.declared))[0], nil
	case !body.hasKeyword && body.isAmbient:
		body.exports.Open = "declares no module of its own"
	case !body.hasKeyword:
		return body.commonJS(), nil
	}
	body.exports.Declared = body.declared
	return body.exports, nil
}

func (s *script) readBody(within stretch, isTyped, isAmbient bool) *moduleBody {
	b := &moduleBody{
		script: s, exports: newExports(), locals: map[string]*local{}, listed: map[string]listedName{},
		isTyped: isTyped, isAmbient: isAmbient, declared: map[string]Exports{},
	}
	for i := within.from; i < within.to; i = s.next(i) {
		switch {
		case s.text(i-1) == "." || !s.isWord(i):
		case s.text(i) == "export":
			b.hasKeyword = true
			b.export(i + 1)
		case s.text(i) == "import":
			b.importLocals(i)
		case i == within.from || s.at(i).startsLine || s.isAny(i-1, ";", "}"):
			if !s.isAny(i-1, "export", "default", "declare", "async", "abstract") {
				b.declare(i)
			}
		}
	}
	b.finish()
	return b
}

func (b *moduleBody) localNamed(name string, at int) *local {
	if b.locals[name] == nil {
		b.locals[name] = &local{Export: Export{Line: b.line(at)}}
	}
	return b.locals[name]
}

func (b *moduleBody) importLocals(keyword int) {
	items, _ := b.clause(keyword + 1)
	if b.text(keyword+2) == "=" {
		items = []clauseItem{{local: keyword + 1}}
	}
	for _, item := range items {
		imported := b.localNamed(b.text(item.local), item.local)
		imported.isImported, imported.IsType = true, item.isType
		b.passOn(&imported.Export, item.local)
	}
}

// passOn makes an export stand for the import that a token binds, if it binds one.
func (b *moduleBody) passOn(export *Export, at int) {
	if bound, ok := b.bindings[at]; ok && pathLength(bound.path) <= 1 {
		export.From, export.Original = b.imports[bound.of].Specifier, bound.path
	}
}

// export reads what follows the keyword.
func (b *moduleBody) export(i int) {
	switch {
	case b.text(i) == "=":
		b.hasList, b.assigned = true, "?"
		if b.endOfExpression(i+1) == i+2 {
			b.assigned = b.text(i + 1)
		}
	case b.text(i) == "default":
		b.exportDefault(i + 1)
	case b.isAny(i, "{", "*") || b.text(i) == "type" && b.isAny(i+1, "{", "*"):
		b.exportClause(i)
	case b.text(i) == "import":
		b.exports.Names[b.text(i+1)] = Export{Line: b.line(i)}
	default:
		for _, at := range b.declare(i) {
			b.listed[b.text(at)] = listedName{local: b.text(at), line: b.line(at)}
		}
	}
}

func (b *moduleBody) exportDefault(i int) {
	name := ""
	if declared := b.declare(i); len(declared) > 0 {
		name = b.text(declared[0])
	} else if b.endOfExpression(i) == i+1 {
		name, b.hasList = b.text(i), true
	}
	b.listed["default"] = listedName{local: name, line: b.line(i)}
}

func (b *moduleBody) exportClause(i int) {
	b.hasList = true
	items, end := b.clause(i)
	from, isPassedOn := b.literal(end + 1)
	isPassedOn = isPassedOn && b.text(end) == "from"
	for _, item := range items {
		name, _ := b.name(item.local)
		switch {
		case !isPassedOn:
			b.listed[name] = listedName{item.original, b.line(item.at), item.isType}
		case item.local < 0:
			b.exports.addStar(from, item.isType)
		default:
			b.exports.Names[name] = Export{Line: b.line(item.at), From: from, Original: item.original, IsType: item.isType}
		}
	}
}

// declare records the declaration that starts at an index, if one does, and gives the indexes of its names.
func (b *moduleBody) declare(i int) (names []int) {
	isAmbient := b.isAmbient || b.text(i) == "declare"
	for b.isAny(i, "declare", "abstract", "async") || b.are(i, "const", "enum") {
		i++
	}
	at := i + 1
	if b.are(i, "function", "*") {
		at++
	}
	if name, ok := b.literal(at); ok && b.text(i) == "module" && b.text(at+1) == "{" {
		b.declared[name] = b.readBody(b.inside(at+1), true, true).exports
	}
	switch {
	case b.isAny(i, "const", "let", "var"):
		return b.declareVariables(i)
	case !b.isWord(at) || b.text(at) == "extends":
		return nil
	case b.text(i) == "function":
		b.declareValue(at, b.signatureAt(at+1))
	case b.text(i) == "class":
		b.declareValue(at, b.constructorOf(at)).hasProperties = true
	case b.isAny(i, "interface", "type"):
		b.localNamed(b.text(at), at)
	case b.text(i) == "enum" && b.text(at+1) == "{":
		b.addMembers(at, b.enumMembers(at+1))
	case b.isAny(i, "namespace", "module") && b.text(at+1) == "{":
		b.addMembers(at, b.readBody(b.inside(at+1), true, isAmbient).exports)
	case b.isAny(i, "namespace", "module") && b.text(at+1) == ".":
		b.addMembers(at, Exports{Names: map[string]Export{b.text(at + 2): {Line: b.line(at)}}})
	default:
		return nil
	}
	return []int{at}
}

func (b *moduleBody) declareValue(at int, signature *Signature) *local {
	declared := b.localNamed(b.text(at), at)
	if declared.isValue {
		signature = Either(declared.Signature, signature)
	}
	if b.isTyped {
		declared.Signature = signature
	}
	declared.isValue = true
	return declared
}

func (b *moduleBody) declareVariables(keyword int) (names []int) {
	for _, declarator := range b.declarators(keyword) {
		for _, at := range b.patternNames(declarator.from) {
			var signature *Signature
			if at == declarator.from {
				signature = b.functionValue(at + 1)
			}
			declared := b.declareValue(at, signature)
			declared.hasProperties = true
			b.passOn(&declared.Export, at)
			names = append(names, at)
		}
	}
	return names
}

// functionValue reads the signature of a variable whose type, or else whose value, is written as a function.
// The index is that of the ":" or "=" after its name.
func (t tokens) functionValue(i int) *Signature {
	if !t.isAny(i, ":", "=") {
		return nil
	}
	i++
	if t.text(i) == "async" {
		i++
	}
	if t.text(i) == "function" {
		if t.isWord(i + 1) {
			i++
		}
		return t.signatureAt(i + 1)
	}
	if parameters := t.afterTypeArguments(i); t.text(parameters) == "(" && t.text(t.afterParameters(parameters)) == "=>" {
		return t.signatureAt(parameters)
	}
	return nil
}

// constructorOf is nil for a class that inherits its own.
func (t tokens) constructorOf(name int) (signature *Signature) {
	body, inherits := name, false
	for steps := 0; t.text(body) != "{" && steps < longestRun; steps++ {
		inherits = inherits || t.text(body) == "extends"
		body = t.nextTyped(body)
	}
	members := t.inside(body)
	for i := members.from; i < members.to; i = t.next(i) {
		if t.are(i, "constructor", "(") && t.text(i-1) != "." {
			own := t.signatureAt(i + 1)
			signature = Either(cmp.Or(signature, own), own)
		}
	}
	if signature == nil && !inherits {
		return &Signature{}
	}
	return signature
}

func (t tokens) enumMembers(opening int) Exports {
	members := newExports()
	for _, part := range t.split(t.inside(opening), t.next) {
		if name, ok := t.name(part.from); ok {
			members.Names[name] = Export{Line: t.line(part.from)}
		}
	}
	return members
}

func (b *moduleBody) addMembers(at int, members Exports) {
	declared := b.localNamed(b.text(at), at)
	if declared.Members == nil {
		declared.Members = &members
		return
	}
	maps.Copy(declared.Members.Names, members.Names)
	declared.Members.Stars = append(declared.Members.Stars, members.Stars...)
}

// finish joins the exported names to their declarations.
func (b *moduleBody) finish() {
	for name, declared := range b.locals {
		declared.IsType = !declared.isValue && declared.Members == nil && (declared.IsType || !declared.isImported)
		if declared.Members != nil && declared.hasProperties {
			declared.Members.Open = "exports an object whose members only its type shows"
		}
		if b.isAmbient && !b.hasList && !declared.isImported && b.listed["default"].local != name {
			b.exports.Names[name] = declared.Export
		}
	}
	for name, listed := range b.listed {
		export := Export{Line: listed.line}
		if declared := b.locals[listed.local]; declared != nil {
			export = declared.Export
		}
		export.IsType = export.IsType || listed.isType
		b.exports.Names[name] = export
	}
	if b.assigned != "" {
		b.exportWhole(cmp.Or(b.locals[b.assigned], &local{hasProperties: true}))
	}
}

// exportWhole makes one value the module, as `export =` does.
func (b *moduleBody) exportWhole(value *local) {
	switch {
	case value.Members != nil:
		b.exports = *value.Members
		b.exports.Names = maps.Clone(b.exports.Names)
	case value.From != "" && value.Original == "":
		b.exports.Stars = append(b.exports.Stars, value.From)
	case value.hasProperties || value.isImported:
		b.exports.Open = "exports an object whose members only its type shows"
	}
	b.exports.IsDefault = true
}
