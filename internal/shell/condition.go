package shell

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/blastradius/blastradius/internal/shell/world"
)

// testWords is test and [.
func (s *Shell) testWords(args []string) Status {
	if len(args) > 0 && args[len(args)-1] == "]" {
		args = args[:len(args)-1]
	}
	if i := slices.Index(args, "-o"); i > 0 && len(args) > 3 {
		return or(s.testWords(args[:i]), s.testWords(args[i+1:]))
	}
	if i := slices.Index(args, "-a"); i > 0 && len(args) > 3 {
		return And(s.testWords(args[:i]), s.testWords(args[i+1:]))
	}
	switch {
	case len(args) == 0:
		return Failure
	case len(args) == 1:
		return s.unary("-n", args[0])
	case args[0] == "!":
		return Not(s.testWords(args[1:]))
	case len(args) == 2:
		return s.unary(args[0], args[1])
	case len(args) == 3:
		return compare(args[0], args[1], args[2])
	}
	return Maybe
}

// testExpression is [[ ]].
func (s *Shell) testExpression(expression syntax.TestExpr) Status {
	switch e := expression.(type) {
	case *syntax.Word:
		return s.unary("-n", s.literal(e))
	case *syntax.ParenTest:
		return s.testExpression(e.X)
	case *syntax.UnaryTest:
		if word, ok := e.X.(*syntax.Word); ok && e.Op != syntax.TsNot {
			return s.unary(e.Op.String(), s.literal(word))
		}
		return Not(s.testExpression(e.X))
	case *syntax.BinaryTest:
		return s.binaryTest(e)
	}
	return Maybe
}

func (s *Shell) binaryTest(e *syntax.BinaryTest) Status {
	left, isWord := e.X.(*syntax.Word)
	right, areWords := e.Y.(*syntax.Word)
	switch {
	case e.Op == syntax.AndTest:
		return And(s.testExpression(e.X), s.testExpression(e.Y))
	case e.Op == syntax.OrTest:
		return or(s.testExpression(e.X), s.testExpression(e.Y))
	case !isWord || !areWords:
		return Maybe
	case e.Op == syntax.TsMatch || e.Op == syntax.TsMatchShort:
		return s.matches(s.literal(left), right)
	case e.Op == syntax.TsNoMatch:
		return Not(s.matches(s.literal(left), right))
	}
	return compare(s.literal(left), e.Op.String(), s.literal(right))
}

func (s *Shell) unary(operator, operand string) Status {
	switch {
	case !world.Known(operand):
		return Maybe
	case operator == "-n" || operator == "-z":
		return StatusOf((operand == "") == (operator == "-z"))
	case !slices.Contains(strings.Fields("-e -a -f -d -L -h -s -r -w -x"), operator):
		return Maybe
	}
	path := s.Path(operand)
	node := s.Follow(path)
	switch {
	case operator == "-L" || operator == "-h":
		return StatusOf(s.Find(path).IsLink())
	case node == nil && (s.Opaque || !world.Known(path)):
		return Maybe
	case node == nil:
		return Failure
	case operator == "-f":
		return StatusOf(node.IsFile())
	case operator == "-d":
		return StatusOf(node.IsDir())
	case operator == "-s" && node.Info() != nil:
		return StatusOf(node.Size() > 0)
	case operator == "-x" || operator == "-s":
		return Maybe
	}
	return Success
}

func compare(left, operator, right string) Status {
	if !world.Known(left, right) {
		return Maybe
	}
	switch operator {
	case "=", "==", "!=":
		return StatusOf((left == right) == (operator != "!="))
	case "=~":
		if matched, err := regexp.MatchString(right, left); err == nil {
			return StatusOf(matched)
		}
	}
	a, errLeft := strconv.Atoi(left)
	b, errRight := strconv.Atoi(right)
	orders, ok := map[string][]int{"-eq": {0}, "-ne": {-1, 1}, "-lt": {-1}, "-le": {-1, 0}, "-gt": {1}, "-ge": {0, 1}}[operator]
	if !ok || errLeft != nil || errRight != nil {
		return Maybe
	}
	return StatusOf(slices.Contains(orders, cmp.Compare(a, b)))
}

func (s *Shell) cases(c *syntax.CaseClause) Status {
	subject := s.literal(c.Word)
	for _, item := range c.Items {
		status := Failure
		for _, pattern := range item.Patterns {
			status = or(status, s.matches(subject, pattern))
		}
		switch s.settle(status) {
		case Failure:
		case Maybe:
			s.Sub().perhaps(item.Stmts...)
		case Success:
			status = s.statements(item.Stmts)
			if item.Op == syntax.Break {
				return status
			}
		}
	}
	return Success
}

func (s *Shell) matches(subject string, word *syntax.Word) Status {
	pattern, err := expand.Pattern(&s.expansion(word).Config, word)
	if pattern != "*" && (err != nil || !world.Known(subject, pattern)) {
		return Maybe
	}
	return StatusOf(Matcher(pattern)(subject))
}

func (s *Shell) arithmetic(expression syntax.ArithmExpr) Status {
	if expression == nil {
		return Maybe
	}
	e := s.expansion(expression)
	if value, err := expand.Arithm(&e.Config, expression); err == nil && !e.sawUnknown {
		return StatusOf(value != 0)
	}
	return Maybe
}
