package team

import (
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/blastradius/blastradius/internal/share"
)

// silentServer accepts each login, and then answers nothing.
func silentServer(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go acceptLogin(conn)
		}
	}()
	return "postgres://reader@" + listener.Addr().String() + "/team?sslmode=disable"
}

func acceptLogin(conn net.Conn) {
	defer conn.Close()
	backend := pgproto3.NewBackend(conn, conn)
	message, _ := backend.ReceiveStartupMessage()
	if _, isLogin := message.(*pgproto3.StartupMessage); isLogin {
		backend.Send(&pgproto3.AuthenticationOk{})
		backend.Send(&pgproto3.ReadyForQuery{TxStatus: 'I'})
		_ = backend.Flush()
		_, _ = io.Copy(io.Discard, conn)
	}
}

func TestEveryStatementGivesUpOnASilentServer(t *testing.T) {
	target, db, err := connect(silentServer(t), true)
	if err != nil || target.timeout == 0 {
		t.Fatalf("timeout %s, error %v", target.timeout, err)
	}
	target.timeout = 50 * time.Millisecond
	index := &Index{target, db}
	defer index.Close()
	_, headsErr := index.Heads(t.Context())
	_, _, getErr := index.Get(t.Context(), "git.example/acme/web")
	for _, err := range []error{index.explain(index.prepare(t.Context(), true)), headsErr, getErr, index.Put(t.Context(), share.Head{}, nil, 0)} {
		if err == nil || !strings.Contains(err.Error(), "did not answer in time") {
			t.Errorf("got %v, want a timeout", err)
		}
	}
}
