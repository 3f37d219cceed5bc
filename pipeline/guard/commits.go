package guard

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/shell/world"
)

func (d *describer) lostCommits(steps []*world.Step) {
	loss, severity := report.Loss{}, report.High
	var names []string
	commits := map[string]bool{}
	for _, ref := range d.Refs {
		if len(ref.Commits) == 0 || !slices.Contains(steps, ref.Step) {
			continue
		}
		names = append(names, refName(ref.Ref))
		for _, commit := range ref.Commits {
			if !commits[commit.ID] {
				commits[commit.ID] = true
				loss.Items = append(loss.Items, fmt.Sprintf("%.7s %s", commit.ID, commit.Subject))
			}
		}
		if name, ok := strings.CutPrefix(ref.Ref, world.OnRemote); ok {
			severity = report.Critical
			loss.Notes = append(loss.Notes, "This is based on "+name+" as it was "+ago(ref.Repo.Checkout.HeardAt(world.Tracking+name), d.guard.Now)+"; the remote may have more.")
		}
	}
	names = slices.Compact(names)
	if len(names) > 3 {
		names = append(names[:3], fmt.Sprintf("%d more", len(names)-3))
	}
	if len(names) > 0 {
		harm := "would drop " + report.Count(len(commits), "commit", "commits") + " that nothing else holds, from " + strings.Join(names, ", ")
		if steps[0].Safer == "" {
			loss.Safer = "push the commits to a remote first"
		}
		d.add(report.RuleLostCommits, severity, steps[0], harm, loss)
	}
}

func refName(ref string) string {
	return strings.NewReplacer(world.Heads, "branch ", world.Tags, "tag ", world.Stash, "the stash", world.OnRemote, "the remote's ").Replace(ref)
}

func ago(then, now time.Time) string {
	switch age := max(now.Sub(then), 0); {
	case then.IsZero():
		return "when last fetched"
	case age < 2*time.Hour:
		return report.Count(int(age.Minutes()), "minute", "minutes") + " ago"
	case age < 48*time.Hour:
		return fmt.Sprintf("%d hours ago", int(age.Hours()))
	default:
		return fmt.Sprintf("%d days ago", int(age.Hours())/24)
	}
}
