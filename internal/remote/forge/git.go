package forge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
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

// Tags gives the commit of each of a remote's tags. An annotated tag gives its commit, and not its own id.
func (g Git) Tags(ctx context.Context, address string) (map[string]string, error) {
	out, err := g.run(ctx, address, "", "ls-remote", "--tags", "--", address)
	commits := map[string]string{}
	for line := range strings.Lines(out) {
		id, ref, _ := strings.Cut(strings.TrimSpace(line), "\trefs/tags/")
		if tag, isPeeled := strings.CutSuffix(ref, "^{}"); isPeeled || commits[tag] == "" {
			commits[tag] = id
		}
	}
	return commits, err
}

// passing matches the failures that are worth another try.
var passing = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(error:|HTTP) (429|5\d\d)|early EOF|Connection reset`)
})

func (g Git) run(ctx context.Context, address, input string, args ...string) (string, error) {
	const attempts = 3
	for attempt := 1; ; attempt++ {
		out, err := g.try(ctx, address, input, args)
		if i := slices.Index(args, address); i >= 0 && err != nil && strings.Contains(err.Error(), "returned error: 30") {
			address = g.redirected(ctx, address)
			args[i] = address
			out, err = g.try(ctx, address, input, args)
		}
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
	cmd.Env = append(cmd.Env, settings(g.credentials(address)))
	cmd.Stdin, cmd.Stderr, cmd.WaitDelay = strings.NewReader(input), &stderr, time.Second
	out, err := cmd.Output()
	if err != nil {
		said := strings.ReplaceAll(stderr.String(), address, dep.WithoutCredentials(address))
		if parsed, err := url.Parse(address); err == nil && parsed.User != nil && parsed.User.Username() != "git" {
			// Git names the user when it asks for a password, and the user may be a token.
			said = strings.ReplaceAll(said, parsed.User.Username()+"@", "***@")
		}
		return "", errors.New("git: " + cmp.Or(strings.Join(strings.Fields(said), " "), err.Error()))
	}
	return string(out), nil
}

// hostOf finds the forge whose token goes with an address.
func (g Git) hostOf(address string) (Host, *url.URL, bool) {
	parsed, err := url.Parse(address)
	for _, host := range g.Hosts {
		if err == nil && parsed.User == nil && host.token != "" && host.serves(parsed) {
			return host, parsed, true
		}
	}
	return Host{}, nil, false
}

func (h Host) gitAuthorization() string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(h.gitUser+":"+h.token))
}

// credentials gives pairs of key and value. Git would repeat the header at the far end of a redirect, so it follows none.
func (g Git) credentials(address string) [][2]string {
	host, parsed, ok := g.hostOf(address)
	if !ok {
		return nil
	}
	return [][2]string{
		{"http." + parsed.Scheme + "://" + parsed.Host + "/.extraHeader", "Authorization: " + host.gitAuthorization()},
		{"http.followRedirects", "false"},
	}
}

// redirected follows a repository's redirects within its own forge, such as GitLab's to the address with ".git".
// It returns the address itself if they lead anywhere else.
func (g Git) redirected(ctx context.Context, address string) string {
	host, parsed, ok := g.hostOf(address)
	if !ok {
		return address
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, parsed.JoinPath("info/refs").String()+"?service=git-upload-pack", nil)
	if err != nil {
		return address
	}
	request.Header.Set("Authorization", host.gitAuthorization())
	reply, err := host.client().HTTPClient.Do(request)
	if err != nil {
		return address
	}
	defer reply.Body.Close()
	final := *reply.Request.URL
	path, isRepository := strings.CutSuffix(final.Path, "/info/refs")
	if !isRepository || reply.StatusCode != http.StatusOK {
		return address
	}
	final.Path, final.RawPath, final.RawQuery = path, "", ""
	return final.String()
}

// settings is the variable that passes configuration to git where no other user can list it, after any that is already there.
// It is the one behind `git -c`: GIT_CONFIG_COUNT needs git 2.31.
func settings(credentials [][2]string) string {
	words := []string{os.Getenv("GIT_CONFIG_PARAMETERS")}
	for _, pair := range append(credentials, [][2]string{
		{"core.hooksPath", os.DevNull}, {"maintenance.auto", "false"}, {"gc.auto", "0"}, {"core.fsync", "none"},
		{"http.lowSpeedLimit", "1"}, {"http.lowSpeedTime", "60"}, {"fetch.negotiationAlgorithm", "noop"},
		// Under the earlier protocols a server need not send a file by its id.
		{"protocol.version", "2"},
		// Git before 2.39 refuses --origin for a bare clone.
		{"clone.defaultRemoteName", "origin"},
	}...) {
		words = append(words, "'"+strings.ReplaceAll(pair[0]+"="+pair[1], "'", `'\''`)+"'")
	}
	return "GIT_CONFIG_PARAMETERS=" + strings.TrimSpace(strings.Join(words, " "))
}
