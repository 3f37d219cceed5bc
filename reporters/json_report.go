package reporters

import (
	"strings"

	"github.com/blastradius/blastradius/internal/report"
)

type jsonReport struct {
	jsonHeader
	Verdict  report.Verdict        `json:"verdict"`
	Counts   jsonCounts            `json:"counts"`
	Findings streamed[jsonFinding] `json:"findings"`
	Ignored  []jsonIgnored         `json:"ignored"`
	// Changes and Cleared are left out unless a change was checked.
	Changes []jsonPinChange `json:"changes,omitzero"`
	Cleared []jsonFinding   `json:"cleared,omitzero"`
}

type jsonPinChange struct {
	jsonLocation
	Kind   string `json:"kind"`
	Type   string `json:"type"`
	Name   string `json:"name"`
	From   string `json:"from"`
	To     string `json:"to"`
	Direct bool   `json:"direct"`
}

type jsonCounts struct {
	Repositories int    `json:"repositories"`
	Pins         int    `json:"pins"`
	Fetched      int    `json:"advisories_fetched"`
	Applying     int    `json:"advisories_applying"`
	AsOf         string `json:"advisories_as_of"`
	Existing     int    `json:"findings_in_base"`
	Filtered     int    `json:"findings_filtered,omitzero"`
}

type jsonFinding struct {
	Rule      report.RuleID `json:"rule"`
	Key       string        `json:"key"`
	Severity  string        `json:"severity"`
	Certainty string        `json:"certainty"`
	Fails     bool          `json:"fails"`
	Scope     string        `json:"scope"`
	Owners    []string      `json:"owners"`
	Message   string        `json:"message"`
	Location  jsonLocation  `json:"location"`
	Reach     []jsonImpact  `json:"reach"`
	Artifact  jsonArtifact  `json:"artifact,omitzero"`
	Advisory  *jsonAdvisory `json:"advisory,omitempty"`
	Change    *jsonChange   `json:"change,omitempty"`
	*jsonEndOfLife
}

type jsonEndOfLife struct {
	Product   string `json:"product"`
	Cycle     string `json:"cycle"`
	Ended     string `json:"ended"`
	Successor string `json:"successor"`
}

type jsonIgnored struct {
	jsonFinding
	Reason string `json:"reason"`
	New    bool   `json:"new,omitempty"`
}

type jsonImpact struct {
	jsonLocation
	Spec string `json:"spec"`
	*jsonArrival
}

type jsonArtifact struct {
	Type    string `json:"type"`
	Name    string `json:"name"`
	Spec    string `json:"spec"`
	Version string `json:"version"`
}

type jsonAdvisory struct {
	ID            string     `json:"id"`
	Records       []string   `json:"records"`
	Aliases       []string   `json:"aliases"`
	Summary       string     `json:"summary"`
	Score         float64    `json:"score"`
	Vector        string     `json:"vector"`
	Fixed         string     `json:"fixed"`
	FixedIn       string     `json:"fixed_in"`
	Paths         [][]string `json:"paths"`
	Dev           bool       `json:"dev"`
	Malware       bool       `json:"malware"`
	Informational string     `json:"informational"`
	Note          string     `json:"note"`
	Exploited     bool       `json:"exploited"`
	// EPSS is null where no score is known.
	EPSS       *float64    `json:"epss"`
	Imported   string      `json:"imported"`
	ImportedAt *jsonImport `json:"imported_at,omitempty"`
	Image      *jsonImage  `json:"image,omitempty"`
}

type jsonImport struct {
	jsonLocation
	Through string `json:"through"`
	InTests bool   `json:"in_tests"`
}

func reportJSON(header jsonHeader, result report.Report) jsonReport {
	converted := jsonReport{
		jsonHeader: header, Verdict: result.Verdict, Counts: countsJSON(result), Findings: stream(result.Findings, findingJSON),
		Ignored: mapped(result.Ignored, func(i report.Ignored) jsonIgnored { return jsonIgnored{findingJSON(i.Finding), i.Reason, i.New} }),
	}
	if result.Scope.Base != "" {
		converted.Changes, converted.Cleared = mapped(result.Changes, pinChangeJSON), mapped(result.Cleared, findingJSON)
	}
	return converted
}

