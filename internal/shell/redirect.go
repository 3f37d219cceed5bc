package shell

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/blastradius/blastradius/internal/shell/world"
)

// redirections is what a statement's redirections have opened.
type redirections struct {
	Call
	// file takes standard output; empty for none.
	file    string
	appends bool
}

// redirected expands a command's words before it opens its files, as a shell does.
func (s *Shell) redirected(statement *syntax.Stmt) Status {
	simple, isSimple := statement.Cmd.(*syntax.CallExpr)
	var words []string
	if isSimple || len(statement.Redirs) > 0 {
		step := s.step(statement)
		s.Step = step
		if isSimple {
			words, step.Matched = s.fields(simple.Args...)
		}
		step.Matched = step.Matched || s.set[looping]
	}
	in, out := s.In, s.Out
	defer func() { s.In, s.Out = in, out }()
	var opened redirections
	for _, redirect := range statement.Redirs {
		if !s.open(redirect, &opened) && s.run.observe == nil {
			return Failure
		}
	}
	if len(opened.Reads)+len(opened.Writes) > 0 && s.run.observe != nil {
		s.run.opened = opened.Call
		defer s.announce(nil)
	}
	if opened.file != "" {
		defer s.flush(opened, s.Out)
	}
	if isSimple {
		return s.simple(simple, words)
	}
	return s.compound(statement.Cmd)
}

// step quotes the first line of a statement, without its terminator.
func (s *Shell) step(statement *syntax.Stmt) *world.Step {
	source := s.script.text[min(int(statement.Pos().Offset()), len(s.script.text)):min(int(statement.End().Offset()), len(s.script.text))]
	source, _, _ = strings.Cut(strings.ReplaceAll(source, "\\\n", ""), "\n")
	if statement.Semicolon.IsValid() {
		source = strings.TrimRight(source, ";& ")
	}
	if source == Unknown {
		source = s.Step.Text // The command that would run it says more.
	}
	return &world.Step{Text: source, Via: s.script.via, Builds: s.Builds}
}

func (s *Shell) open(redirect *syntax.Redirect, opened *redirections) bool {
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		s.In = NewStream(s.single(redirect.Hdoc, expand.Document))
		return true
	case syntax.WordHdoc:
		s.In = NewStream(s.literal(redirect.Word) + "\n")
		return true
	case syntax.DplIn, syntax.RdrInOut:
		return true
	}
	names, _ := s.fields(redirect.Word)
	if len(names) != 1 {
		return false
	}
	path := s.Path(names[0])
	if redirect.Op == syntax.RdrIn {
		opened.Reads = append(opened.Reads, path)
		return s.openInput(path)
	}
	if redirect.N == nil || redirect.N.Value == "1" {
		s.Out = &Stream{unheard: isSink(names[0])}
	}
	if redirect.Op == syntax.DplOut && strings.Trim(names[0], "0123456789-") == "" || isSink(names[0]) {
		return true
	}
	opened.Writes = append(opened.Writes, path)
	appends := redirect.Op == syntax.AppOut || redirect.Op == syntax.AppAll
	if redirect.N == nil || redirect.N.Value == "1" {
		opened.file, opened.appends = path, appends
	}
	if appends {
		return s.Append(path, &world.Content{})
	}
	protected := s.set["noclobber"] && redirect.Op == syntax.RdrOut && s.Follow(path).IsFile()
	return !protected && s.Empty(path)
}

func (s *Shell) openInput(path string) bool {
	s.In = &Stream{}
	node := s.Follow(path)
	if node.IsFile() {
		s.In.Copy(node.Content())
	} else if node == nil {
		s.In.Print(Unknown)
	}
	return node != nil || s.Opaque || !world.Known(path)
}

// flush gives the file what the command printed. Opening it has already emptied it.
func (s *Shell) flush(opened redirections, out *Stream) {
	if opened.appends {
		s.Append(opened.file, out.Content())
	} else if s.Follow(opened.file).IsFile() {
		s.Edit(opened.file, func(*world.Content) *world.Content { return out.Content() })
	}
}
