package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/text"
)

// Asked is one name or glob, and the versions of it that are sought. With no range, all are.
type Asked struct {
	Name string
	// Type is set only by a package URL.
	Type   ecosystem.Type
	Ranges []string
}

// ParseAsked reads NAME, NAME@RANGE, a requirement such as NAME==1.0, GROUP:ARTIFACT:VERSION, a package URL,
// or a name that versions follow, as advisories and spreadsheets list them.
func ParseAsked(written string) Asked {
	written = strings.TrimSpace(written)
	if purl, ok := ecosystem.ParsePURL(written); ok && purl.Type != "" {
		return Asked{Name: purl.Name, Type: purl.Type, Ranges: rangesIn(purl.Version)}
	}
	end := len(written)
	// The commas of a glob's {a,b}, and the query of an address, are a part of the name.
	from := strings.LastIndexByte(written, '}') + 1
	if at := strings.IndexAny(written[from:], " \t,;|(=<>~!^"); at >= 0 && !strings.Contains(written, "?") {
		end = from + at
	}
	name := written[:end]
	// An "@" that a host or a digest follows starts no version.
	if at := strings.LastIndexByte(name, '@'); at > 0 && !strings.ContainsAny(name[at:], "/:") {
		name = name[:at]
	} else if parts := strings.Split(name, ":"); len(parts) == 3 && !strings.ContainsAny(name, "/@") {
		name = parts[0] + ":" + parts[1]
	}
	return Asked{Name: strings.TrimSuffix(name, ":"), Ranges: rangesIn(strings.TrimLeft(written[len(name):], "@: \t,;|"))}
}

var plainVersion = text.LazyRegexp(`^[@=]*v?[0-9][0-9A-Za-z.+!_-]*$`)

// rangesIn takes a list of plain versions as that many ranges, and anything else as one.
func rangesIn(written string) []string {
	pieces := strings.FieldsFunc(written, func(r rune) bool { return strings.ContainsRune(" \t,;|()", r) })
	pieces = slices.DeleteFunc(pieces, func(piece string) bool { return piece == "=" || piece == "==" || piece == "and" })
	if slices.ContainsFunc(pieces, func(piece string) bool { return !plainVersion().MatchString(piece) }) {
		return []string{strings.TrimSpace(written)}
	}
	for i := range pieces {
		pieces[i] = strings.TrimLeft(pieces[i], "@=")
	}
	return pieces
}

// mostAsked bounds a list.
const mostAsked = 20000

// ParseList reads a name on each line, as ParseAsked does. It passes over comments, bullets, quotes and the borders of a table.
func ParseList(list string) ([]Asked, error) {
	var all []Asked
	for line := range strings.Lines(list) {
		line, _, _ = strings.Cut(" "+line, " #")
		line = strings.NewReplacer("`", "", `"`, "", "'", "").Replace(line)
		line = strings.Trim(listMarker().ReplaceAllString(line, ""), "|,; \t\n")
		if strings.Trim(line, "-|:[]{} ") == "" {
			continue
		}
		all = append(all, askedIn(line)...)
	}
	if len(all) > mostAsked {
		return nil, fmt.Errorf("the list has %d names, and may have %d", len(all), mostAsked)
	}
	return all, nil
}

var listMarker = text.LazyRegexp(`^\s*([-*•]|\d+[.)])\s+`)

// askedIn also reads a line of several NAME@VERSION, which would otherwise hide all but its first.
func askedIn(line string) []Asked {
	words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t,;[]", r) })
	if slices.ContainsFunc(words, func(word string) bool {
		return strings.LastIndexByte(word, '@') <= 0 && !strings.Contains(word[1:], "==")
	}) {
		return []Asked{ParseAsked(line)}
	}
	return lists.Map(words, ParseAsked)
}
