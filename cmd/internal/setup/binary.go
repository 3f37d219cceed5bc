package setup

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/replace"
)

// lastingBinary is a path at which the running program will still be found tomorrow. It makes a copy if it must.
func (m Machine) lastingBinary() (string, error) {
	path := m.wantedBinary()
	if path != m.keptBinary() || sameContent(path, m.Executable) {
		return path, nil
	}
	content, err := os.ReadFile(m.Executable)
	if err == nil {
		err = replaceFile(path, string(content), 0o755)
	}
	if err != nil {
		return "", fmt.Errorf("copying the binary: %w", err)
	}
	m.say("Copied the binary to %s, which will last.", path)
	return path, nil
}

// wantedBinary prefers the name on PATH, which a package manager keeps while it moves the file behind it.
// Our entries in a host's file are known by the program's name, so a renamed binary is copied too.
func (m Machine) wantedBinary() string {
	if m.isTemporary(m.Executable) || !isOurProgram(m.Executable) {
		return m.keptBinary()
	}
	if found := m.onPath(name); sameFile(found, m.Executable) && !m.isTemporary(found) {
		return found
	}
	return m.Executable
}

func (m Machine) keptBinary() string { return filepath.Join(string(m.Home), "bin", m.fileName(name)) }

func (m Machine) fileName(program string) string {
	if m.OS == "windows" {
		return program + ".exe"
	}
	return program
}

// isTemporary knows where `go run` builds: under go-build, or in a folder of Go's cache that is named HASH-d.
func (m Machine) isTemporary(path string) bool {
	const cacheEntry = 64 + len("-d")
	for folder := range strings.SplitSeq(filepath.ToSlash(filepath.Dir(path)), "/") {
		if strings.HasPrefix(folder, "go-build") || len(folder) == cacheEntry && strings.HasSuffix(folder, "-d") {
			return true
		}
	}
	return slices.ContainsFunc(m.Temporary, func(folder string) bool {
		within, err := filepath.Rel(replace.Target(filepath.Clean(folder)), replace.Target(path))
		return err == nil && filepath.IsLocal(within)
	})
}

func isOurProgram(path string) bool { return strings.TrimSuffix(filepath.Base(path), ".exe") == name }

// onPath is where a shell finds a program; empty for nowhere.
func (m Machine) onPath(program string) string {
	for _, folder := range filepath.SplitList(m.Getenv("PATH")) {
		if path := filepath.Join(folder, m.fileName(program)); filepath.IsAbs(folder) && m.isProgram(path) {
			return path
		}
	}
	return ""
}

func (m Machine) isProgram(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && (info.Mode()&0o111 != 0 || m.OS == "windows")
}

// located is the file that a host would start for this word; empty for none.
func (m Machine) located(program string) string {
	switch {
	case !filepath.IsAbs(program):
		return m.onPath(strings.TrimSuffix(program, ".exe"))
	case m.isProgram(program):
		return program
	default:
		return ""
	}
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, err := os.Stat(b)
	return firstErr == nil && err == nil && os.SameFile(first, second)
}

func sameContent(a, b string) bool {
	if sameFile(a, b) {
		return true
	}
	first, firstErr := os.ReadFile(a)
	second, err := os.ReadFile(b)
	return firstErr == nil && err == nil && bytes.Equal(first, second)
}

// Link puts the program into a folder that is on PATH; an empty folder means ~/.local/bin or ~/bin.
func (m Machine) Link(folder string) error {
	folder, err := filepath.Abs(cmp.Or(folder, m.binFolder()))
	if err != nil {
		return err
	}
	binary, err := m.lastingBinary()
	if err != nil {
		return err
	}
	link := filepath.Join(folder, m.fileName(name))
	if err := replaceLink(link, binary); err != nil {
		return err
	}
	m.say("%s is this program.", link)
	if found := m.onPath(name); !m.isOnPath(folder) {
		m.say("That folder is not on PATH. Add this to your shell's profile: export PATH=%s:\"$PATH\"", quoted(folder))
	} else if !sameContent(found, binary) {
		return fmt.Errorf("%s is another build, and comes first on PATH: remove it, or put %s before it", found, folder)
	}
	return nil
}

func (m Machine) binFolder() string {
	if !m.isOnPath(m.userPath(".local", "bin")) && m.isOnPath(m.userPath("bin")) {
		return m.userPath("bin")
	}
	return m.userPath(".local", "bin")
}

func (m Machine) isOnPath(folder string) bool {
	return slices.ContainsFunc(filepath.SplitList(m.Getenv("PATH")), func(entry string) bool { return filepath.Clean(entry) == folder })
}

// replaceLink replaces nothing but a link to another build of the program.
func replaceLink(link, binary string) error {
	if sameFile(link, binary) {
		return nil
	}
	switch target, err := os.Readlink(link); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil || !isOurProgram(target):
		return fmt.Errorf("%s is in the way: remove it, or name another folder", link)
	default:
		if err := os.Remove(link); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(link), 0o755); err != nil {
		return err
	}
	return os.Symlink(binary, link)
}
