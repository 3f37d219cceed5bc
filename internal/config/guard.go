package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/blastradius/blastradius/internal/glob"
)

// The guard's modes.
const (
	GuardLoss = "loss"
	GuardAll  = "all"
	GuardOff  = "off"
)

// Guard says which shell commands are held. A repository's own files cannot change it.
type Guard struct {
	Mode string `json:"mode"`
	// Allow names paths whose loss is not held, and Rebuildable those that a build brings back.
	Allow       glob.Set `json:"allow"`
	Rebuildable glob.Set `json:"rebuildable"`
	// MigrationStatus lets hooks and the MCP tool run a project's code to list its pending migrations.
	MigrationStatus bool `json:"migration_status"`
	// UndoMegabytes caps all that is saved for undo; 0 saves nothing.
	UndoMegabytes int64 `json:"undo_megabytes"`
}

func defaultGuard() Guard {
	return Guard{Mode: GuardLoss, Allow: glob.Set{}, Rebuildable: glob.Set{}, UndoMegabytes: 1000}
}

func (g Guard) validate() error {
	err := errors.Join(g.Allow.Validate(), g.Rebuildable.Validate())
	if !slices.Contains([]string{GuardLoss, GuardAll, GuardOff}, g.Mode) {
		err = errors.Join(err, fmt.Errorf("unknown mode %q: use loss, all or off", g.Mode))
	}
	if g.UndoMegabytes < 0 || g.UndoMegabytes > 1e9 {
		err = errors.Join(err, errors.New("undo_megabytes must be from 0 to 1000000000"))
	}
	if err != nil {
		return fmt.Errorf("guard: %w", err)
	}
	return nil
}

// Undo is the folder of what was saved before destructive commands.
func (h Home) Undo() string { return filepath.Join(string(h), "undo") }
