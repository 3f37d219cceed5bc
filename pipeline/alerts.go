package pipeline

import (
	"context"
	"slices"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/stages/rank"
)

func checkIndex(ctx context.Context, env Env, refresh bool) (report.Report, error) {
	result, ids, err := env.assessIndex(ctx, refresh)
	if err != nil {
		return result, err
	}
	return result, env.recordAlerts(ctx, result, ids)
}

// assessIndex also returns the id of each repository, by label.
func (e Env) assessIndex(ctx context.Context, refresh bool) (report.Report, map[string]int64, error) {
	repos, err := e.indexed(ctx)
	if err != nil {
		return report.Report{}, nil, err
	}
	subjects, err := e.loadIndexed(ctx, repos)
	if err != nil {
		return report.Report{}, nil, err
	}
	result, err := e.assess(ctx, subjects, nil, DependencyRequest{Refresh: refresh})
	result.Gaps = append(result.Gaps, e.staleGaps(repos)...)
	ids := map[string]int64{}
	for _, repo := range repos {
		ids[repo.Label] = repo.ID
	}
	return result, ids, err
}

// recordAlerts closes none where the answer is incomplete, since a finding may only be hidden.
func (e Env) recordAlerts(ctx context.Context, result report.Report, ids map[string]int64) error {
	recorded, err := e.Store.Alerts(ctx)
	if err != nil {
		return err
	}
	unsure := map[int64]bool{} // 0 stands for every repository.
	for _, gap := range result.Gaps {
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

// Alerts lists the open vulnerabilities at or above a floor. It evaluates the index
// against the store as both are now, so it is never behind either, and asks nobody.
func Alerts(ctx context.Context, env Env, floor report.Severity) (report.Alerts, error) {
	env.OSV = nil
	result, ids, err := env.assessIndex(ctx, false)
	if err != nil {
		return report.Alerts{}, err
	}
	result.Findings = slices.DeleteFunc(result.Findings, func(f report.Finding) bool {
		return f.Rule != report.RuleAdvisory || !f.Severity.Meets(floor)
	})
	Gate(&result, Policy{Never: true})
	recorded, err := env.Store.Alerts(ctx)
	alerts := rank.Alerts(result.Findings)
	for i := range alerts {
		for _, finding := range alerts[i].Findings {
			key, _ := alertOf(finding, ids)
			if since := recorded[key]; !since.IsZero() && (alerts[i].Since.IsZero() || since.Before(alerts[i].Since)) {
				alerts[i].Since = since
			}
		}
	}
	return report.Alerts{Report: result, Alerts: alerts}, err
}
