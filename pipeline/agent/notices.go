package agent

import (
	"context"
	"slices"

	"github.com/blastradius/blastradius/internal/address"
	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/version"
	"github.com/blastradius/blastradius/stages/deps/evaluate"
	"github.com/blastradius/blastradius/stages/ignore"
	"github.com/blastradius/blastradius/stages/rank"
)

// brief evaluates a topic, ranks it, cuts it, and only then looks up who the other consumers are.
func (v *Visit) brief(ctx context.Context, t topic) (report.Brief, error) {
	brief := report.Brief{Repository: t.Repository, File: t.file, Gaps: t.gaps()}
	if len(t.pins)+len(t.before) == 0 {
		return brief, nil
	}
	was := pinsOf(t.before)
	evaluator, known, err := v.Advisories.Fetch(ctx, t.Wanting(t.pins, was), false)
	if err != nil {
		return brief, err
	}
	if t.changed {
		brief.Malware = malwareIn(evaluator, t.Repository, t.pins)
	}
	earlier := evaluator.Comparable(v.told(evaluator, t, was), t.pins)
	if len(known.WithoutBulk) > 0 {
		brief.Gaps = append(brief.Gaps, slices.DeleteFunc(known.Gaps, func(gap report.Gap) bool { return !gap.Types.Includes(string(ecosystem.DockerImage)) })...)
	}
	notices, err := v.worthTelling(ctx, t.notices(v.told(evaluator, t, t.pins), earlier, known.Unchecked))
	if err != nil {
		return brief, err
	}
	rank.Notices(notices)
	brief.Notices = notices[:min(len(notices), v.Settings.MaxArtifacts)]
	brief.Cut = len(notices) - len(brief.Notices)
	for i := range brief.Notices {
		report.Narrate(v.Index.Log, brief.Notices[i].Findings)
		if err := v.addOthers(ctx, &brief.Notices[i]); err != nil {
			return brief, err
		}
	}
	if !t.changed || len(brief.Notices) == 0 {
		return brief, nil
	}
	others, err := v.unseenConsumers(ctx, slices.Concat(t.refs, t.before))
	brief.Gaps = append(brief.Gaps, others...)
	return brief, err
}

// malwareIn judges a range by the version that it starts from. One bad release inside a wide range is a finding,
// but no reason to hold: registries withdraw it, and the range resolves to another.
func malwareIn(evaluator *evaluate.Evaluator, repository string, pins []dep.Pin) []report.Finding {
	pins = slices.Clone(pins)
	for i, pin := range pins {
		if held := pin.Wanted(); held.Open && pin.Pinning() == version.Partial && pin.Type != ecosystem.GitHubAction {
			pins[i].Resolved = held.Floor(pin.Type.Versions())
		}
	}
	return slices.DeleteFunc(evaluator.Advisories(dep.Inventory{Repository: repository, Pins: pins}, evaluate.NearestPath), func(f report.Finding) bool {
		flaw := f.Vulnerability()
		return !flaw.Malware || f.Certainty != report.Affected
	})
}

// told gives the findings that the repository does not ignore, and that meet the user's floor.
func (v *Visit) told(evaluator *evaluate.Evaluator, t topic, pins []dep.Pin) []report.Finding {
	result := report.Report{Findings: evaluator.Advisories(dep.Inventory{Repository: t.Repository, Pins: pins}, evaluate.NearestPath)}
	ignore.New(v.Index.Now).Add(t.Repository, t.Settings).Apply(&result)
	floor := v.Settings.Floor()
	return slices.DeleteFunc(result.Findings, func(f report.Finding) bool { return !f.Severity.Meets(floor) || f.Vulnerability().IsOnlyCounted() })
}

// notices has one for each direct artifact, and for each locked one that has a finding.
func (t topic) notices(findings, earlier []report.Finding, unchecked []string) map[dep.Artifact]*report.Notice {
	notices := map[dep.Artifact]*report.Notice{}
	of := func(artifact dep.Artifact) *report.Notice {
		key := artifact.Canonical()
		if notices[key] == nil {
			isUnchecked := key.Type.OSV() != "" && slices.Contains(unchecked, key.Name)
			notices[key] = &report.Notice{Type: string(key.Type), Name: artifact.Name, Changed: t.changed, Unchecked: isUnchecked}
		}
		return notices[key]
	}
	for _, ref := range t.refs {
		of(ref.Artifact).Pins = append(of(ref.Artifact).Pins, ref.Row(t.Repository))
	}
	for _, ref := range t.before {
		of(ref.Artifact).Was = append(of(ref.Artifact).Was, ref.Row(t.Repository))
	}
	for _, finding := range findings {
		notice := of(namedFor(finding))
		notice.Findings = append(notice.Findings, finding)
		if len(t.refs) == 0 {
			locked := report.Artifact{Version: finding.Artifact().Pin()}
			notice.Pins = append(notice.Pins, report.Reference{At: finding.At, Artifact: locked, Pinning: version.Exact.String()})
		}
	}
	for _, finding := range earlier {
		notice := of(namedFor(finding))
		if !slices.ContainsFunc(notice.Findings, func(f report.Finding) bool { return sharesRecord(f, finding) }) {
			notice.Cleared = append(notice.Cleared, finding)
		}
	}
	return notices
}

func sharesRecord(a, b report.Finding) bool {
	first := a.Vulnerability()
	second := b.Vulnerability()
	return slices.Contains(first.Names(), second.ID)
}

// namedFor is the artifact that the file names: for a package in an image, that image or the one that is built on it.
func namedFor(finding report.Finding) dep.Artifact {
	artifact := dep.DeclaredBy(finding)
	if image := finding.Vulnerability().Image; image != nil && len(image.Via) > 0 {
		artifact.Name, _, _ = address.Image(image.Via[0].Artifact)
	}
	return artifact
}
