package source

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/text"
)

const (
	namespace = "source"
	// keepImports stops TypeScript from dropping the imports that only markup or types use.
	keepImports = `{"compilerOptions":{"verbatimModuleSyntax":true,"experimentalDecorators":true}}`
)

// ParseImports gives the specifiers that each script imports. A script that does not parse is left out.
// esbuild only parses: resolving is ours, so that it works on any revision and for deleted files.
func ParseImports(scripts map[string]string) map[string][]string {
	for files := slices.Sorted(maps.Keys(scripts)); len(files) > 0; {
		result := build(files, scripts)
		if len(result.Errors) == 0 {
			return importsOf(files, result.Metafile)
		}
		// One error empties the metafile, so the rest are parsed again.
		sound := slices.Clone(files)
		for _, message := range result.Errors {
			if message.Location != nil {
				if i, ok := indexOf(message.Location.File); ok {
					sound[i] = ""
				}
			}
		}
		sound = slices.DeleteFunc(sound, func(file string) bool { return file == "" })
		if len(sound) == len(files) {
			break
		}
		files = sound
	}
	return nil
}

func build(files []string, scripts map[string]string) api.BuildResult {
	var entry strings.Builder
	for i := range files {
		fmt.Fprintf(&entry, "import '%s:%d'\n", namespace, i)
	}
	serve := func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "^" + namespace + ":"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			if i, ok := indexOf(args.Path); ok && i < len(files) {
				return api.OnResolveResult{Path: strconv.Itoa(i), Namespace: namespace, SideEffects: api.SideEffectsFalse, PluginData: files[i]}, nil
			}
			return api.OnResolveResult{}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: namespace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			file, _ := args.PluginData.(string)
			content := typesAsValues(withoutBody(scripts[file]))
			return api.OnLoadResult{Contents: &content, Loader: loaderOf(file)}, nil
		})
	}
	return api.Build(api.BuildOptions{
		Stdin: &api.StdinOptions{Contents: entry.String()}, Plugins: []api.Plugin{{Name: namespace, Setup: serve}},
		Bundle: true, Metafile: true, External: []string{"*"}, Format: api.FormatESModule, JSX: api.JSXPreserve,
		TsconfigRaw: keepImports, LogLevel: api.LogLevelSilent,
	})
}

// typesAsValues keeps type-only imports in the graph: a build fails on a broken type too.
func typesAsValues(script string) string {
	for _, form := range []string{"import type {", "import type *", "export type {", "export type *"} {
		script = strings.ReplaceAll(script, form, strings.Replace(form, "type ", "", 1))
	}
	return strings.ReplaceAll(script, "import type ", "import ")
}

func loaderOf(file string) api.Loader {
	switch path.Ext(file) {
	case ".js", ".jsx", ".mjs", ".cjs":
		return api.LoaderJSX
	case ".tsx":
		return api.LoaderTSX
	default:
		return api.LoaderTS
	}
}

func indexOf(name string) (int, bool) {
	number, ok := strings.CutPrefix(name, namespace+":")
	i, err := strconv.Atoi(number)
	return i, ok && err == nil && i >= 0
}

func importsOf(files []string, metafile string) map[string][]string {
	var meta struct {
		Inputs map[string]struct{ Imports []struct{ Path string } }
	}
	if json.Unmarshal([]byte(metafile), &meta) != nil {
		return nil
	}
	imports := map[string][]string{}
	for name, input := range meta.Inputs {
		if i, ok := indexOf(name); ok {
			imports[files[i]] = lists.Map(input.Imports, func(entry struct{ Path string }) string { return entry.Path })
		}
	}
	return imports
}

var scriptBlock = text.LazyRegexp(`(?s)<script\b(?:"[^"]*"|'[^']*'|[^>])*>(.*?)</script>`)

// ScriptOf gives the JavaScript or TypeScript in a file: all of a script, or the script blocks of a Vue or Svelte component.
func ScriptOf(file, content string) string {
	if IsScript(file) {
		return content
	}
	var script strings.Builder
	if extension := path.Ext(file); extension == ".svelte" || extension == ".vue" {
		for _, block := range scriptBlock().FindAllStringSubmatch(content, -1) {
			script.WriteString(block[1] + "\n;")
		}
	}
	return script.String()
}
