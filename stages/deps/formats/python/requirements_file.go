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
	if path.Base(path.Dir(file)) == "requirements" {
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
	for number, line := range requirementLines(source.Text) {
		r.read(source.Path, number, line)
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

// requirementLines joins continued lines and drops comments. Each comes with the number of its first line.
func requirementLines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		var joined strings.Builder
		first := 1
		number := 0
		for line := range strings.SplitSeq(text+"\n", "\n") {
			number++
			line, _, _ = strings.Cut(" "+strings.ReplaceAll(line, "\t", " "), " #")
			line, continues := strings.CutSuffix(strings.TrimRight(strings.TrimPrefix(line, " "), " "), "\\")
			if joined.WriteString(line); continues {
				continue
			}
			if whole := strings.TrimSpace(joined.String()); whole != "" && !yield(first, whole) {
				return
			}
			joined.Reset()
			first = number + 1
		}
	}
}

// read takes one line of file, which is the source or a file that it includes, and records it at a line of the source.
func (r requirementsReader) read(file string, number int, line string) {
	option, argument := cutPipOption(line)
	switch option {
	case "", "-e", "--editable":
		r.requirement(number, argument)
	case "-r", "--requirement":
		r.include(file, number, argument)
	case "-c", "--constraint":
		r.constrains = true
		r.include(file, number, argument)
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
		for _, line := range requirementLines(text) {
			r.read(file, number, line)
		}
	case r.constrains:
		project.PinnedBy = append(project.PinnedBy, file)
	default:
		project.Includes = append(project.Includes, file)
	}
}

func (r requirementsReader) requirement(number int, text string) {
	text, _, _ = strings.Cut(text, " -")
	first, _, _ := strings.Cut(text, " ")
	location, _, _ := strings.Cut(strings.TrimSuffix(first, ";"), "[")
	_, isArchive := cutArchiveEnding(location)
	ref, ok := parsePEP508(text, r.scope)
	switch {
	case ok && (ref.Origin != dep.Registry || !isArchive):
		if !isPythonFolder(ref) {
			r.add(number, ref)
		}
	case isArchive:
		r.address(number, location)
	case strings.Contains(first, "://") && !strings.Contains(first, "file://") || strings.HasPrefix(first, "git+git@"):
		r.address(number, first)
	case !strings.HasPrefix(first, ".") && !strings.ContainsAny(first, "/\\") && !strings.HasPrefix(first, "file:"):
		rejectRequirement(r.facts, number, text)
	}
}

func (r requirementsReader) add(number int, ref dep.Reference) {
	if r.constrains {
		r.facts.AddOverride(number, dep.Override{Of: ref.Name, With: ref, Effect: dep.Narrows})
	} else {
		r.facts.Add(number, ref)
	}
}

// address reads a bare URL or archive, which names its package in "#egg=" or in its file name.
func (r requirementsReader) address(number int, text string) {
	address, origin := pythonAddress(text)
	_, fragment, _ := strings.Cut(address, "#")
	options, _ := url.ParseQuery(fragment)
	name := options.Get("egg")
	if inFile, _, ok := archiveRelease(address); name == "" && ok {
		name = inFile
	}
	ref, ok := parsePEP508(name, r.scope)
	if !ok {
		r.facts.Unresolved(number, "%s names no package: write it as NAME @ URL", address)
		return
	}
	ref.Spec, ref.Origin = address, origin
	r.add(number, withRelease(ref, address))
}
