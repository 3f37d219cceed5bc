package reporters

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/blastradius/blastradius/internal/report"
)

// graph runs from artifacts, in its first column, to the repositories that they reach.
type graph struct {
	columns [][]*node
	edges   []edge
	// most is how many nodes a column names. The others are summed up, in one node for each grade.
	most   int
	placed map[slot]*node
	joined map[[2]*node]bool
}

type slot struct {
	column int
	name   string
}

type node struct {
	column, row int
	// grade is a word that toneOf knows, of the worst edge that leads here.
	name, grade string
	// others counts the names that the node stands for; 0 for one that has its own.
	others int
}

type edge struct {
	from, to     *node
	label, grade string
}

func (n *node) label() string {
	if n.others > 0 {
		return words(fmt.Sprint(n.others, " more"), when(n.name != "", "("+n.name+")"))
	}
	return n.name
}

// graphOf takes a document's rows in their order, so the worst are the ones named.
func graphOf(doc report.Document, most int) *graph {
	g := &graph{most: most, placed: map[slot]*node{}, joined: map[[2]*node]bool{}}
	if list, ok := doc.(report.References); ok && len(firsts(list.References, func(r report.Reference) string { return r.Name })) == 1 {
		for _, ref := range list.References {
			g.join(0, ref.Name+" ("+ref.Type+")", ref.At.Repository, ref.Pinning, ref.Pinning)
		}
	}
	result, _ := report.Of(doc)
	for _, finding := range result.Findings {
		for _, row := range finding.Reach {
			g.addRow(finding, row)
		}
	}
	return g
}

func (g *graph) addRow(finding report.Finding, row report.Impact) {
	switch {
	case breakOf(finding).Ignored:
		g.join(0, unitOf(finding), row.At.Repository, "ignored at "+row.Arrives.String(), "medium")
	case finding.Rule == report.RuleBreakingChange:
		grade := "high"
		if row.Arrives == report.AtBump {
			grade = "medium"
		}
		g.join(0, unitOf(finding), row.At.Repository, "breaks at "+row.Arrives.String(), grade)
	case finding.Rule == report.RuleDownstream && len(row.Via) == 0:
		g.join(0, unitOf(finding), row.At.Repository, row.Arrives.String(), "")
	case finding.Rule == report.RuleDownstream:
		g.join(len(row.Via), row.Via[len(row.Via)-1].Repository, row.At.Repository, row.Arrives.String(), "")
	}
}

func (g *graph) join(column int, from, to, label, grade string) {
	pair := [2]*node{g.place(slot{column, from}, "", ""), g.place(slot{column + 1, to}, label, grade)}
	if !g.joined[pair] {
		g.joined[pair], g.edges = true, append(g.edges, edge{pair[0], pair[1], label, grade})
	}
}

func (g *graph) place(at slot, label, grade string) *node {
	if g.placed[at] != nil {
		return g.placed[at]
	}
	for len(g.columns) <= at.column {
		g.columns = append(g.columns, nil)
	}
	own, name := at, at.name
	if isFull := len(g.columns[at.column]) >= g.most; isFull {
		own, name = slot{at.column, "\x00" + label}, label
	}
	if g.placed[own] == nil {
		g.placed[own] = &node{column: at.column, row: len(g.columns[at.column]), name: name, grade: grade}
		g.columns[at.column] = append(g.columns[at.column], g.placed[own])
	}
	g.placed[at] = g.placed[own]
	if own != at {
		g.placed[own].others++
	}
	return g.placed[at]
}

// mermaid is empty for a graph without edges.
func mermaid(g *graph) string {
	if len(g.edges) == 0 {
		return ""
	}
	var text strings.Builder
	id := func(n *node) string { return fmt.Sprintf("n%d_%d", n.column, n.row) }
	for _, column := range g.columns {
		for _, n := range column {
			fmt.Fprintf(&text, "  %s[\"%s\"]\n", id(n), mermaidText(n.label()))
		}
	}
	for _, e := range g.edges {
		fmt.Fprintf(&text, "  %s %s|%s| %s\n", id(e.from), map[bool]string{false: "-->", true: "==>"}[e.grade != ""], e.label, id(e.to))
	}
	return "```mermaid\nflowchart LR\n" + text.String() + "```\n\n"
}

// mermaidText writes all that could be markup as a character code.
func mermaidText(label string) string {
	var text strings.Builder
	for _, r := range datum(label) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" /.-", r) {
			text.WriteRune(r)
		} else {
			fmt.Fprintf(&text, "#%d;", r)
		}
	}
	return text.String()
}
