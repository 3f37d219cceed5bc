package config

import (
	"errors"
	"fmt"

	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
)

// Inject says what hooks tell an agent unasked.
type Inject struct {
	Enabled      bool `json:"enabled"`
	MaxArtifacts int  `json:"max_artifacts"`
	MaxConsumers int  `json:"max_consumers"`
	// Types is empty for all.
	Types []ecosystem.Type `json:"types"`
	// OnlyWhenShared leaves out what no other repository uses, unless it has an advisory.
	OnlyWhenShared bool   `json:"only_when_shared"`
	MinSeverity    string `json:"min_cve_severity"`
	// Format is compact or verbose.
	Format        string `json:"format"`
	DedupeMinutes int    `json:"dedupe_minutes"`
}

// Capture says whether an agent that stops is asked to read what the parsers could not resolve.
type Capture struct {
	Enabled bool `json:"enabled"`
}

func defaultInject() Inject {
	return Inject{
		Enabled: true, MaxArtifacts: 8, MaxConsumers: 5, Types: []ecosystem.Type{}, OnlyWhenShared: true,
		MinSeverity: report.Low.String(), Format: "compact", DedupeMinutes: 120,
	}
}

// Floor is the lowest severity that is told.
func (i Inject) Floor() report.Severity {
	floor, _ := report.ParseSeverity(i.MinSeverity) // Loading has checked it.
	return floor
}

func (i Inject) validate() error {
	_, err := report.ParseSeverity(i.MinSeverity)
	for _, kind := range i.Types {
		_, typeErr := ecosystem.ParseType(string(kind))
		err = errors.Join(err, typeErr)
	}
	if i.Format != "compact" && i.Format != "verbose" {
		err = errors.Join(err, fmt.Errorf("unknown format %q: use compact or verbose", i.Format))
	}
	if i.MaxArtifacts < 1 || i.MaxConsumers < 0 || i.DedupeMinutes < 0 {
		err = errors.Join(err, errors.New("max_artifacts must be at least 1, and max_consumers and dedupe_minutes at least 0"))
	}
	if err != nil {
		return fmt.Errorf("inject: %w", err)
	}
	return nil
}
