package reporters

import (
	"bufio"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/report"
)

//go:embed html.tmpl
var htmlTemplate string

//go:embed html.js
var htmlScript string

//go:embed html_explorer.js
var explorerScript string

type htmlPage struct {
	// Explorer is nil for a document that has no advisories.
	Explorer *explorer
	Trend    *trend
	// Steps are the rows of stepsTable.
	Steps                 [][]string
	Verdict, Grade, Notes string
	Picture               picture
	Tables                []htmlTable
	// Script is allowed by its hash, and nothing else may run or load.
	Script     template.JS
	ScriptHash string
}

type htmlTable struct {
	Title   string
	Columns []string
	Rows    [][]htmlCell
}

type htmlCell struct{ Text, Class string }

// renderHTML writes one page that needs no server, and makes no request.
func renderHTML(w *bufio.Writer, doc report.Document, shown view, options Options) error {
	const mostNodes = 10
	result, _ := report.Of(doc)
	data := htmlPage{Verdict: verdictOf(doc), Grade: classOf(string(result.Verdict))}
	script := htmlScript
	var p page
	if shown.explorer == nil {
		p, data.Picture = shown.page(options), draw(graphOf(doc, mostNodes))
	} else {
		p = page{
			tables: slices.Concat([]table{clearedTable(result)}, changeTables(result), []table{pinningTable(result)}),
			notes:  []string{changeSummary(result), examined(result), setAside(result)},
		}
		script += explorerScript
		data.Explorer, data.Trend, data.Steps = explore(result), drawTrend(result.Trend), stepsTable(firstSteps(result.Findings)).rows
	}
	sum := sha256.Sum256([]byte(script))
	data.Script, data.ScriptHash = template.JS(script), base64.StdEncoding.EncodeToString(sum[:])
	data.Notes = report.Plain(words(p.notes...))
	data.Tables = htmlTables(slices.Concat(p.tables, []table{newlyIgnoredTable(doc), gapsTable(doc.Unexamined(), true)})...)
	parsed, err := template.New("page").Parse(htmlTemplate)
	if err != nil {
		return err
	}
	return parsed.Execute(w, data)
}

// htmlTables leaves out those that have no rows.
func htmlTables(tables ...table) []htmlTable {
	return mapped(slices.DeleteFunc(tables, func(t table) bool { return len(t.rows) == 0 }), func(listed table) htmlTable {
		listed = listed.filled().repeated()
		return htmlTable{listed.title, listed.columns, mapped(listed.rows, func(row []string) []htmlCell {
			return mapped(row, func(text string) htmlCell { return htmlCell{report.Plain(text), classOf(text)} })
		})}
	})
}

// repeated fills in the leading cells that a row leaves to the one above, since a reader may sort them apart.
func (t table) repeated() table {
	for i := 1; i < len(t.rows) && t.columns[0] == "Artifact"; i++ {
		if t.rows[i][0] == "" {
			lead := slices.IndexFunc(t.rows[i], func(text string) bool { return text != "" })
			copy(t.rows[i][:max(lead, 0)], t.rows[i-1])
		}
	}
	return t
}

// classOf grades a cell by its first word, as in "high 7.2".
func classOf(text string) string {
	word, score, _ := strings.Cut(text, " ")
	if strings.Trim(score, "0123456789.") != "" {
		return ""
	}
	return map[tone]string{alarm: "bad", red: "bad", yellow: "warn", green: "good"}[toneOf(word)]
}
