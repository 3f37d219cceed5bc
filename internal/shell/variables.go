package shell

import (
	"strconv"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/blastradius/blastradius/internal/shell/world"
)

func text(value string) expand.Variable {
	return expand.Variable{Set: true, Kind: expand.String, Str: value}
}

// variable is undeclared when neither the line nor our own environment has it: the agent's shell may.
func (s *Shell) variable(name string) expand.Variable {
	if variable, ok := s.vars[name]; ok {
		return variable
	}
	if n, err := strconv.Atoi(name); err == nil && n >= 0 {
		if n < len(s.params) {
			return text(s.params[n])
		}
		return unset()
	}
	switch name {
	case "@", "*":
		return expand.Variable{Set: true, Kind: expand.Indexed, List: append([]string{}, s.params[1:]...)}
	case "#":
		return text(strconv.Itoa(len(s.params) - 1))
	case "?":
		return text([...]string{"0", "1", Unknown}[s.last])
	case "$", "RANDOM", "BASHPID":
		return text(Fresh)
	case "PWD":
		return text(s.Dir)
	case "BASH_SOURCE":
		return text(s.params[0])
	case "HOME":
		if s.Home != "" && s.Away == "" {
			return text(s.Home)
		}
	case "OLDPWD", "IFS":
		return expand.Variable{}
	}
	if value := s.run.Getenv(name); value != "" && s.Away == "" {
		return text(value)
	}
	return expand.Variable{}
}

// unset is a variable that is known to have no value.
func unset() expand.Variable { return expand.Variable{Local: true} }

// Fresh is a number that no file's name is likely to have.
const Fresh = "7305918264"

// Getenv is empty for a variable that is not known to be set.
func (s *Shell) Getenv(name string) string { return s.variable(name).String() }

// Setenv sets a variable.
func (s *Shell) Setenv(name, value string) { s.vars[name] = text(value) }

// Assigned lists the variables that the line has exported with known values, as NAME=value.
func (s *Shell) Assigned() (assigned []string) {
	for name, variable := range s.vars {
		if variable.Exported && variable.Kind == expand.String && world.Known(variable.Str) {
			assigned = append(assigned, name+"="+variable.Str)
		}
	}
	return assigned
}

// Export sets a variable for the programs that the shell starts.
func (s *Shell) Export(name, value string) {
	variable := text(value)
	variable.Exported = true
	s.vars[name] = variable
}

func (s *Shell) assign(a *syntax.Assign) {
	if a.Name == nil || a.Naked {
		return
	}
	name := a.Name.Value
	old := s.variable(name)
	switch {
	case a.Array != nil:
		list := []string{}
		if a.Append {
			list = append(list, old.List...)
		}
		for _, element := range a.Array.Elems {
			if element.Value != nil {
				fields, _ := s.fields(element.Value)
				list = append(list, fields...)
			}
		}
		s.vars[name] = expand.Variable{Set: true, Kind: expand.Indexed, List: list}
	case a.Index != nil:
		s.Setenv(name, Unknown)
	default:
		const longest = 8 << 20
		variable := text(s.literal(a.Value))
		if a.Append {
			variable.Str = old.String() + variable.Str
		}
		variable.Exported = old.Exported
		if len(variable.Str) > longest {
			variable.Str = Unknown
		}
		s.vars[name] = variable
	}
}

func (s *Shell) declare(c *syntax.DeclClause) {
	for _, a := range c.Args {
		if a.Name == nil {
			continue
		}
		name := a.Name.Value
		if _, hidden := s.shadowed[name]; c.Variant.Value == "local" && s.shadowed != nil && !hidden {
			s.shadowed[name] = s.variable(name)
			if a.Naked {
				s.vars[name] = unset()
			}
		}
		s.assign(a)
		if c.Variant.Value == "export" && s.vars[name].Kind == expand.String {
			s.Export(name, s.vars[name].Str)
		}
	}
}

func (s *Shell) setList(name string, list []string) {
	s.vars[name] = expand.Variable{Set: true, Kind: expand.Indexed, List: append([]string{}, list...)}
}
