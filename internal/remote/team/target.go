package team

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/blastradius/blastradius/internal/store"
)

// target is where the two databases differ.
type target struct {
	name string
	// survey asks whether our table is there, and whether the target belongs to something else.
	survey   string
	password string
	// timeout bounds each statement; 0 for none.
	timeout time.Duration
}

// bounded keeps a server that stops answering from holding up a run. The caller cancels it.
func (t target) bounded(ctx context.Context) (context.Context, context.CancelFunc) {
	if t.timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, t.timeout)
}

// Name is the file's full path, or the database's address without credentials.
func (t target) Name() string { return t.name }

func connect(address string, create bool) (target, *sql.DB, error) {
	scheme, _, isURL := strings.Cut(address, "://")
	switch {
	case isURL && (scheme == "postgres" || scheme == "postgresql"):
		return connectPostgres(address)
	case isURL || address == "" || strings.Contains(address, "password=") || lacksScheme(address):
		return target{}, nil, errors.New("a team index is a file, or a URL such as postgres://USER@HOST/DATABASE")
	default:
		return connectFile(address, create)
	}
}

// lacksScheme picks out a mistyped URL, such as USER:PASSWORD@HOST/DATABASE, which must not become a file.
func lacksScheme(address string) bool {
	user, _, hasUser := strings.Cut(address[len(filepath.VolumeName(address)):], "@")
	return strings.HasPrefix(address, "postgres:") || hasUser && strings.Contains(user, ":")
}

func connectPostgres(address string) (target, *sql.DB, error) {
	const connections, connectTimeout, statementTimeout = 2, 10 * time.Second, 30 * time.Second
	settings, err := pgx.ParseConfig(address)
	// With a bare "/" or "@" in a password, part of it would pass for the host or the database, and be printed.
	if err != nil || strings.Contains(settings.Host+settings.Database, "@") {
		return target{}, nil, errors.New("the PostgreSQL URL is not valid: percent-encode its password, or pass that in PGPASSWORD")
	}
	settings.ConnectTimeout = cmp.Or(settings.ConnectTimeout, connectTimeout)
	// A pooler in front of the server may keep no prepared statement.
	settings.DefaultQueryExecMode = pgx.QueryExecModeExec
	db := stdlib.OpenDB(*settings)
	db.SetMaxOpenConns(connections)
	return target{
		name:   "postgres://" + net.JoinHostPort(settings.Host, strconv.Itoa(int(settings.Port))) + "/" + settings.Database,
		survey: "SELECT to_regclass('" + table + "') IS NOT NULL, false", password: settings.Password, timeout: statementTimeout,
	}, db, nil
}

// connectFile keeps SQLite's rollback journal, so that the target is always one file.
func connectFile(path string, create bool) (target, *sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return target{}, nil, err
	}
	t := target{name: path, survey: "SELECT count(*) FILTER (WHERE name = '" + table + "') > 0, count(*) > 0 FROM sqlite_schema"}
	if create {
		err = os.MkdirAll(filepath.Dir(path), 0o777)
	} else if _, err = os.Stat(path); errors.Is(err, os.ErrNotExist) {
		err = errNothingPushed
	}
	if err != nil {
		return t, nil, t.explain(err)
	}
	db, err := sql.Open("sqlite", store.DataSource(path, time.Minute, "secure_delete(ON)"))
	if err == nil {
		db.SetMaxOpenConns(1)
	}
	return t, db, err
}

func (t target) explain(err error) error {
	const insufficientPrivilege = "42501"
	if err == nil {
		return nil
	}
	cause := err.Error()
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == insufficientPrivilege {
		cause += ": a pull needs SELECT on " + table + ", and a push INSERT and UPDATE too"
	}
	if errors.Is(err, context.DeadlineExceeded) {
		cause = "the server did not answer in time: " + cause
	}
	if t.password != "" {
		cause = strings.ReplaceAll(cause, t.password, "***")
	}
	return fmt.Errorf("%s: %s", t.name, cause)
}
