package pipeline

import (
	"context"
	"maps"
	"slices"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/stages/rank"
)

func checkIndex(ctx context.Context, env Env, request DependencyRequest) (report.Report, error) {
	s, err := env.surveyIndex(ctx, request)
	if err != nil {
		return report.Report{}, err
	}
	err = env.recordAlerts(ctx, s.Report, s.ids)
	if store.IsReadOnly(err) {
		env.Log.Debug("the index is read-only, so the dates of its alerts were not recorded")
		return s.Report, nil
	}
	return s.Report, err
}

// recordAlerts closes none where the answer is incomplete, since a finding may only be hidden.
func (e Env) recordAlerts(ctx context.Context, result report.Report, ids map[string]int64) error {
	recorded, err := e.Store.Alerts(ctx)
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
	open := map[store.Alert]bool{}
	for _, finding := range result.Findings {
		if alert, ok := alertOf(finding, ids); ok && !open[alert] {
			if open[alert] = true; recorded[alert].IsZero() {
				opened = append(opened, alert)
			}
		}
	}
	for alert := range recorded {
		if !open[alert] && !unsure[0] && !unsure[alert.Repository] {
			closed = append(closed, alert)
		}
	}
	return e.Store.ChangeAlerts(ctx, opened, closed, e.Now)
}

func alertOf(finding report.Finding, ids map[string]int64) (store.Alert, bool) {
	flaw, ok := finding.Detail.(report.Vulnerability)
	return store.Alert{Repository: ids[finding.At.Repository], Artifact: artifactOf(finding), Advisory: flaw.ID}, ok
}

// AlertRequest says which open vulnerabilities to list.
type AlertRequest struct {
	// Floor is the lowest severity.
	Floor report.Severity
	// ID names one advisory, by its id or an alias; empty for all.
	ID string
}

// Alerts evaluates the index against the store as both are now, so it is never behind either.
// It sends no name: OSV is asked only for the record of an ID.
func Alerts(ctx context.Context, env Env, request AlertRequest) (report.Alerts, error) {
	var s survey
	var err error
	if request.ID != "" {
		s, err = env.surveyIncident(ctx, request.ID)
	} else {
		env.OSV = nil
		s, err = env.surveyIndex(ctx, DependencyRequest{AdvisoriesOnly: true})
	}
	if err != nil {
		return report.Alerts{}, err
	}
	result, ids := s.Report, s.ids
	result.Findings = slices.DeleteFunc(result.Findings, func(f report.Finding) bool { return !f.Severity.Meets(request.Floor) })
	Gate(&result, Policy{Never: true})
	recorded, err := env.Store.AlertsOf(ctx, slices.Collect(maps.Values(ids)))
	alerts := rank.Alerts(result.Findings)
	for i := range alerts {
		for _, finding := range alerts[i].Findings {
			key, _ := alertOf(finding, ids)
			if since := recorded[key]; !since.IsZero() && (alerts[i].Since.IsZero() || since.Before(alerts[i].Since)) {
				alerts[i].Since = since
			}
		}
	}
	return report.Alerts{Report: result, Alerts: alerts, Incident: request.ID != ""}, err
}
