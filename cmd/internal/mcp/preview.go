package mcp

import sdk "github.com/modelcontextprotocol/go-sdk/mcp"

func (s Server) addPreview(*sdk.Server) {}
