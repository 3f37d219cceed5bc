// Package setup wires the program into coding agents and the operating system, checks that wiring, and takes it out again.
package setup

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/blastradius/blastradius/internal/config"
	"github.com/blastradius/blastradius/internal/report"
)

// name is the program's, and that of its MCP server, its plugin and its service.
const name = "blastradius"

// Machine is one user's account, and the running program's place in it.
type Machine struct {
	Getenv func(string) string
	// Home is absolute, since hosts start the program in other folders.
	Home config.Home
	// Executable is the running binary.
	Executable string
	// Temporary are the folders whose files do not last.
	Temporary []string
	// OS is as runtime.GOOS.
	OS string
	// Out hears what was done.
	Out io.Writer
}

// NewMachine finds the user's folders.
func NewMachine(getenv func(string) string, executable, goos string, out io.Writer) (Machine, error) {
	if config.UserFolder(getenv) == "" {
		return Machine{}, errors.New("HOME is not set, so your settings cannot be found")
	}
	home, homeErr := config.FindHome(getenv)
	folder, err := filepath.Abs(string(home))
	temporary := []string{cmp.Or(getenv("TMPDIR"), getenv("TEMP"), "/tmp"), "/tmp"}
	return Machine{getenv, config.Home(folder), executable, temporary, goos, out}, errors.Join(homeErr, err)
}

// folder is the one that a variable names, else one in the user's folder.
func (m Machine) folder(variable string, usual ...string) string {
	return cmp.Or(m.Getenv(variable), m.userPath(usual...))
}

func (m Machine) userPath(names ...string) string {
	return filepath.Join(append([]string{config.UserFolder(m.Getenv)}, names...)...)
}

func (m Machine) say(format string, args ...any) {
	fmt.Fprintln(m.Out, report.Plain(fmt.Sprintf(format, args...)))
}
