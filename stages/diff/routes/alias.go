package routes

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/tree"
)

// alias rewrites an import. A "*" in the pattern takes any text, which replaces the "*" of each target.
type alias struct {
	pattern string
	targets []string
}

func folderAliases(name, dir string) []alias {
	return []alias{{name, []string{dir}}, {name + "/*", []string{path.Join(dir, "*")}}}
}

func (a alias) apply(specifier string) []string {
	prefix, suffix, wild := strings.Cut(a.pattern, "*")
	if !wild && specifier == a.pattern {
		return a.targets
	}
	rest, starts := strings.CutPrefix(specifier, prefix)
	rest, ends := strings.CutSuffix(rest, suffix)
	if !wild || !starts || !ends {
		return nil
	}
	return lists.Map(a.targets, func(target string) string { return path.Clean(strings.Replace(target, "*", rest, 1)) })
}

// aliasesAt gathers the aliases that one folder declares for itself and those below it.
func (p *Project) aliasesAt(dir string) (aliases []alias) {
	for _, file := range slices.Concat(p.withPrefix(path.Join(dir, "tsconfig.")), p.withPrefix(path.Join(dir, "jsconfig."))) {
		aliases = append(aliases, p.compilerAliases(file)...)
	}
	for _, field := range p.json(path.Join(dir, "package.json")).Get("imports").Entries() {
		aliases = append(aliases, alias{field.Key, joinAll(dir, leaves(field.Value))})
	}
	for _, a := range p.apps {
		if a.dir == dir {
			aliases = slices.Concat(aliases, a.builtins(a), writtenAliases(dir, a.config(append([]string{"vite.config"}, a.configs...)...)))
		}
	}
	return aliases
}

// compilerAliases reads paths and baseUrl, each from the nearest config that sets it.
func (p *Project) compilerAliases(file string) (aliases []alias) {
	chain := p.extended(file, nil)
	nearest := func(key string) (string, *tree.Node) {
		for _, config := range chain {
			if node := p.json(config).Get("compilerOptions", key); node != nil {
				return path.Dir(config), node
			}
		}
		return "", nil
	}
	base, paths := nearest("paths")
	if dir, baseURL := nearest("baseUrl"); baseURL != nil {
		base = path.Join(dir, baseURL.Text())
		aliases = append(aliases, alias{"*", []string{path.Join(base, "*")}})
	}
	for _, field := range paths.Entries() {
		var targets []string
		for _, target := range field.Value.Texts() {
			if rest, ok := strings.CutPrefix(target, "${configDir}"); ok {
				targets = append(targets, path.Join(path.Dir(file), rest))
			} else {
				targets = append(targets, path.Join(base, target))
			}
		}
		aliases = append(aliases, alias{field.Key, targets})
	}
	return aliases
}

// extended appends a config and then those that it extends, as far as they are in the repository.
func (p *Project) extended(file string, chain []string) []string {
	if slices.Contains(chain, file) || !p.has(file) {
		return chain
	}
	chain = append(chain, file)
	for _, parent := range slices.Backward(p.json(file).Get("extends").OneOrMany()) {
		target := path.Join(path.Dir(file), parent.Text())
		if name, rest := splitPackage(parent.Text()); p.workspaces()[name] != "" {
			target = path.Join(p.workspaces()[name], rest)
		}
		for _, candidate := range []string{target, target + ".json", target + "/tsconfig.json"} {
			chain = p.extended(candidate, chain)
		}
	}
	return chain
}

var writtenAlias = lazyRegexp(`["']?([$@~#\w][\w$@~#/*-]*)["']?\s*(?::|,\s*replacement\s*:)\s*(?:[\w. ]+\()*(?:[\w.]+\s*,\s*)?["']([^"'\n]+)["']`)

// writtenAliases reads the alias blocks of a Vite or framework config, which is never run.
func writtenAliases(dir, config string) (aliases []alias) {
	for _, block := range strings.Split(config, "alias")[1:] {
		end := "}"
		if strings.HasPrefix(strings.TrimLeft(block, ": "), "[") {
			end = "]"
		}
		block, _, _ = strings.Cut(block, end)
		for _, match := range writtenAlias().FindAllStringSubmatch(block, -1) {
			aliases = append(aliases, folderAliases(strings.TrimSuffix(match[1], "/*"), path.Join(dir, strings.TrimSuffix(match[2], "/*")))...)
		}
	}
	return aliases
}

// leaves lists the targets under every condition of an imports or exports entry.
func leaves(node *tree.Node) (texts []string) {
	if node.Is(tree.Scalar) {
		return []string{node.Value}
	}
	for _, item := range node.Elements() {
		texts = append(texts, leaves(item)...)
	}
	for _, field := range node.Entries() {
		texts = append(texts, leaves(field.Value)...)
	}
	return texts
}

func joinAll(dir string, files []string) []string {
	return lists.Map(files, func(file string) string { return path.Join(dir, file) })
}
