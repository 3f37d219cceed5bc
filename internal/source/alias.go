package source

import (
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/text"
	"github.com/blastradius/blastradius/internal/tree"
)

// Alias rewrites an import. A "*" in the pattern takes any text, which replaces the "*" of each target.
type Alias struct {
	Pattern string
	Targets []string
}

// FolderAliases makes a name, and every path below it, stand for a folder.
func FolderAliases(name, dir string) []Alias {
	return []Alias{{name, []string{dir}}, {name + "/*", []string{path.Join(dir, "*")}}}
}

// Apply gives the targets for a specifier, and nil if the pattern does not match it.
func (a Alias) Apply(specifier string) []string {
	prefix, suffix, wild := strings.Cut(a.Pattern, "*")
	if !wild && specifier == a.Pattern {
		return a.Targets
	}
	rest, starts := strings.CutPrefix(specifier, prefix)
	rest, ends := strings.CutSuffix(rest, suffix)
	if !wild || !starts || !ends {
		return nil
	}
	return lists.Map(a.Targets, func(target string) string { return path.Clean(strings.Replace(target, "*", rest, 1)) })
}

// aliasesAt gathers the aliases that one folder declares for itself and those below it.
func (t *Tree) aliasesAt(dir string) (aliases []Alias) {
	for _, file := range slices.Concat(t.WithPrefix(path.Join(dir, "tsconfig.")), t.WithPrefix(path.Join(dir, "jsconfig."))) {
		aliases = append(aliases, t.compilerAliases(file)...)
	}
	for _, field := range t.JSON(path.Join(dir, "package.json")).Get("imports").Entries() {
		aliases = append(aliases, Alias{field.Key, joinAll(dir, Targets(field.Value))})
	}
	if t.ExtraAliases != nil {
		aliases = append(aliases, t.ExtraAliases(dir)...)
	}
	return aliases
}

// compilerAliases reads paths and baseUrl, each from the nearest config that sets it.
func (t *Tree) compilerAliases(file string) (aliases []Alias) {
	chain := t.extended(file, nil)
	nearest := func(key string) (string, *tree.Node) {
		for _, config := range chain {
			if node := t.JSON(config).Get("compilerOptions", key); node != nil {
				return path.Dir(config), node
			}
		}
		return "", nil
	}
	base, paths := nearest("paths")
	if dir, baseURL := nearest("baseUrl"); baseURL != nil {
		base = path.Join(dir, baseURL.Text())
		aliases = append(aliases, Alias{"*", []string{path.Join(base, "*")}})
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
		aliases = append(aliases, Alias{field.Key, targets})
	}
	return aliases
}

// extended appends a config and then those that it extends, as far as they are in the repository.
func (t *Tree) extended(file string, chain []string) []string {
	if slices.Contains(chain, file) || !t.Has(file) {
		return chain
	}
	chain = append(chain, file)
	for _, parent := range slices.Backward(t.JSON(file).Get("extends").OneOrMany()) {
		target := path.Join(path.Dir(file), parent.Text())
		if name, rest := splitPackage(parent.Text()); t.workspaces()[name] != "" {
			target = path.Join(t.workspaces()[name], rest)
		}
		for _, candidate := range []string{target, target + ".json", target + "/tsconfig.json"} {
			chain = t.extended(candidate, chain)
		}
	}
	return chain
}

var writtenAlias = text.LazyRegexp(`["']?([$@~#\w][\w$@~#/*-]*)["']?\s*(?::|,\s*replacement\s*:)\s*(?:[\w. ]+\()*(?:[\w.]+\s*,\s*)?["']([^"'\n]+)["']`)

// WrittenAliases reads the alias blocks of a Vite or framework config, which is never run.
func WrittenAliases(dir, config string) (aliases []Alias) {
	for _, block := range strings.Split(config, "alias")[1:] {
		end := "}"
		if strings.HasPrefix(strings.TrimLeft(block, ": "), "[") {
			end = "]"
		}
		block, _, _ = strings.Cut(block, end)
		for _, match := range writtenAlias().FindAllStringSubmatch(block, -1) {
			aliases = append(aliases, FolderAliases(strings.TrimSuffix(match[1], "/*"), path.Join(dir, strings.TrimSuffix(match[2], "/*")))...)
		}
	}
	return aliases
}

// Targets lists the targets under every condition of an imports or exports entry.
func Targets(node *tree.Node) (texts []string) {
	if node.Is(tree.Scalar) {
		return []string{node.Value}
	}
	for _, item := range node.Elements() {
		texts = append(texts, Targets(item)...)
	}
	for _, field := range node.Entries() {
		texts = append(texts, Targets(field.Value)...)
	}
	return texts
}

func joinAll(dir string, files []string) []string {
	return lists.Map(files, func(file string) string { return path.Join(dir, file) })
}
