package pipeline

import (
	"context"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/config"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/shell"
)

// CommandRequest asks what a shell command would destroy.
type CommandRequest struct {
	Line, Dir        string
	Getenv           func(string) string
	Home             config.Home
	Session, Approve string
	Status           bool
}

// Preview holds every removal, since it measures none.
func Preview(_ context.Context, env Env, request CommandRequest) (report.Preview, error) {
	preview := report.Preview{Command: request.Line}
	for _, call := range shell.Calls(request.Line, request.Dir, env.UserFolder) {
		migrates := slices.Contains(call.Args, "migrate")
		if preview.CanCheckStatus = migrates && !request.Status; migrates || slices.Contains(call.Args, "rm") || slices.Contains(call.Args, "--hard") {
			preview.Findings = append(preview.Findings, report.Finding{
				Rule: report.RuleUnknownTarget, Certainty: report.Affected, Message: "`" + strings.Join(call.Args, " ") + "` was not measured.",
			})
		}
	}
	Gate(&preview.Report, Policy{})
	if request.Approve != "" {
		return preview, env.Ledger.Conversation(request.Session, "").Approve(request.Approve, request.Line)
	}
	return preview, nil
}
