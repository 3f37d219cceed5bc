package python

import (
	"cmp"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/tomldoc"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

type pyproject struct {
	source     dep.Source
	facts      *dep.Facts
	uv, poetry *tree.Node
	// sources are the tables, by package, that say where it comes from.
	sources map[string]*tree.Node
	// defaultIndex names the index that a Pipfile uses in place of PyPI.
	defaultIndex string
}

func parsePyproject(source dep.Source, facts *dep.Facts) error {
	root, err := tomldoc.Parse(source.Text)
	if err != nil {
		return err
	}
	p := pyproject{source: source, facts: facts, uv: root.Get("tool", "uv"), poetry: root.Get("tool", "poetry"), sources: map[string]*tree.Node{}}
	project := root.Get("project")
	p.declare(project)
	for _, field := range slices.Concat(p.poetry.Get("dependencies").Entries(), p.uv.Get("sources").Entries()) {
		p.sources[pythonReference(field.Key, dep.Production).Name] = pythonAlternatives(field.Value)[0]
	}
	p.addList(project.Get("dependencies"), dep.Production)
	p.addLists(project.Get("optional-dependencies"), dep.Production)
	p.addLists(root.Get("dependency-groups"), dep.Development)
	p.addLists(root.Get("tool", "pdm", "dev-dependencies"), dep.Development)
	p.addList(p.uv.Get("dev-dependencies"), dep.Development)
	p.addList(root.Get("tool", "rye", "dev-dependencies"), dep.Development)
	p.addPoetry(project.Get("dependencies") != nil)
	p.addOverrides(root)
	p.addDynamic(root)
	p.reportTools(root)
	return nil
}

func (p pyproject) declare(project *tree.Node) {
	get := func(key string) *tree.Node { return cmp.Or(project.Get(key), p.poetry.Get(key)) }
	private := slices.ContainsFunc(get("classifiers").Texts(), func(c string) bool { return strings.HasPrefix(c, "Private ::") })
	manifest.DeclareProject(p.facts, dep.Artifact{Type: ecosystem.PythonPackage, Name: get("name").Text()}, get("version").Text(), private)
	p.facts.Project.Members = p.uv.Get("workspace", "members").Texts()
	for _, glob := range p.uv.Get("workspace", "exclude").Texts() {
		p.facts.Project.Members = append(p.facts.Project.Members, "!"+glob)
	}
}

func (p pyproject) addLists(table *tree.Node, scope dep.Scope) {
	manifest.ExpectTable(p.facts, table)
	for _, group := range table.Entries() {
		p.addList(group.Value, scope)
	}
}

func (p pyproject) addList(list *tree.Node, scope dep.Scope) {
	if list.Text() != "" || len(list.Entries()) > 0 {
		p.facts.Unreadable(list.Line, "dependencies are not a list of requirements")
	}
	for _, item := range list.Elements() {
		if item.Get("include-group") != nil {
			continue
		}
		if editable, isEditable := strings.CutPrefix(item.Text(), "-e "); isEditable {
			reader := newRequirementsReader(p.source, p.facts)
			reader.scope = scope
			reader.requirement(item.Token().Suffix(editable))
		} else if ref, ok := parsePEP508(item.Text(), scope); !ok {
			rejectRequirement(p.facts, item.Line, item.Text())
		} else if !isPythonFolder(ref) {
			name, spec := requirementTokens(item.Token(), ref)
			p.add(name, spec, ref, p.sources[ref.Name])
		}
	}
}

// addPoetry reads Poetry's own tables. Beside project.dependencies its main table names sources and narrows ranges.
func (p pyproject) addPoetry(standard bool) {
	if standard {
		p.addPoetryConstraints()
	} else {
		p.addPoetryTable(p.poetry.Get("dependencies"), dep.Production)
	}
	p.addPoetryTable(p.poetry.Get("dev-dependencies"), dep.Development)
	for _, group := range p.poetry.Get("group").Entries() {
		scope := dep.Development
		if group.Key == "main" {
			scope = dep.Production
		}
		p.addPoetryTable(group.Value.Get("dependencies"), scope)
	}
}

func (p pyproject) addPoetryTable(table *tree.Node, scope dep.Scope) {
	manifest.ExpectTable(p.facts, table)
	for _, field := range table.Entries() {
		ref := pythonReference(field.Key, scope)
		if ref.Name == "python" {
			continue
		}
		for _, value := range pythonAlternatives(field.Value) {
			ref.Spec = cmp.Or(value.Text(), value.Get("version").Text())
			name := field.KeyToken()
			if value.Line != field.Line {
				name = tree.Token{Line: value.Line}
			}
			p.add(name, manifest.ScalarOrField(value, "version").Token(), ref, value)
		}
	}
}

// pythonAlternatives lists a value that may be given once, or once for each platform.
func pythonAlternatives(value *tree.Node) []*tree.Node {
	if items := value.Elements(); len(items) > 0 {
		return items
	}
	return []*tree.Node{value}
}

func (p pyproject) add(name, spec tree.Token, ref dep.Reference, source *tree.Node) {
	location := cmp.Or(source.Get("url"), source.Get("path"), source.Get("file")).Text()
	_, isArchive := cutArchiveEnding(location)
	switch {
	case ref.Name == p.facts.Project.Name || source.Get("workspace").Text() == "true":
		return
	case source.Get("git") != nil:
		ref.Origin, ref.Spec = dep.Git, cmp.Or(ref.Spec, manifest.GitTableSpec(source))
	case isArchive || strings.HasPrefix(location, "http") || source.Get("url") != nil:
		ref.Origin, ref.Spec = dep.URL, cmp.Or(ref.Spec, dep.WithoutCredentials(location))
		ref = withRelease(ref, location)
	case location != "":
		p.facts.Project.Folders = append(p.facts.Project.Folders, manifest.Beside(p.source.Path, location))
		return
	case p.isPrivateIndex(cmp.Or(source.Get("index"), source.Get("source")).Text()):
		ref.Origin = dep.PrivateRegistry
	}
	p.facts.Add(name, spec, ref)
}

// isPrivateIndex reports whether a named index is neither PyPI nor a mirror that replaces it.
func (p pyproject) isPrivateIndex(name string) bool {
	for _, index := range slices.Concat(p.uv.Get("index").Elements(), p.poetry.Get("source").Elements()) {
		priority := index.Get("priority").Text()
		if index.Get("name").Text() == name && (index.Get("default").Text() == "true" || priority == "default" || priority == "primary") {
			return false
		}
	}
	return name != "" && name != p.defaultIndex && !strings.EqualFold(name, "pypi")
}
