package cli

import (
	"context"
	"slices"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline"
)

func indexWithAgent(ctx context.Context, p Process, env pipeline.Env, request pipeline.IndexRequest) (report.Repositories, error) {
	m, err := p.machine()
	if err != nil {
		return report.Repositories{}, err
	}
	claude, err := m.HeadlessClaude()
	if err != nil {
		return report.Repositories{}, err
	}
	parsed, err := pipeline.Index(ctx, env, request)
	if err != nil {
		return parsed, err
	}
	held := slices.DeleteFunc(slices.Clone(parsed.Repositories), func(repo report.Repository) bool { return repo.IndexedAt.IsZero() || repo.Folder == "" })
	failures, err := pipeline.Capture(ctx, env, held, claude.Read)
	if err != nil {
		return parsed, err
	}
	request.Force, request.Remotes = false, pipeline.Remotes{}
	recorded, err := pipeline.Index(ctx, env, request)
	return report.Repositories{Repositories: withRecorded(parsed.Repositories, recorded.Repositories), Gaps: append(failures, recorded.Gaps...)}, err
}

// withRecorded keeps what the parsers did with each repository, and adds what the agent did.
func withRecorded(parsed, recorded []report.Repository) []report.Repository {
	references := map[string]int{}
	for _, repo := range recorded {
		references[repo.Identity] = repo.References
	}
	for i, repo := range parsed {
		if added := references[repo.Identity] - repo.References; added > 0 {
			parsed[i].References += added
			parsed[i].Status += ", " + report.Count(added, "reference", "references") + " recorded by the agent"
		}
	}
	return parsed
}
