package source

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

// describeExports writes each name with its (least,most) arguments, =origin, {members}, and "-" if it is private.
func describeExports(exports Exports) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(exports.Names)) {
		export := exports.Names[name]
		if export.Private {
			name = "-" + name
		}
		if s := export.Signature; s != nil {
			name += fmt.Sprintf("(%d,%d)", s.Least, s.Most)
		}
		if export.From != "" {
			name += "=" + export.From + "#" + export.Original
		}
		if export.Members != nil {
			name += "{" + describeExports(*export.Members) + "}"
		}
		parts = append(parts, name)
	}
	for _, star := range exports.Stars {
		parts = append(parts, "*"+star)
	}
	if exports.Open != "" {
		parts = append(parts, "...")
	}
	return strings.Join(parts, " ")
}

var exportCases = []struct{ file, content, want string }{
	{"a.ts", "export const a = 1, { b, c: [d] } = e\nexport let f: Map<A, B> = g<A, B>(), h\nconst hidden = 1", "a b d f h"},
	{"a.ts", "export type T = 1\nexport interface I {}\nexport const enum E { A, 'b' = 2 }\nexport abstract class C<T> extends D<{}> { constructor(a, b?) {} }", "C(1,2) E{A b} I T"},
	{"a.ts", "export async function f<T>(this: A, a: Map<A, B>, b = 1, c?: T) {}\nexport const g = (a: A, ...b): R => 1\nexport const h: H = (a) => 1", "f(1,3) g(1,-1) h"},
	{"a.ts", "export function f(a): void\nexport function f(a, b, c): void\nexport function f(a, b?, c?) {}", "f(1,3)"},
	{"a.js", "export function f(a, b) {}\nexport default class {}", "default f"},
	{"a.ts", "import { a } from './a'\nimport * as n from './n'\nexport { a as b, n, f }\nfunction f() {}\nexport default f", "b=./a#a default(0,0) f(0,0) n=./n#"},
	{"a.ts", "export * from './a'\nexport type * from './b'\nexport * as n from './n'\nexport type { T, default as U } from './t'", "T=./t#T U=./t#default n=./n# *./a *./b"},
	{"a.ts", "export namespace N { export const a = 1; const b = 2 }\nexport class C {}\nexport namespace C { export type T = 1 }", "C(0,0){T ...} N{a}"},
	{"a.d.ts", "import { x } from 'x'\ndeclare function f(a): void\nexport type T = 1", "T f(1,1)"},
	{"a.d.ts", "declare const a: (x: X) => void, b: 1\nexport { a }", "a(1,1)"},
	{"a.d.ts", "export = R\ndeclare namespace R {\n function use(a): void\n interface Props {}\n}", "Props use(1,1)"},
	{"a.d.ts", "declare const api: Api\nexport = api", "..."},
	{"a.d.ts", "declare module 'p' { export function f(): void }", "f(0,0)"},
	{"a.js", "exports.a = 1\nmodule.exports.b = require('./b')\nObject.defineProperty(exports, 'c', {})\n__exportStar(require('./d'), exports)", "a b=./b# c *./d"},
	{"a.js", "const { a } = require('./a')\nmodule.exports = { a, b: 1, async c() {}, ...require('./d') }", "a=./a#a b c *./d"},
	{"a.js", "module.exports = make()\nmodule.exports.a = 1", "a ..."},
	{"a.js", "function f() {}\nf.a = 1\nmodule.exports = f", "a"},
	{"a.js", "const api = { a }\napi.b = 1\nmodule.exports = api", "a b"},
	{"a.js", "const api = { a }\nextend(api, more)\nmodule.exports = api", "a ..."},
	{"a.js", "(function (m) { m.exports = make() })(module)", "..."},
	{"a.js", "for (const k of keys) exports[k] = 1", "..."},

	{"a.go", "package a\nfunc F(a, b int, c ...int) {}\nfunc (T) M() {}\ntype T = int\nconst (A = 1; b = 2)\nvar V, W int", "A F(2,-1) T V W"},
	{"a.go", "package a\n\n// +build ignore\nvar V int", "V"},
	{"a.go", "//go:build ignore\n\npackage a\nvar V int", ""},

	{"a.py", "import os\nfrom .b import c\ndef f(a, b=1, *c, d): pass\n_p = 1\nx, (y, z) = 1\nv: int = 1\ngone = 1\ndel gone", "-_p -c=.b#c f(1,-1) -os=os# v x y z"},
	{"__init__.py", "from .b import c\nfrom .d import *\nfrom typing import Any", "-Any=typing#Any c=.b#c *.d"},
	{"a.py", "__all__ = ['a']\ndef a(): pass\ndef b(): pass", "a(0,0) -b(0,0)"},
	{"a.py", "@wrap\ndef a(x): pass\nclass C:\n  def __init__(self, x): pass\nif x:\n  def d(): pass\nelse:\n  def d(y): pass", "C(1,1) a d"},
	{"a.py", "def __getattr__(name): pass", "-__getattr__(1,1) ..."},
	{"a.py", "globals().update(x)", "..."},
}

func TestExports(t *testing.T) {
	for _, c := range exportCases {
		exports, err := ExportsOf(c.file, c.content)
		if got := describeExports(exports); err != nil || got != c.want {
			t.Errorf("%s\n got %s, %v\nwant %s", c.content, got, err, c.want)
		}
	}
}

func TestPythonCallsFitAsInPython(t *testing.T) {
	exports, _ := ExportsOf("a.py", "def f(a, /, b, c=1, *, d, e=2): pass")
	for call, want := range map[string]bool{
		"1, 2, d=0": true, "1, b=2, d=0, e=0": true, "1, 2, 3, d=0": true,
		"1, 2": false, "1, d=0": false, "a=1, b=2, d=0": false, "1, 2, b=2, d=0": false, "1, 2, 3, 4, d=0": false, "1, 2, d=0, x=0": false,
	} {
		imports, _ := UsesOf("b.py", "import a\na.f("+call+")")
		if got := exports.Names["f"].Signature.Accepts(*imports[0].Uses[0].Call); got != want {
			t.Errorf("f(%s) fits: %v", call, got)
		}
	}
}
