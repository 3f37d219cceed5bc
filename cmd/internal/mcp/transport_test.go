package mcp

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestAMalformedLineIsAnsweredAndTheSessionGoesOn(t *testing.T) {
	requests, toServer := io.Pipe()
	fromServer, out := io.Pipe()
	done := make(chan error, 1)
	go func() {
		done <- Server{}.Serve(t.Context(), requests, out)
		requests.Close()
		out.Close()
	}()
	replies := bufio.NewReader(fromServer)
	expect := func(line string, parts ...string) {
		t.Helper()
		go fmt.Fprintln(toServer, line)
		reply, err := replies.ReadString('\n')
		for _, part := range parts {
			if !strings.Contains(reply, part) {
				t.Fatalf("%.80s: got %q, %v; want %s", line, reply, err, part)
			}
		}
	}
	const ping = `{"jsonrpc": "2.0", "id": 9, "method": "ping"}`
	expect(`{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18"}}`, `"serverInfo"`)
	for line, want := range map[string][]string{
		`{"jsonrpc": "2.0", "id": `:              {"-32700", `"id":null`},
		"\xff\x00":                               {"-32700"},
		ping + ping:                              {"-32700"},
		`null`:                                   {"-32600"},
		`[]`:                                     {"-32600"},
		"[" + ping + "]":                         {"-32600"},
		`{"id": 7, "method": "ping"}`:            {"-32600", `"id":7`},
		`{"jsonrpc": "2.0", "id": {}}`:           {"-32600", `"id":null`},
		`"` + strings.Repeat("x", maxLine) + `"`: {"too long"},
		"\n " + ping + " \r":                     {`"result"`},
		`{"jsonrpc": "2.0", "id": 404, "result": {}}` + "\n" + ping: {`"result"`},
	} {
		expect(line, want...)
		expect(ping, `"id":9`, `"result"`)
	}
	expect(`{"jsonrpc": "2.0", "id": 2, "method": "tools/list"}`, `"destructiveHint":true`)
	toServer.Close()
	if err := <-done; err != nil {
		t.Error(err)
	}
}
