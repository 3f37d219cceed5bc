package hooks

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/agent"
)

// installKey names what an install leaves for the event that follows it.
func installKey(i agent.Install) string { return fmt.Sprint(i) }

func (c *call) installBefore(ctx context.Context, visit *agent.Visit, i agent.Install) (answer, error) {
	if len(i.Packages) == 0 {
		malware, err := visit.InstalledMalware(ctx, i)
		return c.early(visit, report.Brief{Malware: malware}), err
	}
	before := visit.Installed(i.Packages)
	brief, err := visit.BriefInstall(ctx, i.Packages, before)
	if i.Incidental {
		brief.Notices, brief.Cut, brief.Gaps = slices.DeleteFunc(brief.Notices, lacksMalware), 0, nil
	} else if !c.host.speaksBefore {
		err = errors.Join(err, c.conversation.Leave(installKey(i), before))
	}
	return c.early(visit, brief), err
}

func lacksMalware(notice report.Notice) bool {
	return !slices.ContainsFunc(notice.Findings, func(finding report.Finding) bool { return finding.Vulnerability().Malware })
}

func (c *call) installAfter(ctx context.Context, visit *agent.Visit, i agent.Install) (answer, error) {
	if c.host.speaksBefore || i.Incidental || len(i.Packages) == 0 {
		return answer{}, nil
	}
	var before []dep.Reference
	c.conversation.Take(installKey(i), &before)
	brief, err := visit.BriefInstall(ctx, i.Packages, before)
	return answer{context: c.tell(visit, brief)}, err
}
