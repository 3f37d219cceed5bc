package version

import (
	"slices"
	"strconv"
	"strings"
)

const (
	digits = "0123456789"
	// fullLength is the number of components in major.minor.patch.
	fullLength = 3
)

// release is the dotted numbers that a version starts with, and the text after them.
type release struct {
	numbers []uint64
	rest    string
}

// split finds no numbers in a text that starts with neither a digit nor "v" and a digit.
func split(text string) release {
	r := release{rest: text}
	tail := text
	if strings.HasPrefix(tail, "v") || strings.HasPrefix(tail, "V") {
		tail = tail[1:]
	}
	for more := true; more; {
		after := strings.TrimLeft(tail, digits)
		number, err := strconv.ParseUint(tail[:len(tail)-len(after)], 10, 63)
		if err != nil {
			break
		}
		r = release{append(r.numbers, number), after}
		tail, more = strings.CutPrefix(after, ".")
	}
	return r
}

// full reports whether major, minor and patch are all given.
func (r release) full() bool { return len(r.numbers) >= fullLength }

// short reports whether the release is just a major, or a major and a minor.
func (r release) short() bool { return len(r.numbers) > 0 && !r.full() && r.rest == "" }

// filled gives the numbers alone, with filler for those that are missing.
func (r release) filled(filler uint64) release {
	numbers := slices.Clone(r.numbers)
	for len(numbers) < fullLength {
		numbers = append(numbers, filler)
	}
	return release{numbers: numbers}
}

// next is the first release that differs within the first n numbers.
func (r release) next(n int) release {
	numbers := r.filled(0).numbers[:n]
	numbers[n-1]++
	return release{numbers: numbers}.filled(0)
}

func (r release) String() string {
	parts := make([]string, len(r.numbers))
	for i, number := range r.numbers {
		parts[i] = strconv.FormatUint(number, 10)
	}
	return strings.Join(parts, ".") + r.rest
}

// nested reports whether one is a moving tag that the other lies within.
func nested(a, b release) bool {
	if len(a.numbers) > len(b.numbers) {
		a, b = b, a
	}
	return !a.full() && len(a.numbers) < len(b.numbers) && slices.Equal(a.numbers, b.numbers[:len(a.numbers)])
}
