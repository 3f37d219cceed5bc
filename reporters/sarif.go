package reporters

import (
	"bufio"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/blastradius/blastradius/internal/report"
)

// GitHub refuses a run with more results or rules than this.
const mostResults = 25000

// renderSARIF writes one run for each repository. GitHub reads no suppressions and would raise an alert
// for an ignored finding, so those are left out, but for the ones that the change itself sets aside.
func renderSARIF(w *bufio.Writer, doc report.Document, _ view, options Options) error {
	result, ok := report.Of(doc)
	if !ok {
		return errors.New("SARIF holds findings only")
	}
	log, err := sarif.New(sarif.Version210)
	if err != nil {
		return err
	}
	// One upload may hold the files of both commands, and a later one closes only the alerts of its own category.
	_, isDiff := doc.(report.Diff)
	runs := func(yield func(*sarif.Run) bool) {
		for part := range result.ByRepository() {
			// The category ends at the last slash, and no two runs of a file may share one.
			name := part.Scope.Repositories[0]
			within := strings.Join(slices.Sorted(slices.Values(part.Scope.Parts[name])), ",")
			category := "blastradius/" + when(isDiff, "impact/") + when(len(result.Scope.Repositories) > 1, name+"/") + when(within != "", "in:"+within+"/") +
				when(result.Scope.Filter != "", "only:"+result.Scope.Filter+"/")
			if !yield(sarifRun(part, category, options.Version)) {
				return
			}
		}
	}
	file := struct {
		Version string               `json:"version"`
		Schema  string               `json:"$schema"`
		Runs    streamed[*sarif.Run] `json:"runs"`
	}{log.Version, log.Schema, runs}
	if len(newlyIgnored(doc)) > 0 {
		return writeJSON(w, file, json.WithMarshalers(json.MarshalToFunc(marshalWithSuppressions)))
	}
	return writeJSON(w, file)
}

// sarifBuilder appends to its run directly, because the library's own adders each scan a list.
type sarifBuilder struct {
	*sarif.Run
	ruleIndex map[string]uint
	left      int
}

func sarifRun(result report.Report, category, version string) *sarif.Run {
	b := sarifBuilder{
		Run:       sarif.NewRunWithInformationURI("blastradius", "https://github.com/blastradius/blastradius"),
		ruleIndex: map[string]uint{},
	}
	b.Tool.Driver.Version = &version
	b.AutomationDetails = &sarif.RunAutomationDetails{ID: &category}
	b.ColumnKind = "utf16CodeUnits"
	for _, finding := range foldImages(result.Findings) {
		b.add(finding)
	}
	b.addSuppressed(newlyIgnored(result))
	if b.left > 0 {
		reason := fmt.Sprintf("the %d lowest-ranked results were left out, as GitHub takes %d", b.left, mostResults)
		result.Gaps = append(result.Gaps, report.Gap{Reason: reason})
	}
	b.Invocations = []*sarif.Invocation{{
		ExecutionSuccessful: new(!report.Decisive(result.Gaps)), ToolExecutionNotifications: mapped(result.Gaps, sarifNotification),
	}}
	return b.Run
}

// add writes a result for each place, because GitHub shows only a result's first location.
func (b *sarifBuilder) add(finding report.Finding) {
	places := append([]report.Location{finding.At}, mapped(finding.Reach, func(i report.Impact) report.Location { return i.At })...)
	inFile := map[string]int{}
	for _, at := range firsts(places, func(at report.Location) report.Location { return at }) {
		if at.Repository != finding.At.Repository {
			continue
		}
		if len(b.Results) == mostResults {
			b.left++
			continue
		}
		index := b.rule(finding)
		inFile[at.File]++
		b.Results = append(b.Results, &sarif.Result{
			RuleID: &b.Tool.Driver.Rules[index].ID, RuleIndex: &index, Level: new(sarifLevel(finding)),
			Message: *sarifMessage(sarifText(finding)), Locations: []*sarif.Location{sarifLocation(at)},
			PartialFingerprints: map[string]any{"blastradius/v1": fingerprint(finding, at.File, inFile[at.File])},
			PropertyBag: sarif.PropertyBag{Properties: sarif.Properties{
				"certainty": finding.Certainty.String(), "key": finding.Key(), "scope": finding.Scope.String(),
			}},
		})
	}
}

// fingerprint depends neither on the line nor on what the repository or its folder is called.
func fingerprint(finding report.Finding, file string, occurrence int) string {
	sum := sha256.Sum256([]byte(strings.TrimPrefix(finding.Key(), finding.At.Repository) + "\x00" + file))
	return fmt.Sprintf("%x:%d", sum[:16], occurrence)
}

func sarifText(finding report.Finding) string {
	flaw, ok := finding.Detail.(report.Vulnerability)
	if !ok {
		return words(messageOf(finding), when(len(finding.Reach) > 0 && finding.Reach[0].Arrives != 0, few(mapped(finding.Reach, siteOf), mostSites)+"."))
	}
	return words(messageOf(finding), when(via(flaw.Paths) != "", "It comes in "+via(flaw.Paths)+"."))
}

func sarifLevel(finding report.Finding) string {
	switch {
	case finding.Vulnerability().Notice() != "" || finding.Vulnerability().IsUnreachable() || finding.Severity == report.Low:
		return "note"
	case finding.Certainty != report.Affected || finding.Severity == report.Medium:
		return "warning"
	default:
		return "error"
	}
}

// sarifMessage escapes what SARIF would read as a placeholder or a link (sections 3.11.5 and 3.11.6).
func sarifMessage(text string) *sarif.Message {
	if strings.ContainsAny(text, `{}[]\`) {
		text = strings.NewReplacer("{", "{{", "}", "}}", "[", `\[`, "]", `\]`, `\`, `\\`).Replace(text)
	}
	return sarif.NewTextMessage(report.Plain(text))
}

func sarifLocation(at report.Location) *sarif.Location {
	line, column := max(at.Line, 1), max(at.Column, 1)
	// A colon in the first segment would be read as a scheme.
	uri := strings.ReplaceAll((&url.URL{Path: at.File}).EscapedPath(), ":", "%3A")
	return &sarif.Location{PhysicalLocation: &sarif.PhysicalLocation{
		ArtifactLocation: &sarif.ArtifactLocation{URI: &uri},
		Region:           &sarif.Region{StartLine: &line, EndLine: &line, StartColumn: &column, EndColumn: new(max(at.EndColumn, column+1))},
	}}
}

func sarifNotification(gap report.Gap) *sarif.Notification {
	notification := &sarif.Notification{Level: "warning", Message: sarifMessage(gap.Reason)}
	if gap.Decisive {
		notification.Level = "error"
	}
	if gap.At.File != "" {
		notification.Locations = []*sarif.Location{sarifLocation(gap.At)}
	}
	return notification
}
