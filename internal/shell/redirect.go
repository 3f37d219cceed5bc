package shell

import (
	"path/filepath"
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
		if s.Step = step; isSimple {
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
	return !(s.set["noclobber"] && redirect.Op == syntax.RdrOut && s.Follow(path).IsFile()) && s.Overwrite(path, &world.Content{})
}

func isSink(name string) bool {
	return strings.HasPrefix(name, "/dev/") && !IsDisk(name) && !strings.HasPrefix(name, "/dev/shm/") ||
		strings.HasPrefix(name, "/proc/") || strings.HasPrefix(name, "/sys/")
}

// IsDisk reports whether a path names a block device.
func IsDisk(path string) bool {
	name, ok := strings.CutPrefix(path, "/dev/")
	for _, prefix := range strings.Fields("sd hd vd xvd nvme mmcblk disk rdisk md mapper/ dm-") {
		if ok && strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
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

// Append adds to a file, or makes it.
func (s *Shell) Append(path string, more *world.Content) bool {
	return !world.Known(path) || s.Edit(path, func(old *world.Content) *world.Content {
		text := Unknown
		if old.Origin == "" {
			text = old.Text + more.Text
		}
		return &world.Content{Text: text, Holds: append([]*world.Content{old}, more.Holds...)}
	})
}

// Overwrite replaces the content of a file that a command names. Where the name is unknown in part, any file that fits may be meant.
func (s *Shell) Overwrite(path string, content *world.Content) bool {
	defer s.ByName()()
	switch dir, name := filepath.Split(path); {
	case isSink(path):
	case IsDisk(path):
		s.External("overwrites the disk "+path, "check the device with `lsblk`")
	case world.Known(path):
		return s.Write(path, content)
	case s.Away != "":
		s.Gap("it writes a file " + s.Away + ", which may exist")
	case strings.ReplaceAll(name, Unknown, "") == "" && !world.Known(dir) || path == Unknown:
		s.Blind("overwrites a file whose name cannot be known beforehand")
	case !world.Known(dir):
		s.Gap("it writes into a folder that cannot be known beforehand")
	default:
		for _, node := range s.Candidates(path) {
			s.Write(node.Path(), content)
		}
	}
	return true
}

// Candidates lists what a path may lead to or through, taking its first unknown part for any name.
func (s *Shell) Candidates(path string) (nodes []*world.Node) {
	known, rest, _ := strings.Cut(path, Unknown)
	dir, prefix := filepath.Split(known)
	suffix, _, _ := strings.Cut(rest, string(filepath.Separator))
	suffix = suffix[strings.LastIndex(Unknown+suffix, Unknown):]
	for _, node := range s.Follow(dir).Children() {
		if strings.HasPrefix(node.Name, prefix) && strings.HasSuffix(node.Name, suffix) {
			nodes = append(nodes, node)
		}
	}
	s.Step.Matched, s.Step.Guessed = true, true
	return nodes
}
