package osv_test

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/ecosystem"
	"github.com/blastradius/blastradius/internal/remote/osv"
	"github.com/blastradius/blastradius/internal/remote/osv/osvtest"
)

func day(n int) time.Time { return time.Date(2025, 1, n, 0, 0, 0, 0, time.UTC) }

func serve(t *testing.T, records ...string) (*osvtest.Server, *osv.Client) {
	server := osvtest.New(records...)
	t.Cleanup(server.Close)
	return server, osv.New(server.Options())
}

func ids(stamps []advisory.Stamp) string {
	var list []string
	for _, stamp := range stamps {
		list = append(list, stamp.ID)
	}
	return strings.Join(list, " ")
}

func TestQuerySendsOnlyNames(t *testing.T) {
	server, client := serve(t)
	if _, err := client.Query(t.Context(), ecosystem.GitHubAction, []string{`a/"b`}); err != nil {
		t.Fatal(err)
	}
	want := []osvtest.Request{{Method: "POST", Path: "/v1/querybatch", Body: `{"queries":[{"package":{"ecosystem":"GitHub Actions","name":"a/\"b"}}]}`}}
	if got := server.Requests(); !slices.Equal(got, want) {
		t.Errorf("sent %v, want %v", got, want)
	}
}

func TestQueryBatchesAndPages(t *testing.T) {
	server, client := serve(t, osvtest.Record("LAST", day(1), "npm", "2.0.0", "p2499"))
	for i := range 5 {
		server.Put(osvtest.Record(fmt.Sprint("R", i), day(9-i), "npm", "2.0.0", "p1200"))
	}
	server.SetPageSize(2)
	names, want := make([]string, 2500), map[int]string{1200: "R0 R1 R2 R3 R4", 2499: "LAST"}
	for i := range names {
		names[i] = fmt.Sprint("p", i)
	}
	answers, err := client.Query(t.Context(), ecosystem.NPMPackage, names)
	if err != nil || len(answers) != len(names) {
		t.Fatalf("%d answers, %v", len(answers), err)
	}
	for i, answer := range answers {
		if ids(answer) != want[i] {
			t.Errorf("%s has %q, want %q", names[i], ids(answer), want[i])
		}
	}
	queries := 0
	for _, request := range server.Requests() {
		queries += strings.Count(request.Body, `"package"`)
	}
	if queries != len(names)+3 {
		t.Errorf("%d queries, want one for each name and three for the pages", queries)
	}
}

func TestEveryCallRetries(t *testing.T) {
	record := osvtest.Record("A", day(1), "GitHub Actions", "2", "a/b")
	calls := map[string]func(*testing.T, *osv.Client) (bool, error){
		"query": func(t *testing.T, c *osv.Client) (bool, error) {
			answers, err := c.Query(t.Context(), ecosystem.GitHubAction, []string{"a/b"})
			return ids(slices.Concat(answers...)) == "A", err
		},
		"record": func(t *testing.T, c *osv.Client) (bool, error) {
			got, err := c.Record(t.Context(), "A")
			return len(got.Advisories) == 1, err
		},
		"bulk record": func(t *testing.T, c *osv.Client) (bool, error) {
			got, err := c.BulkRecord(t.Context(), ecosystem.GitHubAction, "A")
			return len(got.Advisories) == 1, err
		},
		"changes": func(t *testing.T, c *osv.Client) (bool, error) {
			changes, err := c.Changes(t.Context(), ecosystem.GitHubAction, day(1))
			return ids(changes) == "A", err
		},
		"archive": func(t *testing.T, c *osv.Client) (bool, error) {
			file, err := os.Create(filepath.Join(t.TempDir(), "all.zip"))
			err = errors.Join(err, c.Archive(t.Context(), ecosystem.GitHubAction, file), file.Close())
			content, _ := os.ReadFile(file.Name())
			return bytes.Equal(content, osvtest.Archive(record)), err
		},
	}
	for name, call := range calls {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server, client := serve(t, record)
			server.Fail(osvtest.CutOff, http.StatusInternalServerError, http.StatusTooManyRequests)
			if right, err := call(t, client); !right || err != nil {
				t.Errorf("right answer: %v, error: %v", right, err)
			}
			if got := len(server.Requests()); got != 4 {
				t.Errorf("%d requests, want 4", got)
			}
		})
	}
}

