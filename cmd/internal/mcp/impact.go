package mcp

import (
	"cmp"
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline"
	"github.com/blastradius/blastradius/pipeline/impact"
	"github.com/blastradius/blastradius/pipeline/journeys"
	"github.com/blastradius/blastradius/pipeline/session"
)

func (s Server) addImpact(server *sdk.Server) {
	type input struct {
		Path string `json:"path,omitempty" jsonschema:"the repository's folder; by default the one that the session started in"`
		Base string `json:"base,omitempty" jsonschema:"the git revision to compare with, such as origin/main; by default HEAD, for the uncommitted edits"`
		Head string `json:"head,omitempty" jsonschema:"a git revision to look at in place of the work tree"`
		As   string `json:"as,omitempty" jsonschema:"the version that the change will be released as; by default the next major"`
	}
	sdk.AddTool(server, &sdk.Tool{
		Name: "impact", Annotations: readOnly(),
		Description: "What a diff breaks: the call sites in other repositories that use a removed, retyped or newly required input, output or permission of a " +
			"module, action, template or chart, or a removed export of an npm, Go or Python package, and when it arrives at each (merge, release or bump). " +
			"For a moved pin, the lines of this repository that break. Also the web pages that it reaches.",
	}, handler(s, func(ctx context.Context, env session.Session, in input) (report.Document, error) {
		change := impact.Request{Dir: cmp.Or(in.Path, "."), Base: cmp.Or(in.Base, "HEAD"), Head: in.Head}
		result, err := journeys.Impact(ctx, env.Index(), journeys.ImpactRequest{Request: change, As: in.As, Packages: env.Packages()})
		pipeline.GateDiff(&result, pipeline.Policy{FailOn: report.High}, false)
		return result, err
	}))
}
