// Package fix clears advisories with the smallest change. Each step is tried on a copy of the files,
// and kept only if a second check confirms it.
package fix

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/parallel"
	"github.com/blastradius/blastradius/internal/relock"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline"
	"github.com/blastradius/blastradius/pipeline/impact"
	"github.com/blastradius/blastradius/stages/deps/load"
)

// Fixer plans fixes, and applies them.
type Fixer struct {
	Checker pipeline.Checker
	// Run runs the user's package managers.
	Run relock.Runner
	// Tags gives the commit of each tag of the git repository at an address.
	Tags func(ctx context.Context, address string) (map[string]string, error)
	// Packages is where the code of a new major is read.
	Packages impact.Packages
	// Message words a commit.
	Message func(report.FixedRepository) string
}

// Request says what to fix, and what to do with the result.
type Request struct {
	// Paths are folders. With none, every indexed checkout is fixed.
	Paths []string
	// ID names one advisory, by its id or an alias; empty for all.
	ID string
	// Floor is the lowest severity. With neither it nor an ID, a finding below high is left if it takes a large change.
	Floor  report.Severity
	Filter pipeline.Filter
	// Major allows new majors. Pin holds moving tags to what they name.
	Major, Pin bool
	// Write changes the work tree. Branch commits instead, and starts from what is committed.
	Write  bool
	Branch string
}

// checkout is a repository whose files are on this machine.
type checkout struct {
	name string
	load.Tree
}

// Fix gives the plan for each repository. Nothing in one is changed until its whole plan is made.
func (f Fixer) Fix(ctx context.Context, request Request) (report.Fix, error) {
	result := report.Fix{Branch: request.Branch}
	if request.Branch != "" && !git.IsBranchName(ctx, request.Branch) {
		return result, fmt.Errorf("git allows no branch called %q", request.Branch)
	}
	find := f.inFolders
	if len(request.Paths) == 0 {
		find = f.inIndex
	}
	checkouts, err := find(ctx, request, &result)
	if err != nil {
		return result, err
	}
	f.Tags = remembered(f.Tags)
	outcomes, err := parallel.Map(ctx, f.Checker.Index.Work, checkouts, func(c checkout) string { return c.name }, func(c checkout) (outcome, error) {
		return f.fixOne(ctx, request, c), nil
	})
	if ctx.Err() != nil {
		applied := slices.DeleteFunc(outcomes, func(o outcome) bool { return !o.Applied })
		return result, errors.New("stopped: " + report.Count(len(applied), "repository was", "repositories were") + " fixed, and the rest are as they were")
	}
	for _, o := range outcomes {
		result.Repositories, result.Gaps = append(result.Repositories, o.FixedRepository), append(result.Gaps, o.gaps...)
	}
	result.Gaps = lists.Distinct(result.Gaps)
	return result, err
}

func (f Fixer) inFolders(ctx context.Context, request Request, result *report.Fix) ([]checkout, error) {
	if len(request.Filter.Repositories)+len(request.Filter.Owners) > 0 {
		// A check refuses a name that fits nothing.
		if _, err := f.quiet().Check(ctx, pipeline.Request{Paths: request.Paths, Filter: request.Filter}); err != nil {
			return nil, err
		}
	}
	trees, err := f.Checker.Index.Loader.DiscoverAll(ctx, request.Paths)
	if err != nil {
		return nil, err
	}
	labels, primaries := load.Labels(trees), load.Primaries(trees)
	var checkouts []checkout
	for _, tree := range trees {
		// The checkouts of one repository may share their branches.
		isRepeat := request.Branch != "" && primaries[tree.Identity.Key] != tree.Dir
		if request.Filter.HasRepository(labels[tree.Dir]) && !isRepeat {
			checkouts = append(checkouts, checkout{labels[tree.Dir], tree})
		}
	}
	if request.ID != "" {
		result.Gaps, err = f.Checker.Advisories.Find(ctx, request.ID)
	}
	return checkouts, err
}

// inIndex gives the checkouts that the index says are affected. A repository that has none here keeps its findings.
func (f Fixer) inIndex(ctx context.Context, request Request, result *report.Fix) ([]checkout, error) {
	found, err := f.indexed(ctx, request)
	if err != nil {
		return nil, err
	}
	repos, err := f.Checker.Index.Store.Repositories(ctx)
	remaining := map[string][]report.Remaining{}
	for _, finding := range found.Findings {
		if request.asksFor(finding) {
			left := report.Remaining{Finding: finding, Because: "there is no checkout on this machine: clone it, and run `blastradius index` on it"}
			remaining[finding.At.Repository] = append(remaining[finding.At.Repository], left)
		}
	}
	var checkouts []checkout
	for _, repo := range repos {
		switch isAffected := len(remaining[repo.Label]) > 0; {
		case repo.Folder == "" && isAffected:
			result.Repositories = append(result.Repositories, report.FixedRepository{Name: repo.Label, Remaining: remaining[repo.Label]})
		case repo.Folder != "" && (isAffected || request.Pin && request.Filter.HasRepository(repo.Label)):
			tree, _ := f.Checker.Index.Loader.Walk(ctx, repo.Folder)
			checkouts = append(checkouts, checkout{repo.Label, tree})
		}
	}
	result.Gaps = found.Gaps
	return checkouts, err
}

func (f Fixer) indexed(ctx context.Context, request Request) (report.Report, error) {
	if request.ID == "" {
		return f.quiet().Check(ctx, pipeline.Request{Filter: request.Filter})
	}
	alerts, err := f.quiet().Alerts(ctx, pipeline.AlertRequest{ID: request.ID, Filter: request.Filter})
	return alerts.Report, err
}

// quiet keeps the progress bar for the fixes.
func (f Fixer) quiet() pipeline.Checker {
	f.Checker.Index.Work.Progress = nil
	return f.Checker
}
