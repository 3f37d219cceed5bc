package tree

import "errors"

// MaxValues bounds a tree to some 300 MB. A lockfile of 64 MiB has about 1,500,000.
const MaxValues = 2_000_000

// ErrTooManyValues is what a parser returns once its Arena is full.
var ErrTooManyValues = errors.New("it has too many values to read within the memory limit")

// Full reports whether more than MaxValues nodes have been made.
func (a *Arena) Full() bool { return a.count > MaxValues }

// Unread tells a parser to leave out a field of a lockfile's entry: one at SECTION.ENTRY.KEY, two maps below the root.
// Most of a lockfile's values are such fields that no reader needs.
type Unread func(section, key string) bool
