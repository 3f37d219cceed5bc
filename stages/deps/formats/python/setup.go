package python

import (
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/tree"
	"github.com/blastradius/blastradius/stages/deps/formats/manifest"
)

const maxSetupDepth = 100

// setupScript finds the literal requirements of a setup.py without running it. Every branch of a condition counts.
type setupScript struct {
	tokens []pythonToken
	// places lists the tokens that spell each name or string.
	places map[string][]int
	// followed are the variables whose values have been collected.
	followed map[string]bool
	found    []pythonToken
	depth    int
}

func parseSetupScript(source dep.Source, facts *dep.Facts) error {
	if !manifest.Mentions(source.Text, "setuptools", "distutils", "install_requires", "skbuild") {
		return nil // Many programs have a module of this name.
	}
	if err := tree.Conflict(source.Text); err != nil {
		return err
	}
	s := setupScript{tokens: tokenizePython(source.Text), places: map[string][]int{}}
	for i, token := range s.tokens {
		s.places[token.text] = append(s.places[token.text], i)
	}
	if line := s.addArgument(facts, "install_requires", dep.Production); line > 0 {
		facts.Unlocked(line, "install_requires is computed, and setup.py is not run: write it as a list of strings, or add a lockfile")
	} else if line := s.unpackedArguments(); line > 0 && len(s.places["install_requires"]) == 0 {
		facts.Unlocked(line, "the arguments of setup() are computed, and setup.py is not run: give install_requires as a list of strings, or add a lockfile")
	}
	if line := s.addArgument(facts, "extras_require", dep.Production); line > 0 {
		facts.Unresolved(line, "extras_require is computed, so some optional dependencies are not examined")
	}
	if line := s.addArgument(facts, "tests_require", dep.Development); line > 0 {
		facts.Unresolved(line, "tests_require is computed, so some test dependencies are not examined")
	}
	declareSetupProject(facts, s.textArgument("name"), s.textArgument("version"))
	return nil
}

// textArgument gives a keyword argument of setup() that is a string, or a variable which is set to one just once.
func (s *setupScript) textArgument(keyword string) string {
	for _, call := range s.places["setup"] {
		depth := 0
		for i := call + 1; i < len(s.tokens) && s.at(call+1).isMark("(") && (depth > 0 || i == call+1); i++ {
			switch token := s.tokens[i]; {
			case token.isMark("([{"):
				depth++
			case token.isMark(")]}"):
				depth--
			case depth == 1 && token.kind == pythonName && token.text == keyword && s.at(i+1).isMark("=") && s.at(i+3).isMark(",)"):
				return s.textOf(s.at(i + 2))
			}
		}
	}
	return ""
}

func (s *setupScript) textOf(value pythonToken) string {
	if value.kind == pythonString {
		return value.text
	}
	assignments := slices.DeleteFunc(slices.Clone(s.places[value.text]), func(i int) bool { return !s.at(i+1).isMark("=") || s.at(i-1).isMark("(,") })
	if len(assignments) == 1 && s.at(assignments[0]+2).kind == pythonString && s.at(assignments[0]+3).isMark("\n") {
		return s.at(assignments[0] + 2).text
	}
	return ""
}

// addArgument records the requirements under a keyword. It returns the first line where they are not literal, or 0.
func (s *setupScript) addArgument(facts *dep.Facts, keyword string, scope dep.Scope) (computed int) {
	s.followed, s.found = map[string]bool{}, nil
	for _, i := range s.places[keyword] {
		if !s.use(i) && computed == 0 {
			computed = s.tokens[i].line
		}
	}
	for _, token := range s.found {
		lastLine := token.line + strings.Count(token.text, "\n")
		for line := range requirementLines(tree.Token{Text: strings.ReplaceAll(token.text, `\n`, "\n"), Line: token.line, Column: token.column}) {
			line.Line = min(line.Line, lastLine)
			addRequirement(facts, line, scope)
		}
	}
	return computed
}

