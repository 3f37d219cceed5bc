package source

import (
	"fmt"
	"strings"
	"testing"
)

// describe writes each import as specifier:line, then its uses as [path:line(arguments) ...].
func describe(imports []Import) string {
	var parts []string
	for _, i := range imports {
		var uses []string
		for _, use := range i.Uses {
			text := fmt.Sprintf("%s:%d", joinPath(strings.Replace(use.Qualifier, DotImport, "_", 1), use.Path), use.Line)
			if use.Call != nil {
				text += "(" + strings.Join(append([]string{fmt.Sprint(use.Call.Arguments)}, use.Call.Keywords...), ",") + ")"
			}
			if use.Guarded {
				text += "?"
			}
			uses = append(uses, text)
		}
		guard := map[bool]string{true: "?"}[i.Guarded]
		parts = append(parts, fmt.Sprintf("%s%s:%d%v", i.Specifier, guard, i.Line, uses))
	}
	return strings.Join(parts, " ")
}

var useCases = []struct{ file, content, want string }{
	{"a.ts", "import d, { a as b, type T } from 'p'\nb(1, f(2, 3))\nlet x: T = d.k", "p:1[default:1 a:1 T:1 a:2(2) T:3 default.k:3]"},
	{"a.ts", "import type {\n A,\n} from 'p'\nimport type B from 'q'\nimport type from 'r'\nimport 's'", "p:3[A:2] q:4[default:4] r:5[default:5] s:6[]"},
	{"a.ts", "import * as n from 'p'\nnew n.A.B()\nn['c']\nconst { d, e = 1 } = n\nn.set = 1", "p:1[A.B:2(0) c:3 d:4]"},
	{"a.ts", "export { a as b } from 'p'\nexport * from 'q'\nexport * as n from 'r'", "p:1[a:1] q:2[] r:3[]"},
	{"a.ts", "import n = require('p')\nn.a\ntype T = import('q').B", "p:1[a:2] q:3[B:3]"},
	{"a.ts", "import { f } from 'p'\nf<A, B>(new Map<A, B>(), c)\nf(a < b, c > d)\nf(...all)", "p:1[f:1 f:2(2) f:3(2) f:4]"},
	{"a.js", "const { a, b: { c } } = require('p')\nconst d = require('q').e\nd(1)\nrequire('r').f()", "p:1[a:1 b:1 b.c:1] q:2[e:2 e:3(1)] r:4[f:4(0)]"},
	{"a.js", "const { a } = await import('p')\n;(await import('q')).b\nimport('r').then(m => m.c)\nimport('s').then(({ d }) => 1)\nimport(name)", "p:1[a:1] q:2[b:2] r:3[c:3] s:4[d:4]"},
	{"a.js", "const [, m, { b }] = await Promise.all([f(1, 2), import('p'), import('q'), import('r')])\nm.a\nconst [x] = [import('s')]\nx.then", "p:1[a:2] q:1[b:1] r:1[] s:3[]"},
	{"a.ts", "const m = require('p') as Map<A, B>\nm.a\n;(require('q') as any).b\nconst { c } = (await import('r')) as R, d = 1", "p:1[a:2] q:3[b:3] r:4[c:4]"},
	{"a.js", "const later = import('p')\nlater.then(f)\nconst made = require('q')()\nmade.x", "p:1[] q:3[]"},
	{"a.js", "import\u00a0{ a }\u00a0from 'p'", "p:1[a:1]"},
	{"a.js", "try { require('p') } catch {}", "p?:1[]"},
	{"a.js", "// import 'a'\n/* require('b') */ x = \"import 'c'\" + /import 'd/ + `import 'e' ${require('f')}`\ny.require('g')", "f:2[]"},
	{"a.ts", "import * as n from 'p'\nfunction f(n: T): R { n.a }\nconst g = n => n.b, h = n.c\n{ const { n } = o; n.d }\nfor (const n of o) n.e\ntry {} catch (n) { n.f }\no.n.g", "p:1[c:3]"},
	{"a.ts", "import { f } from 'p'\nclass A { f(a, b) { f(1) } }\nconst o = { f: 1 }\ninterface I { f(a): void }", "p:1[f:1 f:2(1)]"},
	{"a.tsx", "import * as n from 'p'\nconst a = <n.B c=\"it's\" d={n.e}>don't // {n.f}\n<br /></n.B>\nconst g = <T,>(x: T) => n.h\ntype F = <T>(x: T) => void", "p:1[B:2 e:2 f:2 h:4]"},
	{"a.ts", "import * as n from 'p'\nconst a = b! / n.c / 2, d = <T>n.e", "p:1[c:2 e:2]"},
	{"a.vue", "<template>it's</template>\n<!-- <script>import 'x'</script> -->\n<script setup lang=\"ts\">\nimport { a } from 'p'\n</script>", "p:4[a:4]"},
	{"a.svelte", "<script module>import 'p'</script>\n<script>\nimport { a } from 'q'</script>", "p:1[] q:3[a:3]"},
	{"a.astro", "---\nimport { a } from 'p'\n---\n<p>it's</p>", "p:2[a:2]"},

	{"a.go", "package a\nimport (\n w \"x.io/web\"\n \"x.io/lib/v2\"\n)\nfunc f(lib T) { lib.A(); w.B(1, 2) }\nvar _ = lib.C[int](g())", "x.io/web:3[B:6(2)] x.io/lib/v2:4[C:7(1)]"},
	{"a.go", "package a\nimport (\"fmt\"; \"x.io/quic-go\")\nvar _ quic.Conn = fmt.Sprint()", "fmt:2[Sprint:3(0)] x.io/quic-go:2[quic.Conn:3]"},
	{"a.go", "package a\nimport . \"x.io/m\"\ntype Own int\nvar _ Own = Equal(1)", "x.io/m:2[_.Equal:4(1)]"},

	{"a.py", "from p.q import (\n a as b,\n c)\nb(1, k=lambda x, y: 2)\nc(*d)", "p.q:1[a:2 c:3 a:4(1,k) c:5]"},
	{"a.py", "import p.q, p.r\nimport s.t as u\np.q.a\nu.b()\np.c = 1", "p.q:1[] p:1[q.a:3] p.r:1[] s.t:2[b:4(0)]"},
	{"a.py", "import p\ndef f(p): p.a\ndef g():\n  p = 1\n  p.b\nclass C:\n  p = 1\n  def m(self): p.c\n[p.d for p in x]", "p:1[c:8]"},
	{"a.py", "import p\n'''\nimport q\n'''  # import r\nf'{p.a!r:#>{p.b}} {{p.c}}'", "p:1[a:5 b:5]"},
	{"a.py", "try:\n  from p import a\nexcept ImportError:\n  from q import a\ntry: import r\nexcept ImportError: raise X", "p?:2[a:2] q?:4[a:4] r:5[]"},
	{"a.py", "import p\nif p.VERSION < 2:\n  p.a\nelse:\n  p.b\nif x:\n  p.c", "p:1[VERSION:2? a:3? b:5? c:7]"},
	{"a.py", "from . import a\nimport importlib\nimportlib.import_module('p.q')", ".:1[a:1] importlib:2[import_module:3(1)] p.q:3[]"},
	{"a.py", "from p import *\nown = 1\nif own: a(own)", "p:1[_.a:3(1)]"},
}