func TestFailuresAreNamed(t *testing.T) {
	for _, c := range []struct {
		fault    osvtest.Fault
		requests int
		want     string
	}{
		{http.StatusTooManyRequests, 5, "429 Too Many Requests"},
		{http.StatusBadRequest, 1, "400 Bad Request"},
		{http.StatusForbidden, 1, "403 Forbidden"},
		{osvtest.Portal, 5, "is not OSV's"},
	} {
		t.Run(c.want, func(t *testing.T) {
			t.Parallel()
			server, client := serve(t)
			server.Fail(slices.Repeat([]osvtest.Fault{c.fault}, 9)...)
			_, err := client.Query(t.Context(), ecosystem.NPMPackage, []string{"a"})
			if got := len(server.Requests()); err == nil || !strings.Contains(err.Error(), c.want) || got != c.requests {
				t.Errorf("%v after %d requests, want %d", err, got, c.requests)
			}
		})
	}
}

func TestShortAnswerIsNoCleanAnswer(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"results": [{}]}`) }))
	defer server.Close()
	address := strings.Replace(server.URL, "://", "://user:secret@", 1)
	_, err := osv.New(osv.Options{API: address, Bulk: address}).Query(t.Context(), ecosystem.NPMPackage, []string{"a", "b"})
	if err == nil || !strings.Contains(err.Error(), "1 results for 2 queries") || strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v, want the counts and no password", err)
	}
}

func TestMissingRecord(t *testing.T) {
	_, client := serve(t, osvtest.Record("A", day(1), "npm", "2.0.0", "a"))
	for _, id := range []string{"B", "B/../A", "A?x"} {
		if _, err := client.Record(t.Context(), id); !errors.Is(err, advisory.ErrNotFound) {
			t.Errorf("%s: got %v, want not found", id, err)
		}
	}
}

func TestChangesStopAtTheTime(t *testing.T) {
	_, client := serve(t, osvtest.Record("OLD", day(1), "Go", "2.0.0", "a"), osvtest.Record("AT", day(2), "Go", "2.0.0", "a"),
		osvtest.Record("NEW", day(2).Add(120*time.Millisecond), "Go", "2.0.0", "a"))
	for since, want := range map[int]string{1: "NEW AT OLD", 2: "NEW AT", 3: ""} {
		if changes, err := client.Changes(t.Context(), ecosystem.GoModule, day(since)); err != nil || ids(changes) != want {
			t.Errorf("since day %d: %q, %v; want %q", since, ids(changes), err, want)
		}
	}
}

// replying is a client of a server that gives one reply to everything.
func replying(t *testing.T, status int, body string) *osv.Client {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}))
	t.Cleanup(server.Close)
	return osv.New(osv.Options{API: server.URL, Bulk: server.URL})
}

func TestOnlyAnEmptyResultIsClean(t *testing.T) {
	for body, clean := range map[string]bool{
		`{"results": [{}]}`:                                     true,
		`{"results": [{"vulns": []}]}`:                          true,
		`{"results": [{"vulns": [], "added_later": 1}]}`:        true,
		`{"results": [null]}`:                                   false,
		`{"results": [[]]}`:                                     false,
		`{"results": [{"vulns": null}]}`:                        false,
		`{"results": [{"vulns": [null]}]}`:                      false,
		`{"results": [{"vulns": [{}]}]}`:                        false,
		`{"results": [{"error": "timeout"}]}`:                   false,
		`{"results": [{"vulns": [], "error": {}}]}`:             false,
		`{"results": [{"code": 14, "message": "unavailable"}]}`: false,
		`{"results": [{}], "error": "partial"}`:                 false,
	} {
		t.Run(body, func(t *testing.T) {
			t.Parallel()
			if _, err := replying(t, http.StatusOK, body).Query(t.Context(), ecosystem.NPMPackage, []string{"a"}); (err == nil) != clean {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestAMissingRecordNamesThoseThatHaveItAsAnAlias(t *testing.T) {
	client := replying(t, http.StatusNotFound, `{"code": 5, "message": "Bug not found, but the following aliases were: GHSA-1, PYSEC-2"}`)
	_, err := client.Record(t.Context(), "CVE-1")
	elsewhere, _ := errors.AsType[advisory.FiledUnderError](err)
	if !errors.Is(err, advisory.ErrNotFound) || !slices.Equal(elsewhere.IDs, []string{"GHSA-1", "PYSEC-2"}) {
		t.Errorf("got %v", err)
	}
}
