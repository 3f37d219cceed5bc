package shell

import (
	"errors"
	"io"
	"io/fs"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"

	"github.com/blastradius/blastradius/internal/shell/world"
)

// expansion is the setting of one expansion, and what was noticed during it.
type expansion struct {
	expand.Config
	shell *Shell
	// defaulted holds the variables that are given a default, and so may be taken for unset.
	defaulted           map[string]bool
	matched, sawUnknown bool
}

func (s *Shell) expansion(node syntax.Node) *expansion {
	e := &expansion{shell: s, defaulted: map[string]bool{}}
	syntax.Walk(node, func(node syntax.Node) bool {
		if p, ok := node.(*syntax.ParamExp); ok && p.Exp != nil && p.Param != nil && strings.ContainsAny(p.Exp.Op.String(), "-=+") {
			e.defaulted[p.Param.Value] = true
		}
		return true
	})
	e.Config = expand.Config{
		Env: e, CmdSubst: e.substitute, ProcSubst: e.pipe,
		GlobStar: s.set["globstar"], DotGlob: s.set["dotglob"], NullGlob: s.set["nullglob"], ExtGlob: true, NoCaseGlob: s.set["nocaseglob"],
	}
	if !s.set["noglob"] && s.Away == "" {
		e.ReadDir2 = func(path string) ([]fs.DirEntry, error) {
			e.matched = true
			return s.ReadDir(path)
		}
	}
	return e
}

func (e *expansion) Get(name string) expand.Variable {
	variable := e.shell.variable(name)
	if !variable.Declared() && !e.defaulted[name] && name != "IFS" && !strings.HasPrefix(name, "HOME ") {
		variable = text(Unknown)
	}
	e.sawUnknown = e.sawUnknown || name != "PWD" && !world.Known(variable.Str)
	return variable
}

func (e *expansion) Each(func(string, expand.Variable) bool) {}

func (e *expansion) Set(name string, variable expand.Variable) error {
	e.shell.vars[name] = variable
	return nil
}

func (e *expansion) substitute(w io.Writer, substitution *syntax.CmdSubst) error {
	out := e.capture(substitution.Stmts).Rest()
	e.sawUnknown = e.sawUnknown || !world.Known(out)
	_, err := io.WriteString(w, out)
	return err
}

func (e *expansion) capture(statements []*syntax.Stmt) *Stream {
	s, step := e.shell, e.shell.Step
	out, status := s.Capture(func(sub *Shell) Status {
		if len(statements) == 1 && statements[0].Cmd == nil && len(statements[0].Redirs) == 1 { // $(<file)
			text, _ := sub.Read(sub.Path(sub.literal(statements[0].Redirs[0].Word)))
			sub.Out.Print(text)
			return Success
		}
		return sub.statements(statements)
	})
	s.last, s.Step, e.matched = status, step, true
	return out
}

// pipe keeps what a process substitution prints in a file that only the picture has.
func (e *expansion) pipe(substitution *syntax.ProcSubst) (string, error) {
	return e.shell.Pipe(e.capture(substitution.Stmts).Content()), nil
}

// fields expands words. It also says whether a pattern or a program had a part in choosing them.
func (s *Shell) fields(words ...*syntax.Word) (fields []string, matched bool) {
	const mostFields = 1000000
	for _, word := range words {
		if literal := word.Lit(); literal != "" && !strings.ContainsAny(literal, "*?[{~\\") {
			fields = append(fields, literal)
			continue
		}
		e, start := s.expansion(word), len(fields)
		for field, err := range expand.FieldsSeq(&e.Config, word) {
			if errors.Is(err, fs.ErrNotExist) && world.Known(s.Dir) && !e.sawUnknown {
				e.ReadDir2 = nil // A pattern in a folder that is absent stays as it is.
				unmatched, _ := expand.Fields(&e.Config, word)
				fields = append(fields[:start], unmatched...)
				break
			}
			if err != nil || len(fields) > mostFields {
				fields = append(fields, Unknown)
				break
			}
			fields = append(fields, field)
		}
		matched = matched || e.matched
	}
	return fields, matched
}

func (s *Shell) literal(word *syntax.Word) string { return s.single(word, expand.Literal) }

func (s *Shell) single(word *syntax.Word, how func(*expand.Config, *syntax.Word) (string, error)) string {
	if word == nil {
		return ""
	}
	value, err := how(&s.expansion(word).Config, word)
	if err != nil {
		return Unknown
	}
	return value
}

// Matcher compiles a shell pattern in which "*" also matches "/". A malformed one matches only itself.
func Matcher(glob string) func(string) bool {
	if pattern.HasMeta(glob, 0) || strings.Contains(glob, "\\") {
		if expression, err := pattern.Regexp(glob, pattern.EntireString); err == nil {
			if compiled, err := regexp.Compile(expression); err == nil {
				return compiled.MatchString
			}
		}
	}
	return func(name string) bool { return name == glob }
}
