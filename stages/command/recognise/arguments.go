package recognise

import (
	"slices"

	"github.com/blastradius/blastradius/internal/shell"
)

func (c call) options(valued string) shell.Options { return shell.Parse(c.Args, valued) }

// has reports whether any argument is one of the words.
func (c call) has(words string) bool { return hasAny(c.Args, words) }

func hasAny(args []string, words string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return shell.OneOf(arg, words) })
}

// onlyHas reports whether no other options are given.
func onlyHas(o shell.Options, names string) bool {
	for name := range o.Each {
		if !shell.OneOf(name, names) {
			return false
		}
	}
	return true
}

// asks reports whether a command would put each step to a person: no later -f cancels the option, and no pipe answers for them.
func (c call) asks(o shell.Options, options string) (asks bool) {
	for name, value := range o.Each {
		if shell.OneOf(name, options) || shell.OneOf(name, "-f --force") {
			asks = shell.OneOf(name, options) && !shell.OneOf(value, "never once")
		}
	}
	return asks && c.In == nil
}

// orHere is the working directory, for a command that is given no paths.
func orHere(names []string) []string {
	if len(names) == 0 {
		return []string{"."}
	}
	return names
}

// terminator ends each name of a listing.
func terminator(null bool) string {
	if null {
		return "\x00"
	}
	return "\n"
}

// isChosen holds where there are no choices, or one fits.
func isChosen(choices []string, fits func(string) bool) bool {
	return len(choices) == 0 || slices.ContainsFunc(choices, fits)
}

// print lists names as a command's -z asks.
func (c call) print(names []string, o shell.Options) shell.Status {
	for _, name := range names {
		c.Out.Print(name + terminator(o.Has("-z")))
	}
	return success
}
