package reporters

import (
	"strconv"
	"time"

	"github.com/blastradius/blastradius/internal/report"
)

func savesPage(doc report.Saves) page {
	const longestCommand = 60
	if len(doc.Restored) > 0 {
		rows := mapped(doc.Restored, func(r report.Restored) []string { return []string{r.Outcome, r.Name, r.As} })
		return page{tables: []table{{columns: []string{"Outcome", "Name", "Restored as"}, rows: rows}}}
	}
	if len(doc.Saves) == 0 {
		return page{notes: []string{"Nothing is saved."}}
	}
	rows := mapped(doc.Saves, func(s report.Save) []string {
		return []string{
			s.ID, s.At.UTC().Format(time.DateTime), strconv.Itoa(s.Files), strconv.Itoa(s.Refs), report.Size(s.Bytes),
			clip(s.Command, longestCommand), s.Dir, s.Missing,
		}
	})
	columns := []string{"ID", "Saved (UTC)", "Files", "Refs", "Size", "Command", "Folder", "Not saved"}
	return page{tables: []table{{columns: columns, rows: rows}}, notes: []string{"`blastradius undo ID` restores one."}}
}

type jsonSaves struct {
	jsonHeader
	Saves    []jsonSave     `json:"saves"`
	Restored []jsonRestored `json:"restored"`
}

type jsonSave struct {
	ID       string `json:"id"`
	At       string `json:"saved_at"`
	Command  string `json:"command"`
	Dir      string `json:"folder"`
	Files    int    `json:"files"`
	Refs     int    `json:"refs"`
	Bytes    int64  `json:"bytes"`
	Complete bool   `json:"complete"`
	Missing  string `json:"missing"`
}

type jsonRestored struct {
	Name    string `json:"name"`
	Outcome string `json:"outcome"`
	As      string `json:"as"`
}

func saveJSON(s report.Save) jsonSave {
	return jsonSave{s.ID, timeJSON(s.At), s.Command, s.Dir, s.Files, s.Refs, s.Bytes, s.Missing == "", s.Missing}
}

func savesJSON(header jsonHeader, doc report.Saves) jsonSaves {
	return jsonSaves{header, mapped(doc.Saves, saveJSON), mapped(doc.Restored, func(r report.Restored) jsonRestored { return jsonRestored(r) })}
}
