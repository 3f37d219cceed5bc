package source

import (
	"path"
	"slices"
	"strings"
)

// pythonModule collects the names that a module binds.
type pythonModule struct {
	tokens
	exports Exports
	// isPackage says that what it imports from its own package is meant for others.
	isPackage bool
	// listed is the names in __all__; nil without one. IsListWhole is false where it is partly computed.
	listed      map[string]bool
	isListWhole bool
	// isStub says that the file only describes the module, and isForTypes that the block being read never runs.
	isStub, isForTypes bool
}

func pythonExports(file, content string) (Exports, error) {
	all, err := lexPython(content)
	if err != nil {
		return Exports{}, err
	}
	m := &pythonModule{tokens: all, exports: newExports(), isPackage: Stem(path.Base(file)) == "__init__", isListWhole: true}
	m.isStub = path.Ext(file) == ".pyi"
	m.readBlock(all.pythonStatements(), false)
	m.findComputedNames()
	isWhole := m.exports.Open == "" && len(m.exports.Stars) == 0
	for name, export := range m.exports.Names {
		export.IsType = export.IsType && isWhole && !m.isStub
		export.Unlisted = strings.HasPrefix(name, "_")
		export.Private = export.Private || export.Unlisted
		if m.listed != nil && (m.isListWhole || m.listed[name]) {
			export.Unlisted, export.Private = !m.listed[name], !m.listed[name]
		}
		m.exports.Names[name] = export
	}
	return m.exports, nil
}

func (m *pythonModule) readBlock(block []*statement, isConditional bool) {
	for i, s := range block {
		keyword, isDefinition := m.definition(s.stretch)
		imports := m.importsIn(s.stretch)
		switch {
		case len(imports) > 0:
			m.addImports(imports, isConditional)
		case isDefinition:
			export := Export{Line: m.line(keyword)}
			if !m.isDecorated(block, i) {
				export.Signature = m.signatureOf(keyword, s)
			}
			m.add(m.text(keyword+1), export)
		case m.text(s.from) == "__all__":
			m.readList(s.stretch)
		case m.text(s.from) == "del" && !isConditional:
			for _, at := range m.targets(stretch{s.from + 1, s.to}) {
				delete(m.exports.Names, m.text(at))
			}
		case m.are(s.from, "if", "__name__", "=="):
		case m.isTypeChecking(s.stretch) && !m.isForTypes:
			m.isForTypes = true
			m.readBlock(s.body, true)
			m.isForTypes = false
		case m.isBareAnnotation(s):
			m.add(m.text(s.from), Export{Line: m.line(s.from), IsType: true})
		default:
			for _, at := range m.boundBy(s.stretch) {
				m.add(m.text(at), Export{Line: m.line(at), Private: len(s.body) > 0})
			}
			m.readBlock(s.body, true)
		}
	}
}

// isBareAnnotation is true of `name: type` with no value, which binds nothing when it runs.
func (m *pythonModule) isBareAnnotation(s *statement) bool {
	return len(s.body) == 0 && m.isWord(s.from) && m.text(s.from+1) == ":" && s.size() > 2 && m.find(s.stretch, "=") == s.to
}

// add keeps only the fact that a name exists if it is bound twice, since either binding may hold.
func (m *pythonModule) add(name string, export Export) {
	export.IsType = export.IsType || m.isForTypes
	if earlier, ok := m.exports.Names[name]; ok {
		export = Export{Line: earlier.Line, Private: earlier.Private && export.Private, IsType: earlier.IsType && export.IsType}
	}
	m.exports.Names[name] = export
}

func (m *pythonModule) addImports(imports []pythonImport, isConditional bool) {
	for _, item := range imports {
		if item.name == "*" {
			m.exports.Stars = append(m.exports.Stars, item.module)
			continue
		}
		local := m.text(item.local)
		// `import a as a` is the customary way to mark a re-export.
		isMeant := m.isPackage && item.name != "" && !isStandardPython(item.module) || item.local != item.at && local == m.text(item.at)
		export := Export{Line: m.line(item.at), From: item.module, Original: item.name, Private: !isMeant}
		if item.name == "" && item.local == item.at {
			export.From = local
		}
		if isConditional {
			export.From, export.Original = "", ""
		}
		if earlier := m.exports.Names[local]; earlier.From == "" || earlier.From != export.From || earlier.Original != export.Original {
			m.add(local, export)
		}
	}
}

