package shell

import "strings"

// Options is a command's arguments, read as getopt does. Every list of names here is one string, with spaces between.
type Options struct {
	Operands []string
	// Dashes is how many operands come before "--"; -1 without one.
	Dashes int
	given  []option
}

type option struct{ name, value string }

// Parse reads options wherever they stand. Those that are valued take the next word, unless they have a value attached.
func Parse(args []string, valued string) Options { return parseOptions(args, valued, false) }

// Leading stops at the first operand, after which all belongs to another command.
func Leading(args []string, valued string) Options { return parseOptions(args, valued, true) }

// OneOf reports whether a word is among the names.
func OneOf(word, names string) bool {
	for name := range strings.FieldsSeq(names) {
		if name == word {
			return true
		}
	}
	return false
}

func parseOptions(args []string, valued string, leading bool) Options {
	o := Options{Dashes: -1}
	for len(args) > 0 {
		switch arg := args[0]; {
		case arg == "--":
			o.Dashes, o.Operands, args = len(o.Operands), append(o.Operands, args[1:]...), nil
		case len(arg) > 1 && arg[0] == '-':
			args = o.take(arg, args[1:], valued)
		case leading:
			o.Operands, args = append(o.Operands, args...), nil
		default:
			o.Operands, args = append(o.Operands, arg), args[1:]
		}
	}
	return o
}

func (o *Options) take(arg string, rest []string, valued string) []string {
	name, value, attached := strings.Cut(arg, "=")
	if arg[1] != '-' {
		for i := 1; i < len(arg); i++ {
			name, value, attached = "-"+arg[i:i+1], "", false
			if OneOf(name, valued) {
				value, attached = strings.TrimPrefix(arg[i+1:], "="), i+1 < len(arg)
				break
			} else if i+1 < len(arg) {
				o.given = append(o.given, option{name: name})
			}
		}
	}
	if !attached && OneOf(name, valued) && len(rest) > 0 {
		value, rest = rest[0], rest[1:]
	}
	o.given = append(o.given, option{name, value})
	return rest
}

// Values lists the values of each time that any of these options is given.
func (o Options) Values(names string) (values []string) {
	for _, given := range o.given {
		if OneOf(given.name, names) {
			values = append(values, given.value)
		}
	}
	return values
}

// Each lists the options in order.
func (o Options) Each(yield func(name, value string) bool) {
	for _, given := range o.given {
		if !yield(given.name, given.value) {
			return
		}
	}
}

// Has reports whether any of these options is given.
func (o Options) Has(names string) bool { return len(o.Values(names)) > 0 }

// Value is the last one given; empty for none.
func (o Options) Value(names string) string {
	values := append([]string{""}, o.Values(names)...)
	return values[len(values)-1]
}

// Operand is empty past the last.
func (o Options) Operand(i int) string {
	if i < len(o.Operands) {
		return o.Operands[i]
	}
	return ""
}

// From lists the operands from the ith on.
func (o Options) From(i int) []string { return o.Operands[min(i, len(o.Operands)):] }
