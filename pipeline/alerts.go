package pipeline

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/stages/rank"
)

// recordAlerts closes none where the answer is incomplete, since a finding may only be hidden.
func (c Checker) recordAlerts(ctx context.Context, result report.Report, ids map[string]int64) error {
	recorded, err := c.Index.Store.Alerts(ctx)
	if err != nil {
		return err
	}
	unsure := map[int64]bool{} // 0 stands for every repository.
	for _, gap := range result.Gaps {
		if gap.Kind == report.GapStale && ids[gap.At.Repository] == 0 {
			continue // A repository with no rows hides none of another's findings.
		}
		unsure[ids[gap.At.Repository]] = unsure[ids[gap.At.Repository]] || gap.Decisive
	}
	var opened, closed []store.Alert
	// An alert that is still open gets the zero time, which spares a large index a second map.
	for _, finding := range result.Findings {
		if finding.Rule != report.RuleAdvisory || isOnlyCounted(finding) {
			continue
		}
		alert := store.AlertOf(finding, ids)
		if _, isKnown := recorded[alert]; !isKnown {
			opened = append(opened, alert)
		}
		recorded[alert] = time.Time{}
	}
	for alert, since := range recorded {
		if !since.IsZero() && !unsure[0] && !unsure[alert.Repository] {
			closed = append(closed, alert)
		}
	}
	if err := c.Index.Store.ChangeAlerts(ctx, opened, closed, c.Index.Now); err != nil {
		return err
	}
	return c.Index.Store.CountAlerts(ctx, len(recorded)-len(closed), c.Index.Now)
}

// isOnlyCounted is true of a flaw in an image that opens no alert until it has a fix.
func isOnlyCounted(finding report.Finding) bool { return finding.Vulnerability().IsOnlyCounted() }

// AlertRequest says which open vulnerabilities to list.
type AlertRequest struct {
	// Floor is the lowest severity.
	Floor report.Severity
	// ID names one advisory, by its id or an alias; empty for all.
	ID     string
	Filter Filter
}

// Alerts evaluates the index against the store as both are now, so it is never behind either.
// It sends no name: OSV is asked only for the record of an ID.
func (c Checker) Alerts(ctx context.Context, request AlertRequest) (report.Alerts, error) {
	result, ids, err := c.openFlaws(ctx, request.ID)
	if err != nil {
		return report.Alerts{}, err
	}
	if err := request.Filter.apply(&result); err != nil {
		return report.Alerts{}, err
	}
	result.Findings = slices.DeleteFunc(result.Findings, func(f report.Finding) bool { return !f.Severity.Meets(request.Floor) })
	Gate(&result, Policy{Never: true})
	recorded, err := c.Index.Store.AlertsOf(ctx, slices.Collect(maps.Values(ids)))
	alerts := rank.Alerts(result.Findings)
	for i := range alerts {
		for _, finding := range alerts[i].Findings {
			key := store.AlertOf(finding, ids)
			if since := recorded[key]; !since.IsZero() && (alerts[i].Since.IsZero() || since.Before(alerts[i].Since)) {
				alerts[i].Since = since
			}
		}
	}
	return report.Alerts{Report: result, Alerts: alerts, Incident: request.ID != ""}, err
}

// openFlaws also gives the ids of the repositories, by label.
func (c Checker) openFlaws(ctx context.Context, id string) (report.Report, map[string]int64, error) {
	if id != "" {
		return c.checkIncident(ctx, spelledAsOSV(id))
	}
	c.Advisories = c.Advisories.Offline()
	selected, err := c.selectIndex(ctx, selection{advisoriesOnly: true})
	if err != nil {
		return report.Report{}, nil, err
	}
	result, runErr := c.run(ctx, selected)
	result.Findings = slices.DeleteFunc(result.Findings, isOnlyCounted)
	result.Trend, err = c.Index.Store.Trend(ctx)
	return result, selected.ids(), errors.Join(runErr, err)
}
