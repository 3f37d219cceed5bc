package agent

import (
	"context"
	"slices"
	"time"

	"github.com/blastradius/blastradius/internal/contain"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/impact"
)

// timeToAnswer is the part of a hook's deadline that is kept for the rest of its answer.
const timeToAnswer = 750 * time.Millisecond

// BriefExports is for an agent that changes what a source file exports. Edits has that file, and any that change with it.
func (v *Visit) BriefExports(ctx context.Context, file string, edits map[string]impact.ExportEdit) (report.Brief, error) {
	brief := report.Brief{Repository: v.Repository.Label, File: file}
	err := inTime(ctx, &brief, func(ctx context.Context) (result impact.UpgradeResult, err error) {
		result.Findings, result.Gaps, err = impact.OfExportEdits(ctx, v.Index, v.checkout(), edits)
		return result, err
	})
	return brief, err
}

// addUpgrades adds the lines of this repository that break when some references replace others.
func (v *Visit) addUpgrades(ctx context.Context, brief *report.Brief, before, after []dep.Reference) error {
	upgrades := impact.UpgradesBetween(before, after)
	if len(upgrades) == 0 {
		return nil
	}
	packages := v.Packages
	packages.IsBrief = true
	consumer := impact.Consumer{Name: v.subject().Repository, Dir: v.Top, Facts: v.files}
	return inTime(ctx, brief, func(ctx context.Context) (impact.UpgradeResult, error) {
		return impact.OfUpgrades(ctx, v.Index, packages, consumer, upgrades)
	})
}

// placedLike gives the packages of an install command the files of the references that they replace.
// One without a version is left out, as it may stay where it is.
func placedLike(packages, before []dep.Reference) (placed []dep.Reference) {
	for _, ref := range packages {
		if i := slices.IndexFunc(before, func(was dep.Reference) bool { return was.Canonical() == ref.Canonical() }); i >= 0 && ref.Spec != "" {
			ref.File, ref.Span = before[i].File, before[i].Span
			placed = append(placed, ref)
		}
	}
	return placed
}

// inTime adds to a brief what reading source files finds, or a line that sends the agent to `impact` if that takes too long.
func inTime(ctx context.Context, brief *report.Brief, read func(context.Context) (impact.UpgradeResult, error)) error {
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-timeToAnswer))
		defer cancel()
	}
	result, err := contain.Run(ctx, func() (impact.UpgradeResult, error) { return read(ctx) })
	if err != nil && ctx.Err() != nil {
		result, err = impact.UpgradeResult{Gaps: []report.Gap{{
			At: report.Location{File: brief.File}, Reason: "there was no time to find the imports that this breaks: call `impact`",
		}}}, nil
	}
	brief.Breaks = append(brief.Breaks, result.Findings...)
	brief.Gaps = append(brief.Gaps, result.Gaps...)
	return err
}