// isDecorated reports whether a decorator may change what a definition accepts.
func (m *pythonModule) isDecorated(block []*statement, i int) bool {
	for _, s := range slices.Backward(block[:i]) {
		if m.text(s.from) != "@" {
			break
		}
		name := m.find(s.stretch, "(") - 1
		if !m.isAny(name, "final", "contextmanager", "asynccontextmanager", "cache", "lru_cache", "total_ordering") {
			return true
		}
	}
	return false
}

// signatureOf gives a function's parameters, or those of a class's own __init__.
func (m *pythonModule) signatureOf(keyword int, s *statement) *Signature {
	if m.text(keyword) == "def" {
		return m.pythonSignature(m.pythonParameters(keyword))
	}
	var signature *Signature
	for i, member := range s.body {
		if m.are(member.from, "def", "__new__") || m.are(member.from, "def", "__init__") && m.isDecorated(s.body, i) {
			return nil
		}
		if !m.are(member.from, "def", "__init__") {
			continue
		}
		if parameters := m.pythonParameters(member.from); len(parameters) > 0 && m.isWord(parameters[0].from) {
			signature = m.pythonSignature(parameters[1:])
		}
	}
	if m.mentions(s.stretch, "metaclass") {
		return nil
	}
	return signature
}

func (m *pythonModule) readList(s stretch) {
	if m.listed == nil {
		m.listed = map[string]bool{}
	}
	from := m.find(s, "=")
	if from == s.to {
		from = s.from
	}
	for i := from + 1; i < s.to; i++ {
		if name, ok := m.literal(i); ok {
			m.listed[name] = true
		} else if m.isWord(i) && !m.isAny(i, "extend", "append") {
			m.isListWhole = false
		}
	}
}

// ModuleGetattr is the Open of a Python module that can make up attributes. That cannot stand in for a submodule that is imported.
const ModuleGetattr = "has a __getattr__"

// findComputedNames looks, at any depth, for the ways in which a module gains names that no statement shows.
func (m *pythonModule) findComputedNames() {
	if _, ok := m.exports.Names["__getattr__"]; ok {
		m.exports.Open = ModuleGetattr
	}
	for i, token := range m.tokens {
		switch token.text {
		case "globals", "locals", "vars":
			isWritten := m.are(i+3, ".", "update") || m.are(i+3, ".", "setdefault") || m.text(i+3) == "[" && m.text(m.next(i+3)) == "="
			isHandedOn := token.text == "globals" && !m.isAny(i+3, "[", ".") && m.text(i-1) != "in"
			if m.are(i+1, "(", ")") && (isWritten || isHandedOn) {
				m.exports.Open = computedExports
			}
		case "modules":
			isSet := m.text(i-2) == "sys" && m.text(i+1) == "[" && m.text(m.next(i+1)) == "="
			if isSet || m.are(i+1, "[", "__name__", "]") {
				m.exports.Open = computedExports
			}
		case "global":
			for at := i + 1; m.isWord(at) && (at == i+1 || m.text(at-1) == ","); at += 2 {
				m.add(m.text(at), Export{Line: m.line(at), Private: true})
			}
		}
	}
}

// commonPython lists the most used modules of the standard library, whose uses are not worth storing.
const commonPython = " __future__ abc argparse array ast asyncio base64 binascii bisect builtins calendar codecs collections concurrent " +
	"configparser contextlib contextvars copy csv ctypes dataclasses datetime decimal difflib email enum errno fnmatch fractions functools " +
	"gc getpass glob gzip hashlib heapq hmac html http importlib inspect io ipaddress itertools json logging math mimetypes " +
	"multiprocessing numbers operator os pathlib pickle platform pprint queue random re secrets shlex shutil signal socket sqlite3 ssl " +
	"stat string struct subprocess sys tarfile tempfile textwrap threading time traceback types typing unicodedata unittest urllib uuid " +
	"warnings weakref xml zipfile zlib "

func isStandardPython(module string) bool {
	top, _, _ := strings.Cut(module, ".")
	return top != "" && strings.Contains(commonPython, " "+top+" ")
}