func TestUses(t *testing.T) {
	for _, c := range useCases {
		imports, err := UsesOf(c.file, c.content)
		if got := describe(imports); err != nil || got != c.want {
			t.Errorf("%s\n got %s, %v\nwant %s", c.content, got, err, c.want)
		}
	}
}

func TestBrokenFilesAreErrors(t *testing.T) {
	for file, content := range map[string]string{
		"open.ts": "f(", "closed.ts": "f)", "string.js": "'a\n'", "template.js": "`a${b}", "comment.js": "/* a",
		"deep.js": strings.Repeat("[", 2*maxNesting), "elements.jsx": strings.Repeat("x = <a>;", 50_000),
		"a.go": "package a\nfunc (", "open.py": "f(", "string.py": "'''a", "format.py": "f'{a",
	} {
		if _, err := UsesOf(file, content); err == nil {
			t.Errorf("%s gave no error", file)
		}
	}
}

// FuzzScanners wants no panic, lines that exist, and the same imports from the cheap form.
func FuzzScanners(f *testing.F) {
	files := []string{"a.ts", "a.tsx", "a.d.ts", "a.js", "a.vue", "a.go", "__init__.py"}
	for _, c := range useCases {
		f.Add(c.content)
	}
	for _, c := range exportCases {
		f.Add(c.content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		lines := strings.Count(content, "\n") + 1
		for _, file := range files {
			_, _ = ExportsOf(file, content)
			imports, err := UsesOf(file, content)
			if cheap, _ := ImportsOf(file, content); err == nil && len(cheap) != len(imports) {
				t.Errorf("%s: %d imports, and %d with uses", file, len(cheap), len(imports))
			}
			for _, i := range imports {
				for _, use := range append(i.Uses, Use{Line: i.Line}) {
					if use.Line < 1 || use.Line > lines {
						t.Errorf("%s: line %d of %d", file, use.Line, lines)
					}
				}
			}
		}
	})
}

func BenchmarkUses(b *testing.B) {
	for file, unit := range map[string]string{
		"a.tsx": "import { a } from 'p'\nexport const b = (c: T) => <d.E f={a(c, 1)}>some text</d.E> // A comment.\n",
		"a.py":  "from p import a\ndef b(c, d=1):\n    return a(c, key=f'{d}')  # A comment.\n",
	} {
		content := strings.Repeat(unit, 200)
		b.Run(file, func(b *testing.B) {
			b.SetBytes(int64(len(content)))
			for b.Loop() {
				if _, err := UsesOf(file, content); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
