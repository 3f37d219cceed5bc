package reporters

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/blastradius/blastradius/internal/report"
)

func costPage(cost report.Cost) page {
	const mostFiles = 10
	figures := func(s report.Spending, lead ...string) []string {
		return append(lead, strconv.Itoa(s.Times), strconv.Itoa(s.Characters), strconv.Itoa(s.Tokens()))
	}
	totals := table{columns: []string{"Text", "Times", "Characters", "Tokens"}, rows: [][]string{
		figures(cost.Injected, "injected"), figures(cost.Captured, "asked for by capture"), figures(cost.Saved, "saved by suppressing repeats"),
	}}
	files := table{title: "Files by cost", columns: []string{"Repository", "File", "Times", "Characters", "Tokens"}}
	files.rows = mapped(cost.Files[:min(len(cost.Files), mostFiles)], func(f report.FileCost) []string {
		return figures(f.Spending, f.Repository, cmp.Or(f.File, "(prompts and installs)"))
	})
	return page{tables: []table{totals, files}, notes: []string{
		fmt.Sprintf("Over the last %s. Characters are exact; tokens are estimated at %g characters each.",
			report.Count(cost.Days, "day", "days"), report.CharactersPerToken),
	}}
}

type jsonCost struct {
	jsonHeader
	Days     int            `json:"days"`
	Injected jsonSpending   `json:"injected"`
	Captured jsonSpending   `json:"captured"`
	Saved    jsonSpending   `json:"saved"`
	Files    []jsonFileCost `json:"files"`
}

type jsonSpending struct {
	Times      int `json:"times"`
	Characters int `json:"characters"`
	Tokens     int `json:"tokens"`
}

type jsonFileCost struct {
	Repository string `json:"repository"`
	File       string `json:"file"`
	jsonSpending
}

func costJSON(header jsonHeader, cost report.Cost) jsonCost {
	spending := func(s report.Spending) jsonSpending { return jsonSpending{s.Times, s.Characters, s.Tokens()} }
	files := mapped(cost.Files, func(f report.FileCost) jsonFileCost { return jsonFileCost{f.Repository, f.File, spending(f.Spending)} })
	return jsonCost{header, cost.Days, spending(cost.Injected), spending(cost.Captured), spending(cost.Saved), files}
}
