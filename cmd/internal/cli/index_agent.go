package cli

import (
	"context"
	"slices"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/agent"
	"github.com/blastradius/blastradius/pipeline/index"
	"github.com/blastradius/blastradius/pipeline/session"
)

func indexWithAgent(ctx context.Context, p Process, env session.Session, request index.Request) (report.Repositories, error) {
	m, err := p.machine()
	if err != nil {
		return report.Repositories{}, err
	}
	claude, err := m.HeadlessClaude()
	if err != nil {
		return report.Repositories{}, err
	}
	parsed, err := env.Index().Update(ctx, request)
	if err != nil {
		return parsed, err
	}
	held := slices.DeleteFunc(slices.Clone(parsed.Repositories), func(repo report.Repository) bool { return repo.IndexedAt.IsZero() || repo.Folder == "" })
	failures, err := agent.Capture(ctx, env.Agent(), held, claude.Read)
	if err != nil {
		return parsed, err
	}
	request.Force, request.Remotes = false, index.Remotes{}
	recorded, err := env.Index().Update(ctx, request)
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
