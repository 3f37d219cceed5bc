package reporters

import (
	"fmt"
	"slices"

	"github.com/blastradius/blastradius/internal/report"
)

// picture is a graph, laid out in columns.
type picture struct {
	Width, Height int
	Boxes         []box
	Curves        []curve
}

type box struct {
	X, Y, Width        int
	Label, Full, Class string
}

type curve struct {
	Path, Label, Class string
	// X and Y are where the label ends; it has none when an earlier curve to that box has the place.
	X, Y int
}

func draw(g *graph) picture {
	const boxWidth, gap, rowHeight, boxHeight, mostCharacters = 270, 170, 36, 28, 36
	var p picture
	for _, column := range g.columns {
		p.Height = max(p.Height, len(column)*rowHeight)
	}
	corner := func(n *node) (x, y int) {
		return n.column * (boxWidth + gap), (p.Height-len(g.columns[n.column])*rowHeight)/2 + n.row*rowHeight + (rowHeight-boxHeight)/2
	}
	for _, n := range slices.Concat(g.columns...) {
		x, y := corner(n)
		full := []rune(report.Plain(n.label()))
		// The end of a name tells more than its start, which many share.
		label := when(len(full) > mostCharacters, "…") + string(full[max(len(full)-mostCharacters, 0):])
		p.Boxes, p.Width = append(p.Boxes, box{x, y, boxWidth, label, string(full), classOf(n.grade)}), x+boxWidth
	}
	labelled := map[*node]bool{}
	for _, e := range g.edges {
		fromX, fromY := corner(e.from)
		toX, toY := corner(e.to)
		fromX, fromY, toY = fromX+boxWidth, fromY+boxHeight/2, toY+boxHeight/2
		path := fmt.Sprintf("M%d %dC%d %[2]d %[3]d %[4]d %[5]d %[4]dH%[6]d", fromX, fromY, fromX+gap/5, toY, fromX+2*gap/5, toX)
		p.Curves, labelled[e.to] = append(p.Curves, curve{path, when(!labelled[e.to], e.label), classOf(e.grade), toX - 6, toY - 5}), true
	}
	return p
}
