package extract

import (
	"iter"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
)

func isRequirementsFile(file string) bool {
	if !strings.HasSuffix(file, ".txt") && !strings.HasSuffix(file, ".in") && !strings.HasSuffix(file, ".pip") {
		return false
	}
	return hasRequirementsWord(path.Base(file), "requirements", "constraints") ||
		path.Base(path.Dir(file)) == "requirements" && !hasRequirementsWord(path.Base(file), "readme", "license")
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
}

func parseRequirements(source dep.Source, facts *dep.Facts) error {
	if err := tree.Conflict(source.Text); err != nil {
		return err
	}
	facts.Project = &dep.Project{}
	if stem, isInput := strings.CutSuffix(source.Path, ".in"); isInput {
		facts.Project.PinnedBy = []string{stem + ".txt"}
	}
	r := requirementsReader{source: source, facts: facts, seen: map[string]bool{}}
	if hasRequirementsWord(path.Base(source.Path), "dev", "development", "test", "tests", "testing", "lint", "doc", "docs") {
		r.scope = dep.Development
	}
	for number, line := range requirementLines(source.Text) {
		r.read(source.Path, number, line)
	}
	if len(facts.Gaps) > len(facts.References) && !strings.HasPrefix(path.Base(source.Path), "requirements") &&
		slices.ContainsFunc(facts.Gaps, func(gap dep.Gap) bool { return gap.Decisive }) {
		*facts = dep.Facts{}
		facts.Unresolved(0, "most of its lines are not pip requirements, so it is taken for prose")
	}
	return nil
}

// requirementLines joins continued lines and drops comments. Each comes with the number of its first line.
func requirementLines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		var joined strings.Builder
		first := 1
		for i, line := range strings.Split(text+"\n", "\n") {
			line, _, _ = strings.Cut(" "+strings.ReplaceAll(line, "\t", " "), " #")
			line, continues := strings.CutSuffix(strings.TrimRight(strings.TrimPrefix(line, " "), " "), "\\")
			if joined.WriteString(line); continues {
				continue
			}
			if whole := strings.TrimSpace(joined.String()); whole != "" && !yield(first, whole) {
				return
			}
			joined.Reset()
			first = i + 2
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
		r.facts.Project.PinnedBy = append(r.facts.Project.PinnedBy, r.include(file, number, argument))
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

// include returns the named file's path, and reads it here unless it has a name that gets it read on its own.
func (r requirementsReader) include(from string, number int, name string) string {
	if strings.Contains(name, "://") {
		r.facts.Unresolved(number, "the requirements at %s are not fetched", dep.WithoutCredentials(name))
		return ""
	}
	file := path.Join(path.Dir(from), name)
	if r.seen[file] {
		return file
	}
	r.seen[file] = true
	text, err := r.source.Read(file)
	if err != nil {
		r.facts.Unresolved(number, "the included file %s is not in the repository, or cannot be read", name)
	} else if !isRequirementsFile(file) {
		for _, line := range requirementLines(text) {
			r.read(file, number, line)
		}
	}
	return file
}

func (r requirementsReader) requirement(number int, text string) {
	text, _, _ = strings.Cut(text, " -")
	first, _, _ := strings.Cut(text, " ")
	isFile := strings.HasSuffix(first, ".whl") || strings.HasSuffix(first, ".tar.gz") || strings.HasSuffix(first, ".zip")
	ref, ok := parsePEP508(text, r.scope)
	switch {
	case ok && (ref.Origin != dep.Registry || !isFile):
		if !isPythonPath(ref) {
			r.facts.Add(number, ref)
		}
	case strings.Contains(first, "://") && !strings.Contains(first, "file://") || strings.HasPrefix(first, "git+git@"):
		r.address(number, first)
	case !isFile && !strings.HasPrefix(first, ".") && !strings.ContainsAny(first, "/\\") && !strings.HasPrefix(first, "file:"):
		rejectRequirement(r.facts, number, text)
	}
}

// address reads a bare URL, which names its package in "#egg=" or as a wheel's file name does.
func (r requirementsReader) address(number int, text string) {
	address, origin := pythonAddress(text)
	file, fragment, _ := strings.Cut(address, "#")
	options, _ := url.ParseQuery(fragment)
	name := options.Get("egg")
	if name == "" && strings.HasSuffix(file, ".whl") {
		name, _, _ = strings.Cut(path.Base(file), "-")
	}
	ref, ok := parsePEP508(name, r.scope)
	if !ok {
		r.facts.Unresolved(number, "%s names no package: write it as NAME @ URL", address)
		return
	}
	ref.Spec, ref.Origin = address, origin
	r.facts.Add(number, ref)
}
