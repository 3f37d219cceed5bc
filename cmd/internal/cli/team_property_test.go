package cli

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/blastradius/blastradius/internal/git/gittest"
	"github.com/blastradius/blastradius/internal/remote/forge/forgetest"
)

// mishaps is a forge and its team, to whom one person after another does something by accident.
type mishaps struct {
	*testing.T
	random *rand.Rand
	forge  *forgetest.Server
	model  *user
	team   string
	// tags are those of redis on each project's default branch, and clones are checkouts of every age.
	tags   []int
	clones []gittest.Repository
}

func (m *mishaps) truth() string {
	return fmt.Sprintf("acme/a=%d acme/b=%d acme/c=%d", m.tags[0], m.tags[1], m.tags[2])
}

// work moves a default branch, at times with a commit from a wrong clock, and leaves a clone behind.
func (m *mishaps) work() {
	i := m.random.IntN(len(m.tags))
	project := m.forge.Projects[i]
	m.clones = append(m.clones, m.forge.Clone(project, [][]string{nil, {"--depth=1"}}[m.random.IntN(2)]...))
	m.tags[i]++
	project.Write(redis(fmt.Sprint(m.tags[i])))
	commit := exec.Command("git", "-C", project.Dir, "commit", "--all", "--message=change")
	commit.Env = append(gittest.Env(), "GIT_COMMITTER_DATE="+time.Now().Add(m.offset()).Format(time.RFC3339))
	m.model.must(commit.Run())
}

func (m *mishaps) offset() time.Duration {
	return []time.Duration{0, 0, 40 * day, 3650 * day, -400 * day}[m.random.IntN(5)]
}

// accident has someone with any clock and exclusions index a poor view of the organisation, and push it.
func (m *mishaps) accident() {
	u := m.model.withClock(m.offset())
	u.configure([]string{`{}`, `{"exclude": {"artifacts": ["redis"]}}`, `{"exclude": {"paths": ["Dockerfile"]}}`, `{"exclude": {"repositories": ["acme/b"]}}`}[m.random.IntN(4)])
	if m.random.IntN(2) == 0 {
		u.run(0, "team", "pull", m.team)
	}
	clone := m.clones[m.random.IntN(len(m.clones))]
	source := []string{clone.Dir}
	kind := m.random.IntN(8)
	m.Logf("accident %d with %s", kind, u.vars[len(u.vars)-1])
	switch kind {
	case 0: // An old clone, as it is.
	case 1:
		clone.Write(redis("uncommitted"))
	case 2:
		clone.Commit(redis("unpushed"))
	case 3:
		clone.Commit(redis("never-fetched"))
		address := clone.Run("remote", "get-url", "origin")
		clone.Run("remote", "remove", "origin")
		clone.Run("remote", "add", "origin", address)
	case 4:
		m.forge.Fault(m.narrowToken)
		source = []string{"--github", "acme"}
	case 5:
		m.forge.Fault(refusing("/acme/"))
		source = []string{"--github", "acme"}
	case 6: // A later commit that changes no dependency, seen on the forge.
		m.forge.Projects[0].Commit(nil)
		source = []string{"--github", "acme"}
	case 7: // The same, in a new clone.
		m.forge.Projects[0].Commit(nil)
		source = []string{m.forge.Clone(m.forge.Projects[0]).Dir}
	}
	// Either may fail. Neither may harm the team.
	_ = u.command(append([]string{"index"}, source...)...).Run()
	_ = u.command("team", "push", m.team).Run()
	m.forge.Fault(nil)
}

func (m *mishaps) narrowToken(w http.ResponseWriter, r *http.Request) bool {
	if strings.Contains(r.URL.Path, "/repos/") {
		http.NotFound(w, r)
		return true
	}
	return onPage("", answering(200, fmt.Sprintf(`[{"clone_url": %q}]`, m.forge.Projects[0].URL), nil))(w, r)
}

func TestNoAccidentShrinksOrReplacesWhatTheTeamKnows(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			forge, u := organisation(t)
			m := &mishaps{T: t, random: rand.New(rand.NewPCG(seed, 0)), forge: forge, model: u, team: filepath.Join(u.home, "team.db"), tags: []int{1, 1, 1}}
			for range 3 {
				m.work()
				u.withClock(0).nightly(0, m.team)
				u.says(teamHas(t, m.team, m.truth()), "!Not examined")
				for range 3 {
					m.accident()
					teamHas(t, m.team, m.truth())
				}
			}
		})
	}
}
