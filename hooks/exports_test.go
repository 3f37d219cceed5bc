package hooks

import (
	"path/filepath"
	"testing"

	"github.com/blastradius/blastradius/internal/git/gittest"
)

const kitSource = "export function parse(text: string) {}\nexport function format(value: number) { return 1 }\n"

func (w *world) git(repository string, args ...string) {
	gittest.At(w.T, filepath.Join(w.code, repository)).Run(args...)
}

// withKit adds a library with two releases, and a repository that imports the first.
func withKit(t *testing.T) *world {
	w := newWorld(t)
	w.write("kit/package.json", `{"name": "@acme/kit", "version": "1.0.0", "main": "dist/index.js"}`)
	w.write("kit/src/index.ts", "export * from './text'\n")
	w.write("kit/src/text.ts", kitSource)
	w.write("shop/package.json", `{"dependencies": {"@acme/kit": "^1.0.0", "left-pad": "1.0.0", "ms": "2.0.0"}}`)
	w.write("shop/cart.ts", "import pad from 'left-pad'\nimport { parse } from '@acme/kit'\nparse('a')\n")
	for _, name := range []string{"kit", "shop"} {
		for _, args := range [][]string{{"init", "-q"}, {"remote", "add", "origin", "https://github.com/acme/" + name}, {"add", "."}, {"commit", "-qm", "first"}, {"tag", "v1.0.0"}} {
			w.git(name, args...)
		}
	}
	w.index()
	w.dir = filepath.Join(w.code, "kit")
	return w
}

func TestRemovingAnExportNamesItsImporters(t *testing.T) {
	w := withKit(t)
	w.expect(w.edit("src/text.ts", "return 1", "return 2").AdditionalContext)
	w.expect(w.edit("src/text.ts", "export function format", "function format").AdditionalContext)
	w.expect(w.edit("src/text.ts", "{}", "{").AdditionalContext)
	w.expect(w.edit("src/text.ts", "function parse", "function parseText").AdditionalContext,
		"export parse is removed (see parseText), breaks 1: acme/shop cart.ts:2 (bump)")
	w.expect(w.edit("src/text.ts", "text: string", "text: string, base: number").AdditionalContext, "parse now takes 2 arguments", "cart.ts:3")

	line := "sed -i 1d src/text.ts"
	w.expect(w.shell(line).AdditionalContext)
	w.write("kit/src/text.ts", "export function format(value: number) {}\n")
	w.expect(w.send("PostToolUse", fields{"tool_name": "Bash", "tool_input": fields{"command": line}}).AdditionalContext, "export parse is removed, breaks 1")
}

func TestAPatchIsJudgedAsAWhole(t *testing.T) {
	w := withKit(t)
	patch := func(sections string) string {
		return w.before("apply_patch", fields{"command": "*** Begin Patch\n" + sections + "*** End Patch"}).AdditionalContext
	}
	const declaration = "export function parse(text: string) {}\n"
	const removal = "*** Update File: src/text.ts\n@@\n-" + declaration
	const addition = "*** Add File: src/parse.ts\n+" + declaration
	const passOn = "*** Update File: src/index.ts\n@@\n export * from './text'\n+export * from './parse'\n"
	w.expect(patch(removal + addition + passOn))
	w.expect(patch(removal+addition), "export parse is removed, breaks 1")
	w.session = "two"
	w.expect(patch("*** Delete File: src/text.ts\n"), "export parse is removed, breaks 1")
}

func TestRemovingAFileNamesItsImporters(t *testing.T) {
	w := withKit(t)
	const line = "git rm -q src/text.ts"
	w.expect(w.shell(line).AdditionalContext)
	w.git("kit", "rm", "-q", "src/text.ts")
	w.expect(w.send("PostToolUse", fields{"tool_name": "Bash", "tool_input": fields{"command": line}}).AdditionalContext, "export parse is removed, breaks 1")
}

func TestBumpingAPinNamesTheLinesThatBreak(t *testing.T) {
	w := withKit(t)
	w.write("kit/package.json", `{"name": "@acme/kit", "version": "2.0.0", "main": "dist/index.js"}`)
	w.write("kit/src/text.ts", "export const other = 1\n")
	w.git("kit", "commit", "-qam", "second")
	w.git("kit", "tag", "v2.0.0")
	w.dir = filepath.Join(w.code, "shop")

	w.expect(w.edit("package.json", "^1.0.0", "^2.0.0").AdditionalContext, "export parse is removed, breaks 1: acme/shop cart.ts:2 (merge)")
	w.session = "two"
	w.expect(w.shell("npm install @acme/kit@2.0.0").AdditionalContext, "cart.ts:2")
	w.expect(w.edit("package.json", `"1.0.0"`, `"1.3.0"`).AdditionalContext, "the API of left-pad 1.3.0 was not compared", "`blastradius impact --download`")
	w.expect(w.edit("package.json", `"2.0.0"`, `"2.1.0"`).AdditionalContext, "!not compared")
}
