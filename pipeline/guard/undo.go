package guard

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/undo"
)

func (g Guard) saves() undo.Store {
	return undo.Store{Dir: g.Home.Undo(), Cap: g.Settings.UndoMegabytes * 1e6}
}

func fileExists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Undo lists the saves or, given the start of an id or "last", restores one.
func (g Guard) Undo(ctx context.Context, id string) (report.Saves, error) {
	store := g.saves()
	saves, err := store.List(g.Now)
	if id == "" || err != nil {
		return report.Saves{Saves: saves}, err
	}
	if id == "last" && len(saves) > 0 {
		id = saves[0].ID
	}
	saves = slices.DeleteFunc(saves, func(save report.Save) bool { return !strings.HasPrefix(save.ID, id) })
	if len(saves) != 1 {
		return report.Saves{}, fmt.Errorf("%q matches %s: run `blastradius undo` to list them", id, report.Count(len(saves), "save", "saves"))
	}
	return store.Restore(ctx, saves[0].ID)
}

// ExpireSaves removes what is past its time, so that a saved secret expires even when nothing else is ever saved.
func (g Guard) ExpireSaves() error {
	_, err := g.saves().List(g.Now)
	return err
}
