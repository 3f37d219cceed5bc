package verify

import (
	"slices"
	"sort"
	"strings"

	"github.com/blastradius/blastradius/internal/journey"
)

// pageText is the visible text of a part of a page, folded, with the place of each run in it.
type pageText struct {
	text         string
	runs         []*journey.Node
	starts, ends []int
}

func textOf(part *journey.Node) pageText {
	var p pageText
	var text strings.Builder
	for _, run := range part.Runs() {
		folded := fold(run.Name)
		if folded == "" {
			continue
		}
		p.runs = append(p.runs, run)
		p.starts = append(p.starts, text.Len())
		text.WriteString(folded)
		p.ends = append(p.ends, text.Len())
		text.WriteByte(' ')
	}
	p.text = text.String()
	return p
}

// shows reports whether a reader would find a text in a part of the page.
func shows(part *journey.Node, wanted string) bool { return len(textOf(part).find(wanted)) > 0 }

// find gives the index of the run in which each occurrence starts. Words that only meet by chance, at the end of one
// element and the start of the next, are no occurrence: the tabs "2 Open" and "1 Closed" do not show "Open 1".
func (p pageText) find(wanted string) (found []int) {
	for start, end := range occurrences(p.text, fold(wanted)) {
		first := sort.SearchInts(p.ends, start+1)
		whole := true
		for next := first + 1; next < len(p.runs) && p.starts[next] < end; next++ {
			whole = whole && p.mayCross(next, start, end)
		}
		if whole && first < len(p.runs) {
			found = append(found, first)
		}
	}
	return found
}

// mayCross reports whether a match may go on into a run from the one before it: within a sentence, after "Label:",
// or when it takes in the whole of both sides, as "Total $96" does.
func (p pageText) mayCross(next, start, end int) bool {
	if p.runs[next].Continues {
		return true
	}
	from, _ := p.unit(next-1, next)
	_, to := p.unit(next, next-1)
	coversLeft := from >= start || !strings.ContainsFunc(p.text[from:start], isWord)
	coversRight := to <= end || !strings.ContainsFunc(p.text[end:to], isWord)
	return coversLeft && coversRight || strings.HasSuffix(p.runs[next-1].Name, ":")
}

// unit gives the offsets of the sentence that a run is in, or of the control or row that holds it and not its neighbour.
func (p pageText) unit(run, neighbour int) (from, to int) {
	own := p.runs[run]
	for n := own; n != nil && !n.Holds(p.runs[neighbour]); n = n.Parent {
		if n.HasRole("link", "button", "tab", "option", "menuitem", "listitem", "row") || isRepeated(n) {
			own = n
		}
	}
	first, last := p.sentence(run)
	for first > 0 && own.Holds(p.runs[first-1]) {
		first--
	}
	for last+1 < len(p.runs) && own.Holds(p.runs[last+1]) {
		last++
	}
	return p.starts[first], p.ends[last]
}

// sentence gives the first and last of the runs that flow together with one.
func (p pageText) sentence(run int) (first, last int) {
	first, last = run, run
	for first > 0 && p.runs[first].Continues {
		first--
	}
	for last+1 < len(p.runs) && p.runs[last+1].Continues {
		last++
	}
	return first, last
}

// showsAlone reports whether some element's whole text is the wanted one.
func showsAlone(part *journey.Node, wanted string) bool {
	return slices.ContainsFunc(part.Runs(), func(run *journey.Node) bool {
		return same(run.Name, wanted) || looksVersion().MatchString(wanted) && same(run.Name, "v"+wanted)
	})
}

var looksVersion = whole(`\d+(?:\.\d+)+\S*`)
