package relock

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/text"
)

// Runner runs one of the user's programs in a folder, with some more variables, and gives what it printed.
type Runner func(ctx context.Context, dir string, variables []string, program string, args ...string) ([]byte, error)

// Copy is a temporary folder that stands for a repository. It holds only what a manager puts there.
// Names are relative to the lockfile's folder, with "/".
type Copy struct {
	// Root stands for the top of the repository, and Lockfile is a path from there.
	Root, Lockfile string
	// Files is the repository with its manifests edited, and Paths lists all its files.
	Files fs.FS
	Paths func() []string
	// Facts are the repository's dependency files before those edits.
	Facts  []dep.File
	Runner Runner
	// Major says that the user accepts changes that may break the project.
	Major bool
	// Version is the program's, for a Manager.Check that asks for it.
	Version string
	// Kept is what a manager keeps between its runs, under keys of its own.
	Kept map[string]string
}

// Name is the lockfile's.
func (c *Copy) Name() string { return path.Base(c.Lockfile) }

// InRepository gives the path of a name from the top of the repository.
func (c *Copy) InRepository(name string) string { return path.Join(path.Dir(c.Lockfile), name) }

// OnDisk gives the place of a name in the copy.
func (c *Copy) OnDisk(name string) string {
	return filepath.Join(c.Root, filepath.FromSlash(c.InRepository(name)))
}

// Source is the text of one of the repository's files; empty when it is missing or cannot be read.
func (c *Copy) Source(name string) string {
	content, _ := text.Read(c.Files, c.InRepository(name))
	return content
}

// Has reports whether the repository has a file.
func (c *Copy) Has(name string) bool {
	_, err := fs.Stat(c.Files, c.InRepository(name))
	return err == nil
}

// Lock is what the lockfile says.
func (c *Copy) Lock() *dep.Lock {
	for _, file := range c.Facts {
		if file.Path == c.Lockfile && file.Lock != nil {
			return file.Lock
		}
	}
	return &dep.Lock{}
}

// Manifests lists the dependency files of one name at or below the lockfile's folder, and those of the folders that they depend on.
func (c *Copy) Manifests(base string) []string {
	dir := path.Dir(c.Lockfile)
	var wanted []string
	for _, file := range c.Facts {
		if path.Base(file.Path) == base && (dir == "." || strings.HasPrefix(file.Path, dir+"/")) {
			wanted = append(wanted, file.Path)
		}
	}
	var names []string
	for i := 0; i < len(wanted); i++ {
		at, found := slices.BinarySearchFunc(c.Facts, wanted[i], func(file dep.File, name string) int { return strings.Compare(file.Path, name) })
		if !found {
			continue
		}
		names = append(names, c.Relative(wanted[i]))
		if project := c.Facts[at].Project; project != nil {
			for _, folder := range project.Folders {
				if other := path.Join(folder, base); !slices.Contains(wanted, other) {
					wanted = append(wanted, other)
				}
			}
		}
	}
	return names
}

// Relative gives the name of a path in the repository.
func (c *Copy) Relative(file string) string {
	name, _ := filepath.Rel(path.Dir(c.Lockfile), file) // Both are relative, so it cannot fail.
	return filepath.ToSlash(name)
}

// Put writes a file of the copy.
func (c *Copy) Put(name, content string) error {
	if !fs.ValidPath(c.InRepository(name)) {
		return fmt.Errorf("%s is outside the repository", name)
	}
	if err := os.MkdirAll(filepath.Dir(c.OnDisk(name)), 0o700); err != nil {
		return err
	}
	return os.WriteFile(c.OnDisk(name), []byte(content), 0o600)
}

// Take copies files from the repository as they are saved. Those that it lacks are left out.
func (c *Copy) Take(names ...string) error {
	for _, name := range names {
		if !c.Has(name) {
			continue
		}
		saved, err := fs.ReadFile(c.Files, c.InRepository(name))
		if err != nil {
			return err
		}
		if err := c.Put(name, string(saved)); err != nil {
			return err
		}
	}
	return nil
}

// Get is the text of a file of the copy; empty when it is missing.
func (c *Copy) Get(name string) string {
	content, _ := text.Read(os.DirFS(c.Root), c.InRepository(name))
	return content
}

// Clear empties the copy.
func (c *Copy) Clear() error {
	return errors.Join(os.RemoveAll(c.Root), os.MkdirAll(c.OnDisk("."), 0o700))
}

// Run runs a program in the lockfile's folder.
func (c *Copy) Run(ctx context.Context, variables []string, program string, args ...string) (string, error) {
	out, err := c.Runner(ctx, c.OnDisk("."), variables, program, args...)
	if errors.Is(err, exec.ErrNotFound) {
		err = fmt.Errorf("%s is not on PATH", program)
	}
	return string(out), err
}

var versionNumber = text.LazyRegexp(`\d+\.\d+(?:\.\d+)?`)

// AskVersion sets Version from what a command prints.
func (c *Copy) AskVersion(ctx context.Context, variables []string, program string, args ...string) error {
	out, err := c.Run(ctx, variables, program, args...)
	c.Version = versionNumber().FindString(out)
	return err
}

// Matches gives a Manager.Hosts that lists what the first group of a pattern matches.
func Matches(pattern func() *regexp.Regexp) func(text string) []string {
	return func(text string) []string {
		var found []string
		for _, match := range pattern().FindAllStringSubmatch(text, -1) {
			found = append(found, match[1])
		}
		slices.Sort(found)
		return slices.Compact(found)
	}
}

// FormatIn gives a Manager.Format that joins what the first group of a pattern matches.
func FormatIn(pattern func() *regexp.Regexp) func(text string) string {
	return func(text string) string { return strings.Join(Matches(pattern)(text), " ") }
}
