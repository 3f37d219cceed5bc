package journeys

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/report"
)

// Request is what was asked on the command line. A zero field leaves the choice to the environment, and then to the config.
type Request struct {
	Dir string
	// Run executes tests and Plan drafts them.
	Run, Plan bool
	// Impacted runs only the tests that the diff from Base reaches.
	Impacted bool
	Base     string
	// Routes are what to plan for, in place of the diff.
	Routes []string
	Filter
	URL                             string
	LLM                             journey.LLM
	Budget                          journey.Budget
	Concurrency                     int
	DryRun, Write                   bool
	FailOnUnmapped, FailOnAuthoring bool
	// MinScore is nil when every test must pass.
	MinScore *int
	// Name is the run's own folder under reports.
	Name string
}

// Filter picks tests. Any one of Tags may match.
type Filter struct {
	Tags     []string
	Priority journey.Priority
	Query    string
}

// World is what lies outside the process.
type World struct {
	Getenv func(string) string
	// FindBrowser gives the program that Launch starts.
	FindBrowser func() (string, error)
	Launch      func(ctx context.Context, program string, site journey.Site, settings journey.BrowserSettings) (journey.Browser, error)
	Reach       func(ctx context.Context, address string, patience time.Duration) error
	Model       func(journey.Endpoint) journey.Model
	// Starting hears of the warnings before anything runs, and Finished of each test, in the order of the files.
	Starting func([]report.Gap)
	Finished func(report.Journey)
}

// Folder finds the journeys that apply in a folder.
func Folder(dir string) (journey.Folder, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return journey.Folder{}, err
	}
	folder, ok := journey.FindFolder(dir)
	if !ok {
		return folder, fmt.Errorf("there is no %s/%s here or above: run `blastradius journey init`", journey.FolderName, journey.ConfigFile)
	}
	return folder, nil
}

// variable reads a setting under our prefix or blastproof's, and gives the name that had it.
func (w World) variable(suffix string) (value, name string) {
	for _, prefix := range []string{"BLASTRADIUS_", "BLASTPROOF_"} {
		value = strings.TrimSpace(w.Getenv(prefix + suffix))
		if value != "" {
			return value, prefix + suffix
		}
	}
	return "", ""
}

func (w World) text(suffix string) string {
	value, _ := w.variable(suffix)
	return value
}

func (w World) llm() journey.LLM {
	return journey.LLM{Provider: w.text("LLM_PROVIDER"), Model: w.text("LLM_MODEL"), APIKeyEnv: w.text("LLM_API_KEY_ENV"), BaseURL: w.text("LLM_BASE_URL")}
}

// override puts the flags over the environment, and that over the file.
func (r Request) override(config journey.Config, world World) (journey.Config, error) {
	var problems []error
	limit := func(suffix string, whole bool) float64 {
		value, name := world.variable(suffix)
		number, err := journey.ParsePositive(value, whole)
		if value != "" && err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", name, err))
		}
		return number
	}
	config.BaseURL, config.Concurrency = cmp.Or(r.URL, world.text("BASE_URL"), config.BaseURL), cmp.Or(r.Concurrency, config.Concurrency)
	config.Budget = journey.Budget{
		Calls:    cmp.Or(r.Budget.Calls, int(limit("MAX_LLM_CALLS", true)), config.Budget.Calls),
		Tokens:   cmp.Or(r.Budget.Tokens, int(limit("MAX_TOKENS", true)), config.Budget.Tokens),
		Duration: cmp.Or(r.Budget.Duration, journey.Seconds(limit("MAX_DURATION_S", false)), config.Budget.Duration),
	}
	return config, errors.Join(problems...)
}

func (r Request) readsDiff() bool { return r.Impacted || r.Plan && len(r.Routes) == 0 }
