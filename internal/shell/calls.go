// Package shell reads a command line without running any part of it.
package shell

import (
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// Call is one program that a line would start, with its wrappers taken off.
type Call struct {
	// Args has the program's base name first. A word that cannot be known is empty.
	Args []string
	// Dir is absolute.
	Dir string
	// Reads and Writes are the absolute paths of its redirections.
	Reads, Writes []string
}

// Calls lists what a line would start, in order.
func Calls(line, dir, home string) []Call {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	config := &expand.Config{Env: expand.ListEnviron("HOME=" + home), ProcSubst: func(*syntax.ProcSubst) (string, error) { return "", nil }}
	var calls []Call
	syntax.Walk(file, func(node syntax.Node) bool {
		statement, ok := node.(*syntax.Stmt)
		if !ok {
			return true
		}
		call := Call{Dir: dir}
		if simple, ok := statement.Cmd.(*syntax.CallExpr); ok {
			call.Args, _ = expand.Fields(config, simple.Args...)
		}
		for _, redirect := range statement.Redirs {
			if name, _ := expand.Literal(config, redirect.Word); redirect.Op == syntax.RdrOut || redirect.Op == syntax.AppOut {
				call.Writes = append(call.Writes, filepath.Join(dir, name))
			}
		}
		if len(call.Args) == 2 && call.Args[0] == "cd" {
			dir = filepath.Join(dir, call.Args[1])
		} else if len(call.Args) > 0 {
			calls = append(calls, call)
		}
		return true
	})
	return calls
}
