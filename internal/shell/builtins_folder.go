package shell

import (
	"cmp"
	"path/filepath"

	"github.com/blastradius/blastradius/internal/shell/world"
)

// cd may reach a folder that is absent now, if a program has had the chance to make it.
func (s *Shell) cd(args []string) Status {
	o := Leading(args, "")
	name := append(o.Operands, cmp.Or(s.Getenv("HOME"), Unknown))[0]
	if name == "-" {
		name = cmp.Or(s.Getenv("OLDPWD"), Unknown)
	}
	dir, status := s.Path(cmp.Or(name, ".")), Success
	if world.Known(dir) {
		dir = filepath.Clean(dir)
	}
	switch folder := s.Follow(dir); {
	case folder.IsDir() && o.Has("-P"):
		dir = folder.Path()
	case folder.IsDir() || !world.Known(dir) || s.run.observe != nil:
	case folder != nil || !s.Opaque:
		return Failure
	default:
		status = s.settle(Maybe)
		if status == Failure {
			return Failure
		}
		s.MakeFolder(dir)
	}
	s.Setenv("OLDPWD", s.Dir)
	s.Dir = dir
	return status
}

func (s *Shell) pushd(args []string) Status {
	from := s.Dir
	status := s.cd(args)
	if status != Failure {
		s.dirs = append(s.dirs, from)
	}
	return status
}

func (s *Shell) popd([]string) Status {
	if len(s.dirs) == 0 {
		return Failure
	}
	s.Dir, s.dirs = s.dirs[len(s.dirs)-1], s.dirs[:len(s.dirs)-1]
	return Success
}
