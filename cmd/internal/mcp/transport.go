package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxLine keeps a message within the SDK's own limit.
const maxLine = sdk.DefaultMaxLineLength / 2

// transport answers a malformed line with an error and goes on. The SDK's own would end the session.
func transport(in io.Reader, out io.Writer) sdk.Transport {
	replies := &sharedWriter{out: out}
	return &sdk.IOTransport{Reader: io.NopCloser(&messageReader{lines: bufio.NewReader(in), replies: replies}), Writer: replies}
}

// sharedWriter keeps messages whole, since each is one write. Closing it leaves the stream open.
type sharedWriter struct {
	mutex sync.Mutex
	out   io.Writer
}

func (w *sharedWriter) Write(message []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.out.Write(message)
}

func (*sharedWriter) Close() error { return nil }

// messageReader passes on the lines that hold one JSON-RPC message each.
type messageReader struct {
	lines   *bufio.Reader
	replies io.Writer
	pending bytes.Buffer
}

func (r *messageReader) Read(p []byte) (int, error) {
	for r.pending.Len() == 0 {
		line, readErr := r.nextLine()
		if err := r.accept(line); err != nil {
			return 0, err
		}
		if readErr != nil && r.pending.Len() == 0 {
			return 0, readErr
		}
	}
	return r.pending.Read(p)
}

// nextLine stops keeping a line once it is longer than maxLine.
func (r *messageReader) nextLine() ([]byte, error) {
	var line []byte
	for {
		part, err := r.lines.ReadSlice('\n')
		if len(line) <= maxLine {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

func (r *messageReader) accept(line []byte) error {
	if len(line) > maxLine {
		return r.refuse(nil, jsonrpc.CodeInvalidRequest, "the message is too long")
	}
	line = bytes.TrimSpace(line)
	if len(line) == 0 {
		return nil
	}
	if !json.Valid(line) {
		return r.refuse(nil, jsonrpc.CodeParseError, "the line is not JSON")
	}
	if _, err := jsonrpc.DecodeMessage(line); err != nil {
		return r.refuse(idIn(line), jsonrpc.CodeInvalidRequest, "the line is not one JSON-RPC 2.0 message")
	}
	r.pending.Write(line)
	return r.pending.WriteByte('\n')
}

// idIn is the id that the client is waiting on; nil if the line has no valid one.
func idIn(line []byte) any {
	var message struct{ ID any }
	_ = json.Unmarshal(line, &message) // What is no object has no id.
	id, _ := jsonrpc.MakeID(message.ID)
	return id.Raw()
}

func (r *messageReader) refuse(id any, code int64, message string) error {
	return json.NewEncoder(r.replies).Encode(map[string]any{"jsonrpc": "2.0", "id": id, "error": jsonrpc.Error{Code: code, Message: message}})
}
