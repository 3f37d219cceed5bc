// Package relock holds the nouns of rewriting a lockfile with its own package manager. Each family of formats supplies its managers.
package relock

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/lists"
)

// ErrMajor ends the reason for refusing a change that Copy.Major allows.
var ErrMajor = errors.New("pass --major")

// Manager is the program that writes one kind of lockfile.
type Manager struct {
	Name string
	// Owns tells its lockfiles, by path and text.
	Owns func(lockfile, text string) bool
	// Command is what a person would run for one move.
	Command func(Move) string

	// The rest is unset for a manager that cannot be run without the repository's code.

	// Check refuses a project that cannot be worked on safely, or with the program that is installed.
	Check func(context.Context, *Copy) error
	// Write fills the copy and runs the program. It leaves the new lockfile there.
	Write func(context.Context, *Copy, []Move) error
	// Loosely, if set, is tried when Write has failed for one finding. It lets more packages move.
	Loosely func(context.Context, *Copy, []Move) error
	// Releases, if set, lists a package's versions from a given one on.
	Releases func(ctx context.Context, c *Copy, name, from string) ([]Release, error)
	// Format gives the part of a lockfile that names its format, and Hosts those that it downloads from. Neither may change.
	Format func(text string) string
	Hosts  func(text string) []string
	// Companions, if set, names the other files that the program writes.
	Companions func(*Copy) []string
	// WritesManifest says that the program raises the requirements itself.
	WritesManifest bool
}

// Move asks for a locked package at a later version.
type Move struct {
	Name, From, To string
	// Parents are the names of the packages that need it.
	Parents []string
}

// Release is a published version.
type Release struct {
	Version string
	// Ranges are what it asks of its dependencies, by name.
	Ranges     map[string]string
	Deprecated bool
}

// Named gives a Manager.Owns for lockfiles of these names.
func Named(names ...string) func(lockfile, text string) bool {
	return func(lockfile, _ string) bool { return slices.Contains(names, path.Base(lockfile)) }
}

// Names lists the packages of some moves, each once.
func Names(moves []Move) []string {
	return lists.Distinct(lists.Map(moves, func(move Move) string { return move.Name }))
}

// WithParents is Names, with the packages that need them.
func WithParents(moves []Move) []string {
	names := Names(moves)
	for _, move := range moves {
		names = append(names, move.Parents...)
	}
	return lists.Distinct(names)
}

// IsPlain reports whether a program, a shell and a manifest would all take the move's words for names and versions.
func (m Move) IsPlain() bool {
	return !slices.ContainsFunc(append([]string{m.Name, m.From, m.To}, m.Parents...), func(word string) bool { return !IsPlainWord(word) })
}

// IsPlainWord reports whether a name or version from a lockfile is safe as an argument.
func IsPlainWord(word string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789@/._+~:-"
	return word != "" && !strings.ContainsAny(word[:1], "-./~") && strings.Trim(word, allowed) == ""
}
