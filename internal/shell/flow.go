package shell

import (
	"errors"
	"strconv"

	"mvdan.cc/sh/v3/syntax"
)

// flow says where control is going.
type flow uint8

const (
	onward flow = iota
	continuing
	breaking
	returning
	exiting
)

func (s *Shell) statements(list []*syntax.Stmt) (status Status) {
	for _, statement := range list {
		if s.flow != onward {
			break
		}
		status = s.statement(statement)
	}
	return status
}

func (s *Shell) statement(statement *syntax.Stmt) Status {
	const mostStatements = 200000
	s.run.statements++
	if s.run.statements > mostStatements {
		s.Fail(errors.New("it runs too many commands to follow"))
	}
	if s.Stopped() {
		s.flow = exiting
		return Maybe
	}
	if statement.Background {
		s = s.Sub()
	}
	status := s.redirected(statement)
	_, isList := statement.Cmd.(*syntax.BinaryCmd)
	if statement.Negated {
		status = Not(status)
	} else if status == Failure && s.set["errexit"] && s.tested == 0 && !isList && s.run.observe == nil {
		s.flow = exiting
	}
	s.last = status
	return status
}

func (s *Shell) compound(command syntax.Command) Status {
	switch c := command.(type) {
	case *syntax.Block:
		return s.statements(c.Stmts)
	case *syntax.Subshell:
		sub := s.Sub()
		defer sub.finish()
		return sub.statements(c.Stmts)
	case *syntax.BinaryCmd:
		return s.binary(c)
	case *syntax.IfClause:
		return s.conditional(c)
	case *syntax.WhileClause:
		return s.while(c)
	case *syntax.ForClause:
		return s.forEach(c)
	case *syntax.CaseClause:
		return s.cases(c)
	case *syntax.FuncDecl:
		if c.Name != nil {
			s.funcs[c.Name.Value] = function{c.Body, s.script}
		}
	case *syntax.DeclClause:
		s.declare(c)
	case *syntax.TestClause:
		return s.testExpression(c.X)
	case *syntax.ArithmCmd:
		return s.arithmetic(c.X)
	case *syntax.LetClause:
		return s.arithmetic(c.Exprs[0])
	case *syntax.TimeClause:
		if c.Stmt != nil {
			return s.statement(c.Stmt)
		}
	case *syntax.CoprocClause:
		return s.Sub().statement(c.Stmt)
	}
	return Success
}

// test runs a condition, and settles an unknown outcome as the line is told to.
func (s *Shell) test(condition ...*syntax.Stmt) Status {
	s.tested++
	status := s.statements(condition)
	s.tested--
	return s.settle(status)
}

func (s *Shell) settle(status Status) Status {
	if s.run.observe != nil {
		return Maybe
	}
	if status == Maybe {
		s.run.guessed = true
		return s.run.Assume
	}
	return status
}

// perhaps runs a branch that may not be taken, so an exit in it ends only the branch.
func (s *Shell) perhaps(branch ...*syntax.Stmt) {
	s.statements(branch)
	s.flow = onward
}

func (s *Shell) binary(c *syntax.BinaryCmd) Status {
	if c.Op == syntax.Pipe || c.Op == syntax.PipeAll {
		out, _ := s.Capture(func(left *Shell) Status {
			left.Out.unheard = !s.Heard() && onlyShows(c.Y)
			return left.statement(c.X)
		})
		right := s.Sub()
		right.In = out
		return right.statement(c.Y)
	}
	switch first := s.test(c.X); {
	case s.flow != onward:
		return first
	case first == Maybe:
		s.perhaps(c.Y)
		return Maybe
	case (first == Success) == (c.Op == syntax.AndStmt):
		return s.statement(c.Y)
	default:
		return first
	}
}

// onlyShows reports whether a pipeline's stage can do nothing with its input but pass it on.
func onlyShows(stage *syntax.Stmt) bool {
	call, ok := stage.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && len(stage.Redirs) == 0 && OneOf(call.Args[0].Lit(), "head tail grep rg wc sort uniq cut tr less more cat jq column awk")
}

func (s *Shell) conditional(c *syntax.IfClause) Status {
	if c == nil {
		return Success
	}
	if len(c.Cond) == 0 {
		return s.statements(c.Then)
	}
	switch s.test(c.Cond...) {
	case Success:
		return s.statements(c.Then)
	case Failure:
		return s.conditional(c.Else)
	}
	if c.Else == nil {
		s.perhaps(c.Then...)
	} else {
		s.Sub().perhaps(c.Then...)
		s.conditional(c.Else)
		s.flow = onward
	}
	return Maybe
}

// leave is break, continue, return and exit.
func (s *Shell) leave(to flow, args []string) Status {
	if s.run.observe == nil {
		s.flow = to
	}
	if to < returning {
		return Success
	} else if len(args) == 0 {
		return s.last
	} else if code, err := strconv.Atoi(args[0]); err == nil {
		return StatusOf(code == 0)
	}
	return Maybe
}
