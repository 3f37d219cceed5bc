package cli

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestAPasswordInAMistypedTargetGoesNowhere(t *testing.T) {
	forge, u := organisation(t)
	u.vars = append(u.vars, "BLASTRADIUS_DEBUG=1", "GIT_SSH_COMMAND=false")
	u.run(0, "index", checkout(t, "acme/a", redis("1")).Dir)
	// However a target is misread, its host is the test's own forge.
	host := forge.Listener.Addr().String()
	for _, target := range []string{
		"postgres://me:hunter2@" + host + "?sslmode=bad", "me:hunter2@" + host + "/team", "http://me:hunter2@" + host + "/web.git",
		"http://hunter2@" + host + "/web.git", "http://" + host + "/hunter2@" + host + "/web.git", `postgres:/me:"hunter2@` + host + "/team",
		"host=127.0.0.1 password=hunter2",
	} {
		for _, command := range [][]string{
			{}, {"team"}, {"team", "pull"}, {"team", "push"}, {"index"}, {"index", "--github"}, {"index", "--limit"}, {"forget"},
			{"check", "--offline"}, {"check", "--offline", "--index"}, {"impact"}, {"consumers", "--output", "answer.txt"}, {"repos", "--output"},
		} {
			out, _ := u.command(append(command, target)...).CombinedOutput()
			u.says(string(out), "!hunter2")
		}
		u.must(filepath.WalkDir(u.home, func(path string, _ fs.DirEntry, err error) error {
			content, _ := os.ReadFile(path) // A folder has none.
			u.says(path+string(content), "!hunter2")
			return err
		}))
	}
}

func TestArgumentsThatOnlyLookSecretAreKept(t *testing.T) {
	for _, args := range [][]string{
		{"consumers", "redis:7@sha256:abc"}, {"consumers", "npm_package:lodash@4.17.21"}, {"consumers", "@acme/ui"},
		{"consumers", "git::https://git.example/acme/net.git@v1"}, {"consumers", "ssh://git@git.example/acme/net.git"},
		{"index", "git@git.example:acme/web.git"}, {"impact", "--base", "main@{1}"},
		{"check", "--index=postgres://me:secret@db.example/team"}, {"preview", "curl https://me:secret@example.test"},
	} {
		if got := withoutStraySecrets(args); !slices.Equal(got, args) {
			t.Errorf("got %q, want %q", got, args)
		}
	}
}
