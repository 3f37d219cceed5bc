package agent

import (
	"context"
	"strings"
	"testing"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/impact"
)

func TestWorkThatOutlastsTheDeadlineSendsTheAgentToImpact(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), timeToAnswer)
	defer cancel()
	var brief report.Brief
	err := inTime(ctx, &brief, func(context.Context) (impact.UpgradeResult, error) {
		<-t.Context().Done()
		return impact.UpgradeResult{}, nil
	})
	if err != nil || len(brief.Gaps) != 1 || !strings.Contains(brief.Gaps[0].Reason, "call `impact`") {
		t.Errorf("got %v, %v", brief.Gaps, err)
	}
}
