package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/lists"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/deps/fetch"
	"github.com/blastradius/blastradius/stages/rank"
)

// checkIncident finds where one advisory reaches. It reads only the repositories that carry an affected pin.
func (c Checker) checkIncident(ctx context.Context, id string) (report.Report, map[string]int64, error) {
	artifacts, missing, err := c.Advisories.namedBy(ctx, id)
	if err != nil {
		return report.Report{}, nil, err
	}
	artifacts = withEnclosingModules(artifacts)
	isSought := func(flaw *report.Flaw) bool {
		return slices.ContainsFunc(flaw.Names(), func(name string) bool { return strings.EqualFold(name, id) })
	}
	images, err := c.exposedByImages(ctx, artifacts, isSought)
	if err != nil {
		return report.Report{}, nil, err
	}
	c.Advisories = c.Advisories.Offline()
	selected, err := c.selectExposed(ctx, artifacts, images, isSought)
	if err != nil {
		return report.Report{}, nil, err
	}
	result, runErr := c.run(ctx, selected)
	result.Findings = slices.DeleteFunc(result.Findings, func(f report.Finding) bool { return !isSought(f.Vulnerability().Flaw) })
	result.Ignored = slices.DeleteFunc(result.Ignored, func(i report.Ignored) bool { return !isSought(i.Finding.Vulnerability().Flaw) })
	// The record is at hand, so only the index can hide where it reaches.
	result.Gaps, result.Scope.AsOf = slices.Concat(missing, images.gaps, selected.coverage.Gaps()), time.Time{}
	result.Scope.Among, err = c.Index.Store.Count(ctx)
	return result, selected.ids(), errors.Join(runErr, err)
}

func (c Checker) selectExposed(ctx context.Context, artifacts []dep.Artifact, images imageExposure, isSought func(*report.Flaw) bool) (selection, error) {
	selected := selection{advisoriesOnly: true}
	selected.usage = func(findings []report.Finding) (rank.Usage, error) { return c.indexUsage(ctx, findings) }
	for _, artifact := range artifacts {
		selected.wanted.Names = append(selected.wanted.Names, dep.Reference{Artifact: artifact})
	}
	selected.wanted.images.refs = imagesOf(images.uses)
	types := dep.TypesOf(artifacts)
	if slices.ContainsFunc(types, ecosystem.Type.IsOfImages) {
		types = append(types, ecosystem.DockerImage)
	}
	covered, coverageErr := c.Index.Coverage(ctx, types...)
	evaluator, _, err := c.Advisories.Fetch(ctx, selected.wanted, false)
	if err := cmp.Or(coverageErr, err); err != nil {
		return selection{}, err
	}
	ids, exposedErr := exposed(ctx, c.Index.Store, artifacts, evaluator, isSought)
	ids = lists.Distinct(append(ids, lists.Map(images.uses, func(use dep.Use) int64 { return use.Indexed })...))
	repos, err := c.Index.Store.RepositoriesByID(ctx, ids)
	selected.candidates, selected.coverage = c.indexedCandidates(ctx, repos), covered
	return selected, errors.Join(exposedErr, err)
}

// withEnclosingModules adds every module that a Go record's name could be a package of.
func withEnclosingModules(artifacts []dep.Artifact) []dep.Artifact {
	for _, named := range artifacts {
		for named.Type == ecosystem.GoModule && strings.Contains(named.Name, "/") {
			named.Name = named.Name[:strings.LastIndexByte(named.Name, '/')]
			if !slices.Contains(artifacts, named) {
				artifacts = append(artifacts, named)
			}
		}
	}
	return artifacts
}

// spelledAsOSV forgives the case of an id, which OSV does not.
func spelledAsOSV(id string) string {
	if rest, isGitHubs := strings.CutPrefix(strings.ToLower(id), "ghsa-"); isGitHubs {
		return "GHSA-" + rest
	}
	return strings.ToUpper(id)
}

// namedBy asks OSV first, because an incident's record is new, and changes by the hour.
func (a Advisories) namedBy(ctx context.Context, id string) ([]dep.Artifact, []report.Gap, error) {
	var gaps []report.Gap
	if a.Source != nil {
		if err := fetch.Record(ctx, a.Index.Store, a.Source, id); err != nil {
			gaps = append(gaps, report.Gap{
				Kind:   report.GapAdvisories,
				Reason: fmt.Sprintf("OSV gave no record of %s, so only the store was used: %v", id, err),
				// A record that OSV lacks cannot be newer than the stored one.
				Decisive: !errors.Is(err, advisory.ErrNotFound),
			})
		}
	}
	// A distribution's record has an id of its own, which the CVE's does not list, so it comes only in bulk.
	if types, err := a.distributionsInUse(ctx); a.Source != nil && a.usesBulk() && len(types) > 0 {
		_, syncErr := a.Sync(ctx, types)
		if err := cmp.Or(err, syncErr); err != nil {
			gaps = append(gaps, report.Gap{Kind: report.GapAdvisories, Reason: err.Error(), Decisive: true})
		}
	}
	artifacts, err := a.Index.Store.NamedBy(ctx, id)
	if len(artifacts) == 0 {
		gaps = append(gaps, report.Gap{Kind: report.GapAdvisories, Decisive: true, Reason: fmt.Sprintf("no stored advisory for a covered ecosystem is called %s: "+
			"check the id, run `blastradius advisories sync`, or ask `blastradius consumers NAME --version RANGE`", id)})
	}
	return artifacts, gaps, err
}
