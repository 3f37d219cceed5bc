// Package lifecycle knows which release of which product an image or a runtime is, and when its support ends. The dates are endoflife.date's.
package lifecycle

import (
	"slices"
	"strings"
	"time"
)

// Cycle is one line of releases, such as Python 3.9.
type Cycle struct {
	Product, Name string
	// Codename is its first word, in lower case.
	Codename string
	// Ends is the first day without free security fixes. Where no date is known it is zero, and HasEnded tells.
	Ends            time.Time
	HasEnded, IsLTS bool
}

// IsOver reports whether support has ended by a day.
func (c Cycle) IsOver(day time.Time) bool {
	if c.Ends.IsZero() {
		return c.HasEnded
	}
	return !day.Before(c.Ends)
}

// Calendar lists each product's cycles, newest first.
type Calendar map[string][]Cycle

// Release is a product and a version or code name of it.
type Release struct{ Product, Version string }

// Find gives the cycle of a release. A version that spans several, such as Python's "3", follows the newest of them.
func (c Calendar) Find(release Release) (Cycle, bool) {
	cycles := c[release.Product]
	version := numbersOf(release)
	var found Cycle
	for _, cycle := range cycles {
		isWithin := strings.HasPrefix(version+".", cycle.Name+".") || cycle.Codename != "" && cycle.Codename == release.Version
		if isWithin && len(cycle.Name) > len(found.Name) {
			found = cycle
		}
	}
	if i := slices.IndexFunc(cycles, func(cycle Cycle) bool { return strings.HasPrefix(cycle.Name, version+".") }); found.Name == "" && i >= 0 {
		found = cycles[i]
	}
	return found, found.Name != ""
}

// numbersOf keeps the leading numbers of a version: 8 of "8u392", and 18 of "v18.x".
func numbersOf(release Release) string {
	if number := nodeCodenames()[release.Version]; number != "" && release.Product == "nodejs" {
		return number
	}
	version := strings.TrimPrefix(release.Version, "v")
	rest := strings.TrimLeft(version, "0123456789.")
	return strings.TrimSuffix(version[:len(version)-len(rest)], ".")
}

// nodeCodenames are not in the data.
func nodeCodenames() map[string]string {
	return map[string]string{
		"argon": "4", "boron": "6", "carbon": "8", "dubnium": "10", "erbium": "12", "fermium": "14",
		"gallium": "16", "hydrogen": "18", "iron": "20", "jod": "22", "krypton": "24",
	}
}

// Successor is the nearest later cycle that is still supported on a day: one with long-term support, if there is such a one.
func (c Calendar) Successor(of Cycle, day time.Time) (Cycle, bool) {
	cycles := c[of.Product]
	later := slices.DeleteFunc(slices.Clone(cycles[:slices.Index(cycles, of)]), func(cycle Cycle) bool { return cycle.IsOver(day) })
	slices.Reverse(later)
	if len(later) == 0 {
		return Cycle{}, false
	}
	return later[max(slices.IndexFunc(later, func(cycle Cycle) bool { return cycle.IsLTS }), 0)], true
}
