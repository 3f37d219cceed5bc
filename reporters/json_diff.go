package reporters

import "github.com/blastradius/blastradius/internal/report"

type jsonDiff struct {
	jsonHeader
	Verdict  report.Verdict        `json:"verdict"`
	Findings streamed[jsonFinding] `json:"findings"`
	Ignored  []jsonIgnored         `json:"ignored"`
	Routes   []jsonRoute           `json:"routes"`
	Unmapped []string              `json:"unmapped"`
}

type jsonRoute struct {
	Route   string   `json:"route"`
	Because []string `json:"because"`
}

type jsonChange struct {
	Kind      string `json:"kind"`
	Name      string `json:"name"`
	Subpath   string `json:"subpath"`
	Successor string `json:"successor,omitempty"`
}

type jsonArrival struct {
	Arrives string         `json:"arrives"`
	Uses    []jsonLocation `json:"uses"`
	Depth   int            `json:"depth"`
	Path    []jsonHop      `json:"path"`
	Owners  []string       `json:"owners"`
}

type jsonHop struct {
	Repository string `json:"repository"`
	Artifact   string `json:"artifact"`
}

func diffJSON(header jsonHeader, diff report.Diff) jsonDiff {
	common := reportJSON(header, diff.Report)
	routes := mapped(diff.Routes.Routes, func(r report.Route) jsonRoute { return jsonRoute{r.Route, listJSON(r.Because)} })
	return jsonDiff{header, common.Verdict, common.Findings, common.Ignored, routes, listJSON(diff.Routes.Unmapped)}
}

func arrivalJSON(row report.Impact) *jsonArrival {
	if row.Arrives == 0 {
		return nil
	}
	path := mapped(row.Via, func(hop report.Hop) jsonHop { return jsonHop(hop) })
	return &jsonArrival{row.Arrives.String(), mapped(row.Uses, locationJSON), len(row.Via) + 1, path, listJSON(row.Owners)}
}
