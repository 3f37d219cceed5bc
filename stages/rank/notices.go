package rank

import (
	"cmp"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/report"
)

// Notices sorts as Findings does: by the worst advisory, with production first, then by the number of consumers, then by drift.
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
	order := []int{0, 1, 0, notice.Consumers, 0}
	if len(notice.Pins) > 0 && !slices.ContainsFunc(notice.Pins, func(pin report.Reference) bool { return !pin.Dev }) {
		order[1] = 0
	}
	if len(notice.Findings) > 0 {
		worst := notice.Findings[0]
		order[0], order[1], order[2] = int(tier(worst)), int(scopeWeight(worst)), int(weight(worst.Severity))
	}
	if notice.Drift {
		order[4] = 1
	}
	return order
}
