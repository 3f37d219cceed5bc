package guard

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/shell/world"
	"github.com/blastradius/blastradius/stages/command/measure"
	"github.com/blastradius/blastradius/stages/command/migrations"
)

// describer turns an examination into findings.
type describer struct {
	examination
	request  Request
	guard    Guard
	findings []report.Finding
	// dir is the working directory, with no link in it.
	dir string
}

func (d *describer) describe(ctx context.Context, preview *report.Preview) {
	d.dir = d.request.Dir
	if len(d.Files) > 0 {
		d.dir, _ = filepath.EvalSymlinks(d.dir) // Without it, paths stay absolute.
	}
	preview.Scope.Repositories = []string{filepath.Base(d.request.Dir)}
	byStep := map[*world.Step][]*measure.File{}
	for _, file := range d.Files {
		byStep[file.Step] = append(byStep[file.Step], file)
	}
	for _, steps := range sameText(d.world.Destructive) {
		var files []*measure.File
		for _, step := range steps {
			files = append(files, byStep[step]...)
		}
		before := len(d.findings)
		preview.Lost = append(preview.Lost, d.lostFiles(ctx, steps[0], files)...)
		d.lostCommits(steps)
		preview.CanCheckStatus = d.hazards(ctx, steps) || preview.CanCheckStatus
		if len(d.findings) == before && (steps[0].Meant || len(files) > 0 && !strings.HasPrefix(steps[0].Text, "git ")) {
			d.add(report.RuleRecoverable, report.Low, steps[0], "loses nothing for good", report.Loss{Notes: recoverable(files)})
		}
	}
	d.usedElsewhere(ctx)
	slices.Sort(preview.Lost)
	slices.SortStableFunc(d.findings, func(a, b report.Finding) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(len(b.Detail.(report.Loss).Items), len(a.Detail.(report.Loss).Items)))
	})
	preview.Lost, preview.Findings = slices.Compact(preview.Lost), d.findings
	for _, reason := range d.world.Gaps {
		preview.Gaps = append(preview.Gaps, report.Gap{Reason: strings.ReplaceAll(reason, world.Unknown, "…")})
	}
}

// sameText groups the steps that have the same text, as the iterations of a loop do.
func sameText(steps []*world.Step) (groups [][]*world.Step) {
	places, seen := map[string]int{}, map[*world.Step]bool{}
	for _, step := range steps {
		key := step.Via + "\x00" + step.Text
		if _, ok := places[key]; !ok {
			places[key], groups = len(groups), append(groups, nil)
		}
		if !seen[step] {
			seen[step], groups[places[key]] = true, append(groups[places[key]], step)
		}
	}
	return groups
}

func quoted(command string) string {
	const longest = 70
	words := strings.Fields(strings.ReplaceAll(command, world.Unknown, "…"))
	for i, word := range words {
		words[i] = dep.WithoutCredentials(word)
	}
	if letters := []rune(strings.Join(words, " ")); len(letters) > longest {
		return "`" + string(letters[:longest-1]) + "…`"
	}
	return "`" + strings.Join(words, " ") + "`"
}

func (d *describer) add(rule report.RuleID, severity report.Severity, step *world.Step, harm string, loss report.Loss) {
	subject := quoted(step.Text)
	if step.Via != "" {
		subject += ", run by " + quoted(step.Via) + ","
	}
	certainty := report.Affected
	if rule == report.RuleUnknownTarget || rule == report.RuleMigration {
		certainty = report.Unknown
	} else if step.Guessed {
		certainty, loss.Notes = report.Possible, append(loss.Notes, "This is the worst case: part of the command cannot be known beforehand.")
	}
	loss.Command, loss.Safer = strings.Trim(quoted(step.Text), "`"), cmp.Or(loss.Safer, step.Safer)
	repository := filepath.Base(d.request.Dir)
	finding := report.Finding{
		Rule: rule, Subject: report.Subject(loss.Command, strconv.Itoa(len(d.findings))), Severity: severity, Certainty: certainty,
		Message: subject + " " + harm + ".", At: report.Location{Repository: repository}, Detail: loss,
	}
	for _, path := range loss.Items[:min(loss.Files, len(loss.Items))] {
		finding.Reach = append(finding.Reach, report.Impact{At: report.Location{Repository: repository, File: path}})
	}
	if len(finding.Reach) > 0 {
		finding.At = finding.Reach[0].At
	}
	d.findings = append(d.findings, finding)
}

// hazards adds their findings, and reports whether running a migration tool would tell more.
func (d *describer) hazards(ctx context.Context, steps []*world.Step) (canCheck bool) {
	told := map[string]bool{}
	for _, hazard := range d.world.Hazards {
		if !slices.Contains(steps, hazard.Step) || told[hazard.Harm] {
			continue
		}
		told[hazard.Harm] = true
		loss, severity := report.Loss{Safer: hazard.Safer}, report.High
		if hazard.Rule == report.RuleExternalLoss {
			severity = report.Critical
		}
		if allowed := d.request.Status || d.guard.Settings.MigrationStatus; hazard.Status != nil && allowed {
			loss.Items, loss.Notes = d.pending(ctx, hazard)
		} else if hazard.Status != nil {
			canCheck, loss.Notes = true, []string{"What is pending was not checked, since that runs the project's code."}
		}
		d.add(hazard.Rule, severity, hazard.Step, hazard.Harm, loss)
	}
	return canCheck
}

// pending lists the migrations that would run, with a note on how that was learned.
func (d *describer) pending(ctx context.Context, hazard world.Hazard) (names, notes []string) {
	limit := time.Minute
	if d.request.Imminent {
		limit = 2 * time.Second
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	names, err := migrations.Pending(ctx, hazard)
	asked := quoted(strings.Join(hazard.Status, " "))
	switch {
	case len(names) > 0:
		return names, []string{report.Count(len(names), "migration is", "migrations are") + " pending, according to " + asked + "."}
	case ctx.Err() != nil:
		return nil, []string{asked + " did not answer in time."}
	case err != nil:
		return nil, []string{asked + " failed: " + strings.Trim(quoted(err.Error()), "`")}
	}
	return nil, []string{"Nothing is pending, according to " + asked + "."}
}
