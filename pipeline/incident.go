package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/deps/fetch"
)

// surveyIncident finds where one advisory reaches. It reads only the repositories that carry an affected pin.
func (e Env) surveyIncident(ctx context.Context, id string) (survey, error) {
	id = spelledAsOSV(id)
	artifacts, missing, err := e.namedByAdvisory(ctx, id)
	if err != nil {
		return survey{}, err
	}
	artifacts = withEnclosingModules(artifacts)
	names := make([]dep.Reference, len(artifacts))
	for i, artifact := range artifacts {
		names[i].Artifact = artifact
	}
	index, err := e.coverage(ctx, dep.TypesOf(artifacts)...)
	if err != nil {
		return survey{}, err
	}
	e.OSV = nil
	evaluator, known, err := e.evaluator(ctx, nil, slices.Values(names), false)
	if err != nil {
		return survey{}, err
	}
	isSought := func(flaw report.Vulnerability) bool {
		return slices.ContainsFunc(flaw.Names(), func(name string) bool { return strings.EqualFold(name, id) })
	}
	ids, exposedErr := e.exposed(ctx, artifacts, evaluator, isSought)
	repos, err := e.Store.RepositoriesByID(ctx, ids)
	outcomes, evaluateErr := e.evaluateEach(ctx, repos, evaluator, false)
	if err := errors.Join(exposedErr, err, evaluateErr); err != nil {
		return survey{}, err
	}
	for i := range outcomes {
		outcomes[i].findings = slices.DeleteFunc(outcomes[i].findings, func(f report.Finding) bool { return !isSought(f.Detail.(report.Vulnerability)) })
	}
	s, gatherErr := e.gather(ctx, outcomes, nil)
	s.Scope.Among, err = e.Store.Count(ctx)
	s.Scope.Advisories, s.Scope.IndexedAt, s.Gaps = known.Records, index.asOf, slices.Concat(missing, index.gaps())
	return s, errors.Join(gatherErr, err)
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

// namedByAdvisory asks OSV first, because an incident's record is new, and changes by the hour.
func (e Env) namedByAdvisory(ctx context.Context, id string) ([]dep.Artifact, []report.Gap, error) {
	var gaps []report.Gap
	if e.OSV != nil {
		if err := fetch.Record(ctx, e.Store, e.OSV, id); err != nil {
			gaps = append(gaps, report.Gap{
				Kind:   report.GapAdvisories,
				Reason: fmt.Sprintf("OSV gave no record of %s, so only the store was used: %v", id, err),
				// A record that OSV lacks cannot be newer than the stored one.
				Decisive: !errors.Is(err, advisory.ErrNotFound),
			})
		}
	}
	artifacts, err := e.Store.NamedBy(ctx, id)
	if len(artifacts) == 0 {
		gaps = append(gaps, report.Gap{Kind: report.GapAdvisories, Decisive: true, Reason: fmt.Sprintf("no stored advisory for a covered ecosystem is called %s: "+
			"check the id, run `blastradius advisories sync`, or ask `blastradius consumers NAME --version RANGE`", id)})
	}
	return artifacts, gaps, err
}
