package agent

import (
	"context"
	"maps"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/version"
)

// worthTelling counts each artifact's other consumers, and keeps the notices that the user's settings want.
func (v *Visit) worthTelling(ctx context.Context, notices map[dep.Artifact]*report.Notice) ([]report.Notice, error) {
	spreads, err := v.Index.Store.Spreads(ctx, slices.Collect(maps.Keys(notices)), v.Repository.ID)
	settings := v.Settings
	var kept []report.Notice
	for artifact, notice := range notices {
		spread := spreads[artifact]
		notice.Consumers = spread.Repositories
		notice.Drift = spread.Repositories > 0 && (spread.First != spread.Last ||
			slices.ContainsFunc(notice.Pins, func(pin report.Reference) bool { return wantedBy(pin).Text != spread.First }))
		hasNews := len(notice.Findings)+len(notice.Cleared) > 0 || notice.Unchecked && notice.Changed && len(notice.Pins) > 0
		if (len(settings.Types) == 0 || slices.Contains(settings.Types, artifact.Type)) &&
			(notice.Consumers > 0 || hasNews || !settings.OnlyWhenShared) {
			kept = append(kept, *notice)
		}
	}
	return kept, err
}

func wantedBy(pin report.Reference) version.Wanted {
	return (dep.Reference{Artifact: dep.Artifact{Type: ecosystem.Type(pin.Type)}, Spec: pin.Spec, Resolved: pin.Version, Hint: pin.Hint}).Wanted()
}

// addOthers names the first consumers, starting with those that a change leaves behind.
func (v *Visit) addOthers(ctx context.Context, notice *report.Notice) error {
	if notice.Consumers == 0 {
		return nil
	}
	artifact, most := dep.Artifact{Type: ecosystem.Type(notice.Type), Name: notice.Name}, v.Settings.MaxConsumers
	behind, err := v.countBehind(ctx, artifact, notice)
	if err != nil {
		return err
	}
	choices := [][]string{nil}
	if len(behind) > 0 {
		choices = [][]string{behind, nil}
	}
	for _, versions := range choices {
		uses, err := v.Index.Store.FirstUses(ctx, artifact, v.Repository.ID, versions, most)
		if err != nil {
			return err
		}
		for _, use := range uses {
			named := func(other report.Reference) bool { return other.At.Repository == use.Repository }
			if len(notice.Others) < most && !slices.ContainsFunc(notice.Others, named) {
				notice.Others = append(notice.Others, use.Row(use.Repository))
			}
		}
		if versions != nil && len(uses) < most {
			notice.Behind = len(uses)
		}
	}
	return nil
}

// countBehind returns the versions that stay below a changed pin. A repository that holds two of them counts twice,
// so the count is capped here, and made exact by addOthers when it is small.
func (v *Visit) countBehind(ctx context.Context, artifact dep.Artifact, notice *report.Notice) ([]string, error) {
	if !notice.Changed || len(notice.Pins) == 0 {
		return nil, nil
	}
	counts, err := v.Index.Store.Versions(ctx, artifact, v.Repository.ID)
	target := wantedBy(newest(notice)).Floor(artifact.Type.Versions())
	var behind []string
	for _, count := range counts {
		if count.Behind(artifact.Type.Versions(), target) {
			behind, notice.Behind = append(behind, count.Text), min(notice.Behind+count.Repositories, notice.Consumers)
		}
	}
	return behind, err
}

// newest is the pin that the change wrote, where the file holds the artifact more than once.
func newest(notice *report.Notice) report.Reference {
	isNew := func(pin report.Reference) bool {
		return !slices.ContainsFunc(notice.Was, func(was report.Reference) bool { return was.Spec == pin.Spec })
	}
	return notice.Pins[max(slices.IndexFunc(notice.Pins, isNew), 0)]
}

// unseenConsumers says, in one line, that the count of other consumers may be too low.
func (v *Visit) unseenConsumers(ctx context.Context, refs []dep.Reference) ([]report.Gap, error) {
	var artifacts []dep.Artifact
	for _, ref := range refs {
		artifacts = append(artifacts, ref.Artifact)
	}
	count, err := v.Index.Store.CountUnreadElsewhere(ctx, dep.TypesOf(artifacts), v.Repository.ID)
	if err != nil || count == 0 {
		return nil, err
	}
	reason := report.Count(count, "other repo has", "other repos have") + " unread files that may use it"
	return []report.Gap{{Kind: report.GapUnreadable, Reason: reason}}, nil
}