// unpackedArguments is the line of a "**" among the arguments of setup(), or 0.
func (s *setupScript) unpackedArguments() int {
	for _, call := range s.places["setup"] {
		depth := 0
		for i := call + 1; i < len(s.tokens) && (depth > 0 || i == call+1); i++ {
			switch token := s.tokens[i]; {
			case token.isMark("([{"):
				depth++
			case token.isMark(")]}"):
				depth--
			case depth == 1 && token.isMark("*") && s.at(i+1).isMark("*") && s.at(i-1).isMark("(,"):
				return token.line
			}
		}
	}
	return 0
}

func (s *setupScript) at(i int) pythonToken {
	if i < 0 || i >= len(s.tokens) {
		return pythonToken{text: "\n"}
	}
	return s.tokens[i]
}

// use collects what one mention of a variable or key puts into it, and reports whether that is literal.
func (s *setupScript) use(i int) bool {
	next := i + 1
	isKey := s.at(i).kind == pythonString
	switch {
	case isKey && s.at(next).isMark(":"):
		return s.whole(next + 1)
	case isKey && !s.at(next).isMark("]"):
		return false
	case isKey:
		next++
	case s.at(next).isMark("[") && s.at(next+2).isMark("]"):
		next += 3
	}
	switch token := s.at(next); {
	case token.isMark("=") && !s.at(next+1).isMark("="):
		return s.whole(next + 1)
	case token.isMark("+") && s.at(next+1).isMark("="):
		return s.whole(next + 2)
	case token.isMark("."):
		_, ok := s.term(next + 2)
		return ok && slices.Contains([]string{"append", "extend", "update"}, s.at(next+1).text)
	default:
		// A function may change a list that it is given, and "as" or "for" binds the name to something else.
		isPassed := s.at(i-1).isMark("(") && s.at(i-2).kind == pythonName && !slices.Contains([]string{"extend", "append", "print"}, s.at(i-2).text)
		return !isPassed && !token.isMark("[:") && !slices.Contains([]string{"as", "for", "import", "def"}, s.at(i-1).text)
	}
}

// whole reads an expression that must end where its argument or statement does.
func (s *setupScript) whole(i int) bool {
	end, ok := s.sum(i)
	return ok && s.at(end).isMark(",)}\n;")
}

func (s *setupScript) sum(i int) (end int, ok bool) {
	end, ok = s.term(i)
	for ok && s.at(end).isMark("+") {
		if s.at(end-1).kind == pythonString {
			return end, false
		}
		end, ok = s.term(end + 1)
	}
	return end, ok
}

func (s *setupScript) term(i int) (end int, ok bool) {
	s.depth++
	defer func() { s.depth-- }()
	switch token := s.at(i); {
	case s.depth > maxSetupDepth:
		return i, false
	case token.kind == pythonString:
		if !s.at(i + 1).isMark("+%.") {
			s.found = append(s.found, token)
		}
		return i + 1, true
	case token.isMark("([{"):
		return s.collection(i + 1)
	case token.isMark("*"):
		return s.term(i + 1)
	case token.text == "dict" && s.at(i+1).isMark("("):
		return s.collection(i + 2)
	case token.kind == pythonName:
		return i + 1, token.text == "None" || s.variable(token.text)
	default:
		return i, false
	}
}

// collection reads the items of a list, tuple or dictionary, from the first to the closing bracket.
func (s *setupScript) collection(i int) (end int, ok bool) {
	for !s.at(i).isMark(")]}") {
		if s.at(i + 1).isMark(":=") {
			i += 2
		}
		i, ok = s.sum(i)
		if !ok || !s.at(i).isMark(",)]}") {
			return i, false
		}
		if s.at(i).isMark(",") {
			i++
		}
	}
	return i + 1, true
}

// variable collects every value that the file gives a name, and reports whether there is one and all are literal.
func (s *setupScript) variable(name string) bool {
	if s.followed[name] {
		return true
	}
	s.followed[name] = true
	assigned, literal := false, true
	for _, i := range s.places[name] {
		if s.at(i).kind != pythonName || s.at(i-1).isMark(".") {
			continue
		}
		// The keyword of an argument is no assignment, and may well spell the variable's name.
		if s.at(i + 1).isMark("=") {
			if s.at(i - 1).isMark("(,") {
				continue
			}
			assigned = true
		}
		literal = s.use(i) && literal
	}
	return assigned && literal
}
