package reporters

import "github.com/blastradius/blastradius/internal/report"

type jsonPreview struct {
	jsonHeader
	Verdict        report.Verdict    `json:"verdict"`
	Decision       string            `json:"decision"`
	Summary        string            `json:"summary"`
	CanCheckStatus bool              `json:"can_check_status"`
	Lost           []string          `json:"lost"`
	Findings       []jsonLossFinding `json:"findings"`
	Undo           *jsonSave         `json:"undo,omitempty"`
}

type jsonLossFinding struct {
	jsonFinding
	Loss jsonLoss `json:"loss"`
}

type jsonLoss struct {
	Command string   `json:"command"`
	Files   int      `json:"files"`
	Bytes   int64    `json:"bytes"`
	Items   []string `json:"items"`
	Notes   []string `json:"notes"`
	Safer   string   `json:"safer"`
}

func previewJSON(header jsonHeader, preview report.Preview) jsonPreview {
	converted := jsonPreview{
		jsonHeader: header, Verdict: preview.Verdict, Decision: decision(preview), Summary: Summary(preview),
		CanCheckStatus: preview.CanCheckStatus, Lost: listJSON(preview.Lost),
		Findings: mapped(preview.Findings, func(finding report.Finding) jsonLossFinding {
			loss := lossOf(finding)
			loss.Items, loss.Notes = listJSON(loss.Items), listJSON(loss.Notes)
			return jsonLossFinding{findingJSON(finding), jsonLoss(loss)}
		}),
	}
	if preview.Undo != nil {
		converted.Undo = new(saveJSON(*preview.Undo))
	}
	return converted
}
