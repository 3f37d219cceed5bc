package forge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/blastradius/blastradius/internal/dep"
	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/share"
)

// Git reaches remotes with the user's own git settings, and gives each host its own token alone.
type Git struct{ Hosts []Host }

// Head is the commit at the tip of a remote's default branch.
func (g Git) Head(ctx context.Context, address string) (string, error) {
	out, err := g.run(ctx, address, "", "ls-remote", "--", address, "HEAD")
	for line := range strings.Lines(out) {
		if commit, ok := strings.CutSuffix(line, "\tHEAD\n"); ok {
			return commit, nil
		}
	}
	return "", cmp.Or(err, share.ErrNoCommits)
}

// passing matches the failures that are worth another try.
var passing = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(error:|HTTP) (429|5\d\d)|early EOF|Connection reset`)
})

func (g Git) run(ctx context.Context, address, input string, args ...string) (string, error) {
	const attempts = 3
	for attempt := 1; ; attempt++ {
		out, err := g.try(ctx, address, input, args)
		if err == nil || attempt == attempts || !passing().MatchString(err.Error()) {
			return out, err
		}
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case <-time.After(firstWait << (2 * (attempt - 1))):
		}
	}
}

func (g Git) try(ctx context.Context, address, input string, args []string) (string, error) {
	const longest = 10 * time.Minute
	ctx, cancel := context.WithTimeout(ctx, longest)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", args...)
	// Outside any checkout, no repository's config can send the request elsewhere.
	cmd.Env = append(git.Environment(), "GIT_DIR="+os.DevNull, "GIT_ALLOW_PROTOCOL=https:http:ssh:git:file")
	cmd.Env = append(cmd.Env, settings(g.credentials(address))...)
	cmd.Stdin, cmd.Stderr, cmd.WaitDelay = strings.NewReader(input), &stderr, time.Second
	out, err := cmd.Output()
	if err != nil {
		said := strings.ReplaceAll(stderr.String(), address, dep.WithoutCredentials(address))
		return "", errors.New("git: " + cmp.Or(strings.Join(strings.Fields(said), " "), err.Error()))
	}
	return string(out), nil
}

// credentials gives pairs of key and value. Git would repeat the header at the far end of a redirect, so it follows none.
func (g Git) credentials(address string) [][2]string {
	parsed, err := url.Parse(address)
	for _, host := range g.Hosts {
		if err == nil && parsed.User == nil && host.token != "" && host.serves(parsed) {
			basic := base64.StdEncoding.EncodeToString([]byte(host.gitUser + ":" + host.token))
			return [][2]string{
				{"http." + parsed.Scheme + "://" + parsed.Host + "/.extraHeader", "Authorization: Basic " + basic}, {"http.followRedirects", "false"},
			}
		}
	}
	return nil
}

// settings go through the environment, where no other user can list them, after those that are already there.
func settings(credentials [][2]string) (variables []string) {
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	for _, pair := range append(credentials, [][2]string{
		{"core.hooksPath", os.DevNull}, {"maintenance.auto", "false"}, {"gc.auto", "0"}, {"core.fsync", "none"},
		{"http.lowSpeedLimit", "1"}, {"http.lowSpeedTime", "60"}, {"fetch.negotiationAlgorithm", "noop"},
	}...) {
		variables = append(variables, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, pair[0]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, pair[1]))
		count++
	}
	return append(variables, "GIT_CONFIG_COUNT="+strconv.Itoa(count))
}
