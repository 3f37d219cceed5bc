package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/blastradius/blastradius/internal/shell/world"
	textfile "github.com/blastradius/blastradius/internal/text"
)

// script is the text being followed.
type script struct {
	text string
	// via is the command of the line that led to a file's text; empty within the line itself.
	via string
}

// Script follows text in a new shell process. The parameters start with $0.
func (s *Shell) Script(text string, params ...string) Status {
	sub := s.Sub()
	sub.params, sub.set, sub.funcs, sub.tested = append([]string{"sh"}, params[min(1, len(params)):]...), map[string]bool{}, map[string]function{}, 0
	if len(params) > 0 {
		sub.params[0] = params[0]
	}
	defer sub.finish()
	return sub.Eval(text)
}

// FromFile is a subshell for text that a project's file holds, and the line does not.
func (s *Shell) FromFile() *Shell {
	sub := s.Sub()
	if sub.script.via == "" {
		sub.script.via = s.Step.Text
	}
	return sub
}

// InFile reports whether the running command comes from a project's file, and not from the line.
func (s *Shell) InFile() bool { return s.script.via != "" }

// Eval follows text in this shell.
func (s *Shell) Eval(text string) Status {
	const deepest = 24
	if s.depth >= deepest {
		s.Gap("it calls itself too deeply to follow")
		return Maybe
	}
	statements, ok := parse(text)
	if !ok {
		s.Unparsed = append(s.Unparsed, text)
	}
	outer, step := s.script, s.Step
	s.script.text = text
	s.depth++
	defer func() { s.script, s.Step, s.depth = outer, step, s.depth-1 }()
	return s.statements(statements)
}

// parse gives the statements before any mistake, since a shell runs those.
func parse(text string) (statements []*syntax.Stmt, ok bool) {
	const mostNesting = 20000
	if strings.Count(text, "(")+strings.Count(text, "{") > mostNesting {
		return nil, false
	}
	for _, language := range []syntax.LangVariant{syntax.LangBash, syntax.LangZsh} {
		file, err := syntax.NewParser(syntax.Variant(language)).Parse(strings.NewReader(text), "")
		if err == nil {
			return file.Stmts, true
		}
		if file != nil && statements == nil {
			statements = file.Stmts
		}
	}
	return statements, false
}

func (s *Shell) finish() {
	for _, trap := range s.traps {
		s.flow = onward
		s.Eval(trap)
	}
}

// ScriptText reads a script, unless the line is only being looked over.
func (s *Shell) ScriptText(name string) (string, bool) {
	if s.run.observe != nil && !s.run.opensScripts {
		return "", false
	}
	script, _ := s.Read(s.Path(name))
	if script == Unknown {
		s.Gap("the script " + name + " cannot be read")
	}
	return textfile.Normal(script), script != Unknown
}

// interpreter is sh and its kin.
func (s *Shell) interpreter(c Command) Status {
	o := Leading(c.Args, "-o -O --rcfile --init-file")
	prelude := ""
	if o.Has("-e") {
		prelude = "set -e;"
	}
	for _, option := range o.Values("-O") {
		prelude += "shopt -s " + option + ";"
	}
	switch {
	case o.Has("-n --version --help"):
		return Maybe
	case o.Has("-c") && len(o.Operands) > 0:
		return s.Script(prelude+o.Operands[0], o.Operands[1:]...)
	case o.Has("-s") || len(o.Operands) == 0 || o.Operands[0] == "-":
		return s.Script(prelude+s.In.Rest(), append([]string{c.Name}, o.Operands...)...)
	}
	s.announce(append([]string{c.Name}, c.Args...))
	if node := s.Follow(s.Path(o.Operands[0])); node.IsFile() && node.Transient {
		return s.Script(prelude+world.Text(node.Content()), o.Operands...)
	}
	if script, ok := s.ScriptText(o.Operands[0]); ok {
		return s.FromFile().Script(prelude+script, o.Operands...)
	}
	return s.Unfollowed()
}

func (s *Shell) source(args []string) Status {
	if len(args) == 0 {
		return Failure
	}
	script, ok := s.ScriptText(args[0])
	if !ok {
		return s.Unfollowed()
	}
	outer, params := s.script, s.params
	if s.script.via == "" {
		s.script.via = s.Step.Text
	}
	if len(args) > 1 {
		s.params = append([]string{params[0]}, args[1:]...)
	}
	name := s.variable("BASH_SOURCE")
	s.Setenv("BASH_SOURCE", args[0])
	status := s.Eval(script)
	s.script, s.params, s.vars["BASH_SOURCE"] = outer, params, name
	if s.flow == returning {
		s.flow = onward
	}
	return status
}
