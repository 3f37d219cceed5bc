package python

import (
	"errors"
	"iter"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/internal/yamldoc"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

func isRequirementsFile(file string) bool {
	switch path.Ext(file) {
	case ".txt", ".in", ".pip", ".lock":
	default:
		return false
	}
	name := path.Base(file)
	if folder := path.Dir(file); path.Base(folder) == "requirements" || path.Base(path.Dir(folder)) == "requirements" {
		return !hasRequirementsWord(name, "readme", "license")
	}
	// Helm's first lockfile is a requirements.lock too, which parseRequirements tells by its text.
	return hasRequirementsWord(name, "requirements", "requirement", "constraints", "reqs")
}

func hasRequirementsWord(name string, wanted ...string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

// requirementsReader follows https://pip.pypa.io/en/stable/reference/requirements-file-format/.
type requirementsReader struct {
	source dep.Source
	facts  *dep.Facts
	scope  dep.Scope
	seen   map[string]bool
	// constrains is set within a -c file, whose lines install nothing.
	constrains bool
}

func newRequirementsReader(source dep.Source, facts *dep.Facts) requirementsReader {
	if facts.Project == nil {
		facts.Project = &dep.Project{}
	}
	return requirementsReader{source: source, facts: facts, seen: map[string]bool{}}
}

func parseRequirements(source dep.Source, facts *dep.Facts) error {
	if err := tree.Conflict(source.Text); err != nil {
		return err
	}
	if path.Ext(source.Path) == ".lock" && manifest.HasTopLevel(yamldoc.Document{Text: source.Text}, "dependencies") {
		return nil
	}
	r := newRequirementsReader(source, facts)
	if stem, isInput := strings.CutSuffix(source.Path, ".in"); isInput {
		facts.Project.PinnedBy = []string{stem + ".txt"}
	} else {
		facts.Project.CompiledFrom = compiledFrom(source)
	}
	if hasRequirementsWord(path.Base(source.Path), "dev", "development", "test", "tests", "testing", "lint", "doc", "docs") {
		r.scope, facts.Project.Development = dep.Development, true
	}
	for line := range requirementLines(tree.Whole(source.Text)) {
		r.read(source.Path, line)
	}
	if !strings.HasPrefix(path.Base(source.Path), "requirements") && isProse(facts) {
		*facts = dep.Facts{}
		facts.Unresolved(0, "most of its lines are not pip requirements, so it is taken for prose")
	}
	return nil
}

// isProse needs a file to have more lines that pip refuses than requirements, and no requirement with a version.
func isProse(facts *dep.Facts) bool {
	refused := 0
	for _, gap := range facts.Gaps {
		if gap.Reason == notARequirement {
			refused++
		}
	}
	return refused > len(facts.References) && !slices.ContainsFunc(facts.References, func(ref dep.Reference) bool { return ref.Spec != "" })
}

// requirementLines joins continued lines and drops comments. Each has the place at which it starts.
func requirementLines(text tree.Token) iter.Seq[tree.Token] {
	return func(yield func(tree.Token) bool) {
		var first tree.Token
		var joined strings.Builder
		text.Text += "\n"
		for line := range text.Split("\n") {
			if joined.Len() == 0 {
				first = line
			}
			content, _, _ := strings.Cut(" "+strings.ReplaceAll(line.Text, "\t", " "), " #")
			content, continues := strings.CutSuffix(strings.TrimRight(strings.TrimPrefix(content, " "), " "), "\\")
			joined.WriteString(content)
			if continues {
				continue
			}
			first.Text = joined.String()
			joined.Reset()
			if whole := first.TrimSpace(); whole.Text != "" && !yield(whole) {
				return
			}
		}
	}
}

// read takes one line of file, which is the source or a file that it includes, and records it at a line of the source.
func (r requirementsReader) read(file string, line tree.Token) {
	option, argument := cutPipOption(line.Text)
	switch option {
	case "", "-e", "--editable":
		written := line.Trim(`"' `).Suffix(argument)
		if option == "" {
			written = line // A quote at its end closes a marker's value.
		}
		written.Text = argument
		r.requirement(written)
	case "-r", "--requirement":
		r.include(file, line.Line, argument)
	case "-c", "--constraint":
		r.constrains = true
		r.include(file, line.Line, argument)
	}
}

func cutPipOption(line string) (option, argument string) {
	end := 0
	if strings.HasPrefix(line, "--") {
		end = strings.IndexAny(line+" ", " =")
	} else if strings.HasPrefix(line, "-") {
		end = min(2, len(line))
	}
	if end == 0 {
		return "", line
	}
	return line[:end], strings.Trim(line[end:], " =\"'")
}

// include reads the named file here, unless it has a name that gets it read on its own.
func (r requirementsReader) include(from string, number int, name string) {
	name = strings.TrimPrefix(name, "file:")
	if strings.Contains(name, "://") {
		r.facts.Unreadable(number, "the requirements at %s are not fetched", dep.WithoutCredentials(name))
		return
	}
	file, project := manifest.Beside(from, name), r.facts.Project
	if r.seen[file] {
		return
	}
	r.seen[file] = true
	text, err := r.source.Read(file)
	if err == nil {
		err = manifest.CheckLines(text, manifest.MaxStatements)
	}
	switch {
	case errors.Is(err, dep.ErrExcluded):
	case err != nil:
		r.facts.Unreadable(number, "the included file %s is not in the repository, or cannot be read", name)
	case !isRequirementsFile(file):
		for line := range requirementLines(tree.Token{Text: text, Line: number}) {
			r.read(file, line)
		}
	case r.constrains:
		project.PinnedBy = append(project.PinnedBy, file)
	default:
		project.Includes = append(project.Includes, file)
	}
}

func (r requirementsReader) requirement(written tree.Token) {
	text, _, _ := strings.Cut(written.Text, " -")
	first, _, _ := strings.Cut(text, " ")
	location, _, _ := strings.Cut(strings.TrimSuffix(first, ";"), "[")
	_, isArchive := cutArchiveEnding(location)
	ref, ok := parsePEP508(text, r.scope)
	switch {
	case ok && (ref.Origin != dep.Registry || !isArchive):
		if !isPythonFolder(ref) {
			r.add(written, ref)
		}
	case isArchive:
		r.address(written, location)
	case strings.Contains(first, "://") && !strings.Contains(first, "file://") || strings.HasPrefix(first, "git+git@"):
		r.address(written, first)
	case !strings.HasPrefix(first, ".") && !strings.ContainsAny(first, "/\\") && !strings.HasPrefix(first, "file:"):
		rejectRequirement(r.facts, written.Line, text)
	}
}

func (r requirementsReader) add(written tree.Token, ref dep.Reference) {
	name, spec := requirementTokens(written, ref)
	if r.constrains {
		r.facts.AddOverride(name, spec, dep.Override{Of: ref.Name, With: ref, Effect: dep.Narrows})
	} else {
		r.facts.Add(name, spec, ref)
	}
}

// address reads a bare URL or archive, which names its package in "#egg=" or in its file name.
func (r requirementsReader) address(written tree.Token, text string) {
	address, origin := pythonAddress(text)
	_, fragment, _ := strings.Cut(address, "#")
	options, _ := url.ParseQuery(fragment)
	name := options.Get("egg")
	if inFile, _, ok := archiveRelease(address); name == "" && ok {
		name = inFile
	}
	ref, ok := parsePEP508(name, r.scope)
	if !ok {
		r.facts.Unresolved(written.Line, "%s names no package: write it as NAME @ URL", address)
		return
	}
	ref.Spec, ref.Origin = address, origin
	r.add(written, withRelease(ref, address))
}
