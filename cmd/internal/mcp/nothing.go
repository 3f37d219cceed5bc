package mcp

import (
	"context"
	"io"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// ServeNothing is Serve for a client that has the tools from elsewhere, and would show a server that exits as failed.
func (s Server) ServeNothing(ctx context.Context, in io.Reader, out io.Writer) error {
	server := sdk.NewServer(&sdk.Implementation{Name: "blastradius", Version: s.Version}, nil)
	return server.Run(ctx, transport(in, out))
}
