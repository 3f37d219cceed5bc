package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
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
	}, func(ctx context.Context, _ *sdk.CallToolRequest, in input) (*sdk.CallToolResult, any, error) {
		return reply(s.Preview(ctx, in.Command, in.Dir))
	})
}
