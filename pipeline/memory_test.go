package pipeline_test

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/blastradius/blastradius/internal/config"
	"github.com/blastradius/blastradius/internal/remote/osv"
	"github.com/blastradius/blastradius/internal/remote/osv/osvtest"
	"github.com/blastradius/blastradius/internal/store"
	"github.com/blastradius/blastradius/pipeline"
	"github.com/blastradius/blastradius/pipeline/index"
	"github.com/blastradius/blastradius/pipeline/session"
)

func TestARepeatedCheckEvaluatesOnlyWhatChanged(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir, server := t.TempDir(), osvtest.New()
	defer server.Close()
	db, err := store.Open(t.Context(), filepath.Join(dir, "index.db"))
	must(err)
	defer db.Close()
	env := session.Session{Store: db, Config: config.Defaults(), OSV: osv.New(server.Options()), Now: time.Now(), Log: slog.New(slog.DiscardHandler)}
	pin := func(repository, name string) {
		must(os.MkdirAll(filepath.Join(dir, repository), 0o700))
		must(os.WriteFile(filepath.Join(dir, repository, "package.json"), fmt.Appendf(nil, `{"dependencies": {%q: "1.0.0"}}`, name), 0o600))
		_, err := env.Index().Update(t.Context(), index.Request{Dirs: []string{filepath.Join(dir, repository)}})
		must(err)
	}
	publish := func(day int, fixed string) {
		server.Put(fmt.Sprintf(`{"id": "GHSA-1", "modified": "2026-01-0%dT00:00:00Z", "affected": [{"package": {"ecosystem": "npm", "name": "left"},
			"ranges": [{"type": "SEMVER", "events": [{"introduced": "0"}, {"fixed": %q}]}]}]}`, day, fixed))
	}
	var memory pipeline.Memory
	check := func(want string) {
		t.Helper()
		var evaluated, affected []string
		watching := env
		watching.Progress = func(_, _ int, name string) { evaluated = append(evaluated, name) }
		result, err := watching.Checker().Recheck(t.Context(), &memory)
		must(err)
		for _, finding := range result.Findings {
			affected = append(affected, finding.At.Repository)
		}
		if got := fmt.Sprint("evaluated ", slices.Sorted(slices.Values(evaluated)), ", affected ", affected); got != want {
			t.Errorf("%s; want %s", got, want)
		}
	}
	pin("a", "left")
	pin("b", "right")
	pin("c", "right")
	check("evaluated [a b c], affected []")
	publish(1, "2.0.0")
	check("evaluated [a], affected [a]")
	check("evaluated [], affected [a]")
	pin("b", "left")
	check("evaluated [b], affected [a b]")
	_, err = env.Index().Forget(t.Context(), []string{"c"})
	must(err)
	pin("c", "left")
	check("evaluated [c], affected [a b c]")
	publish(2, "0.5.0")
	check("evaluated [a b c], affected []")
}
