package mcp

import (
	"context"
	"os"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/blastradius/blastradius/internal/config"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline"
)

// addPreview has no input that runs a project's code: only the user's settings can allow that.
func (s Server) addPreview(server *sdk.Server) {
	type input struct {
		Command string `json:"command" jsonschema:"the whole shell command line"`
		Dir     string `json:"cwd,omitempty" jsonschema:"the folder that it would run in; the server's own by default"`
	}
	sdk.AddTool(server, &sdk.Tool{
		Name: "preview", Annotations: readOnly(),
		Description: "What a shell command would destroy, without running it: the files and commits lost for good, and whether the guard would hold it.",
	}, handler(s, func(ctx context.Context, env pipeline.Env, in input) (report.Document, error) {
		dir, err := pipeline.WorkingFolder(in.Dir)
		if err != nil {
			return nil, err
		}
		home, err := config.FindHome(os.Getenv)
		if err != nil {
			return nil, err
		}
		return pipeline.Preview(ctx, env, pipeline.CommandRequest{
			Line: in.Command, Dir: dir, Getenv: os.Getenv, Home: home,
			WithIndex: func(_ context.Context, work func(pipeline.Env) error) error { return work(env) },
		})
	}))
}
