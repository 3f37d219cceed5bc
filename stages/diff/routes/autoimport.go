package routes

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/source"
	"github.com/blastradius/blastradius/internal/text"
)

var (
	exportedName = text.LazyRegexp(`export\s+(?:async\s+)?(?:(?:const|let|var)?\s*[{\[]([^}\]]*)|(?:function\*?|const|let|var|class|enum)\s+([\w$]+))`)
	nameOrTag    = text.LazyRegexp(`[<'"]?[A-Za-z_$][\w$-]*`)
)

// autoImports is what Nuxt lets a file use by name alone.
type autoImports struct {
	dir string
	// values are by identifier. Tags are components, layouts and middleware, by their folded names.
	values, tags map[string][]string
}

func newAutoImports(a app) autoImports {
	auto := autoImports{a.dir, map[string][]string{}, map[string][]string{}}
	src := nuxtSource(a)
	for _, dir := range []string{src + "/composables", src + "/utils", src + "/stores", a.join("shared"), a.join("server/utils")} {
		for _, file := range a.Under(path.Clean(dir)) {
			for _, name := range exportedNames(file, a.Read(file)) {
				auto.values[name] = append(auto.values[name], file)
			}
		}
	}
	for _, folder := range []string{"components", "layouts", "middleware"} {
		root := path.Join(src, folder)
		for _, file := range a.Under(root) {
			for _, name := range tagNames(relative(root, withoutModes(file))) {
				auto.tags[name] = append(auto.tags[name], file)
			}
		}
	}
	return auto
}

// exportedNames includes the camel-cased name of the file, which a default export gets.
func exportedNames(file, content string) (names []string) {
	if !source.IsModule(file) {
		return nil
	}
	for _, match := range exportedName().FindAllStringSubmatch(content, -1) {
		names = append(names, strings.FieldsFunc(match[1]+match[2], func(r rune) bool { return unicode.IsSpace(r) || r == ',' || r == ':' })...)
	}
	if strings.Contains(content, "export default") {
		names = append(names, source.Stem(file))
	}
	return lists.Map(names, fold)
}

// tagNames gives a component's name with every choice of its folders before it, as Nuxt drops those that it repeats.
func tagNames(file string) []string {
	names := []string{fold(strings.TrimSuffix(source.Stem(file), "index"))}
	for _, folder := range source.Upward(path.Dir(file), ".") {
		if folder != "." {
			prefix := fold(path.Base(folder))
			names = append(names, lists.Map(names, func(name string) string { return prefix + name })...)
		}
	}
	return names
}

// usedBy lists the files whose names a text mentions.
func (auto autoImports) usedBy(content string) (files []string) {
	words := nameOrTag().FindAllString(content, -1)
	slices.Sort(words)
	for _, word := range slices.Compact(words) {
		name := strings.TrimLeft(word, `<'"`)
		files = append(files, auto.values[fold(name)]...)
		if name != word || unicode.IsUpper(rune(name[0])) {
			files = slices.Concat(files, auto.tags[fold(name)], auto.tags[strings.TrimPrefix(fold(name), "lazy")])
		}
	}
	return files
}

// all lists every file that can be used by name.
func (auto autoImports) all() map[string]bool {
	files := map[string]bool{}
	for _, index := range []map[string][]string{auto.values, auto.tags} {
		for _, list := range index {
			for _, file := range list {
				files[file] = true
			}
		}
	}
	return files
}

func fold(name string) string { return strings.ToLower(strings.ReplaceAll(name, "-", "")) }