func pinChangeJSON(change report.PinChange) jsonPinChange {
	return jsonPinChange{
		locationJSON(change.At), changeKind(change), change.Type, change.Name, strings.Join(change.From, ", "), strings.Join(change.To, ", "), change.Direct,
	}
}

// importJSON answers "unknown" where only a package that depends on it is known to be imported.
func importJSON(flaw report.Vulnerability) (string, *jsonImport) {
	found := flaw.Import
	if found == nil {
		return "unknown", nil
	}
	var at *jsonImport
	if found.At.File != "" {
		at = &jsonImport{locationJSON(found.At), found.Through, found.By == report.OnlyTestsImport || found.By == report.TestsImport}
	}
	switch {
	case flaw.IsUnreachable():
		return "no", at
	case found.By == report.Imported || found.By == report.TestsImport && found.Through == "":
		return "yes", at
	default:
		return "unknown", at
	}
}

func countsJSON(result report.Report) jsonCounts {
	scope := result.Scope
	return jsonCounts{len(scope.Repositories), scope.Pins, scope.Advisories, result.Applying(), timeJSON(scope.AsOf), scope.Existing, scope.Filtered}
}

func findingJSON(finding report.Finding) jsonFinding {
	converted := jsonFinding{
		Rule: finding.Rule, Key: finding.Key(), Severity: finding.Severity.String(), Certainty: finding.Certainty.String(),
		Scope: finding.Scope.String(), Owners: listJSON(finding.Owners),
		Fails: finding.Fails, Message: messageOf(finding), Location: locationJSON(finding.At),
		Reach: mapped(finding.Reach, impactJSON), Artifact: jsonArtifact(finding.Artifact()),
	}
	if flaw, ok := finding.Detail.(report.Vulnerability); ok {
		converted.Advisory = &jsonAdvisory{
			ID: flaw.ID, Records: listJSON(flaw.Records), Aliases: listJSON(flaw.Aliases), Summary: flaw.Summary,
			Score: flaw.Score, Vector: flaw.Vector, Fixed: when(flaw.ClearsAll, flaw.Upgrade), FixedIn: flaw.FixedIn,
			Paths: listJSON(flaw.Paths), Dev: flaw.Dev, Malware: flaw.Malware, Informational: flaw.Notice(), Note: flaw.Note,
			Exploited: flaw.Exploited, Image: imageJSON(flaw),
		}
		converted.Advisory.Imported, converted.Advisory.ImportedAt = importJSON(flaw)
		if flaw.EPSS > 0 {
			converted.Advisory.EPSS = &flaw.EPSS
		}
	}
	if ending, ok := finding.Detail.(report.EndOfLife); ok {
		converted.jsonEndOfLife = &jsonEndOfLife{ending.Product, ending.Cycle, day(ending.Ends), ending.Successor}
	}
	if broken, ok := finding.Detail.(report.Break); ok {
		converted.Change = &jsonChange{broken.Kind, broken.Name, broken.Subpath, broken.Successor}
	}
	return converted
}

func impactJSON(impact report.Impact) jsonImpact {
	return jsonImpact{locationJSON(impact.At), impact.Spec, arrivalJSON(impact)}
}

type jsonAlerts struct {
	jsonHeader
	Alerts []jsonAlert `json:"alerts"`
	Counts jsonCounts  `json:"counts"`
}

type jsonAlert struct {
	ID           string                `json:"id"`
	Aliases      []string              `json:"aliases"`
	Severity     string                `json:"severity"`
	Score        float64               `json:"score"`
	Summary      string                `json:"summary"`
	Since        string                `json:"since"`
	Repositories []string              `json:"repositories"`
	Findings     streamed[jsonFinding] `json:"findings"`
}

func alertsJSON(header jsonHeader, doc report.Alerts) jsonAlerts {
	return jsonAlerts{header, mapped(doc.Alerts, func(alert report.Alert) jsonAlert {
		flaw := alert.Findings[0].Vulnerability()
		return jsonAlert{
			ID: flaw.ID, Aliases: listJSON(flaw.Aliases), Severity: alert.Findings[0].Severity.String(), Score: flaw.Score,
			Summary: flaw.Summary, Since: timeJSON(alert.Since),
			Repositories: repositoriesOf(alert.Findings), Findings: stream(alert.Findings, findingJSON),
		}
	}), countsJSON(doc.Report)}
}
