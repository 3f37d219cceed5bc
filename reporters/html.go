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

type htmlPage struct {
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
func renderHTML(w *bufio.Writer, doc report.Document, shown view, _ Options) error {
	const mostNodes = 10
	p := shown.page()
	result, _ := report.Of(doc)
	sum := sha256.Sum256([]byte(htmlScript))
	data := htmlPage{
		Verdict: verdictOf(doc), Grade: classOf(string(result.Verdict)), Notes: report.Plain(words(p.notes...)), Picture: draw(graphOf(doc, mostNodes)),
		Script: template.JS(htmlScript), ScriptHash: base64.StdEncoding.EncodeToString(sum[:]),
	}
	tables := append(p.tables, newlyIgnoredTable(doc), gapsTable(doc, true))
	for _, listed := range slices.DeleteFunc(tables, func(t table) bool { return len(t.rows) == 0 }) {
		listed = listed.filled().repeated()
		data.Tables = append(data.Tables, htmlTable{listed.title, listed.columns, mapped(listed.rows, func(row []string) []htmlCell {
			return mapped(row, func(text string) htmlCell { return htmlCell{report.Plain(text), classOf(text)} })
		})})
	}
	parsed, err := template.New("page").Parse(htmlTemplate)
	if err != nil {
		return err
	}
	return parsed.Execute(w, data)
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
