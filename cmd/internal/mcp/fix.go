package mcp

import (
	"cmp"
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline"
	"github.com/blastradius/blastradius/pipeline/fix"
	"github.com/blastradius/blastradius/pipeline/session"
)

func (s Server) addFix(server *sdk.Server) {
	type input struct {
		Repository string `json:"repository,omitempty" jsonschema:"a folder, or an indexed repository's owner/name; by default the folder that the session started in"`
		ID         string `json:"id,omitempty" jsonschema:"only this advisory, such as GHSA-… or CVE-…"`
		Severity   string `json:"min_severity,omitempty" jsonschema:"low, medium, high or critical"`
		Major      bool   `json:"major,omitempty" jsonschema:"allow new majors, and show the lines that they break"`
	}
	sdk.AddTool(server, &sdk.Tool{
		Name: "fix", Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(true)},
		Description: "The smallest upgrades that clear one repository's advisories, each confirmed on a copy, and what blocks the rest. " +
			"It changes nothing: `blastradius fix --write` applies them. It runs the user's package manager, which may take a minute.",
	}, handler(s, func(ctx context.Context, env session.Session, in input) (report.Document, error) {
		var place pipeline.Request
		err := locate(ctx, env, cmp.Or(in.Repository, "."), &place)
		request := fix.Request{Paths: place.Paths, Filter: place.Filter, ID: in.ID, Major: in.Major}
		if err == nil && in.Severity != "" {
			request.Floor, err = report.ParseSeverity(in.Severity)
		}
		if err != nil {
			return nil, err
		}
		return s.Fixer(env).Fix(ctx, request)
	}))
}
