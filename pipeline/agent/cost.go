package agent

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/ledger"
	"github.com/blastradius/blastradius/internal/report"
)

// Spend records text about a file of the visited repository that went to an agent, or was spared it.
func (v *Visit) Spend(kind ledger.Kind, file string, characters, saved int) error {
	if v.ReadOnly {
		return nil
	}
	return v.Ledger.Spend(ledger.Expense{
		At: v.Index.Now, Kind: kind, Repository: v.Repository.Name, Identity: v.Repository.Identity, Folder: v.Top,
		File: file, Characters: characters, Saved: saved,
	})
}

// Cost sums up the last days.
func Cost(spent ledger.Folder, now time.Time, days int) (report.Cost, error) {
	expenses, err := spent.Expenses(now.AddDate(0, 0, -days))
	cost := report.Cost{Days: days}
	position := map[[2]string]int{}
	for _, expense := range expenses {
		if expense.Kind == ledger.Capture {
			cost.Captured.Add(expense.Characters)
			continue
		}
		cost.Injected.Add(expense.Characters)
		cost.Saved.Add(expense.Saved)
		file := [2]string{expense.Repository, expense.File}
		if _, seen := position[file]; !seen {
			position[file], cost.Files = len(cost.Files), append(cost.Files, report.FileCost{Repository: file[0], File: file[1]})
		}
		cost.Files[position[file]].Add(expense.Characters)
	}
	slices.SortFunc(cost.Files, func(a, b report.FileCost) int {
		return cmp.Or(b.Characters-a.Characters, strings.Compare(a.Repository, b.Repository), strings.Compare(a.File, b.File))
	})
	return cost, err
}
