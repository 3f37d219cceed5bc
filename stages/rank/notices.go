package rank

import (
	"cmp"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/report"
)

// Notices sorts as Findings does: by the worst advisory, then by the number of consumers, then by drift.
// It sorts each notice's findings too.
func Notices(notices []report.Notice) {
	for _, notice := range notices {
		Findings(notice.Findings, nil)
	}
	slices.SortFunc(notices, func(a, b report.Notice) int {
		return cmp.Or(slices.Compare(noticeOrder(b), noticeOrder(a)), strings.Compare(a.Name, b.Name), strings.Compare(a.Type, b.Type))
	})
}

func noticeOrder(notice report.Notice) []int {
	order := []int{0, 0, notice.Consumers, 0}
	if len(notice.Findings) > 0 {
		order[0], order[1] = int(tier(notice.Findings[0])), int(weight(notice.Findings[0].Severity))
	}
	if notice.Drift {
		order[3] = 1
	}
	return order
}
