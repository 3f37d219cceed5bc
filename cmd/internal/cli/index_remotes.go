package cli

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/remote/forge"
	"github.com/blastradius/blastradius/pipeline/index"
)

// remoteFlags name what `index` reads without a checkout.
type remoteFlags struct {
	github, gitlab  []string
	archived, forks bool
}

func (f *remoteFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.github, "github", nil, "index the GitHub organisation `ORG`, a name or a URL; may repeat")
	cmd.Flags().StringArrayVar(&f.gitlab, "gitlab", nil, "index the GitLab `GROUP` and its subgroups, a path or a URL; may repeat")
	cmd.Flags().BoolVar(&f.archived, "archived", false, "also take an organisation's archived repositories")
	cmd.Flags().BoolVar(&f.forks, "forks", false, "also take an organisation's forks")
}

// split parts the arguments into folders and remotes.
func (f *remoteFlags) split(args []string, getenv func(string) string) (dirs []string, remotes index.Remotes, err error) {
	remotes.Archived, remotes.Forks = f.archived, f.forks
	for _, arg := range args {
		switch {
		case !isGitURL(arg):
			dirs = append(dirs, arg)
		case isWellFormed(arg):
			remotes.URLs = append(remotes.URLs, arg)
		default:
			return nil, remotes, fmt.Errorf("%s is not a git URL: write https://HOST/PATH or git@HOST:PATH, and percent-encode a password", arg)
		}
	}
	var hosts []forge.Host
	add := func(group forge.Group, groupErr error) {
		remotes.Groups, hosts, err = append(remotes.Groups, group), append(hosts, group.Host), errors.Join(err, groupErr)
	}
	for _, org := range f.github {
		add(forge.GitHub(org, getenv))
	}
	for _, group := range f.gitlab {
		add(forge.GitLab(group, getenv))
	}
	if len(remotes.Groups)+len(remotes.URLs) == 0 {
		return orHere(dirs), remotes, nil
	}
	remotes.Git = forge.Git{Hosts: append(hosts, forge.UsualHosts(getenv)...)}
	return dirs, remotes, err
}

// isWellFormed refuses an address in which git would take part of a password for the host or the path, and print it.
func isWellFormed(address string) bool {
	if !strings.Contains(address, "://") {
		return len(secretsIn(address)) == 0
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	_, _, isRemote := git.SplitRemote(address)
	return parsed.Scheme == "file" || isRemote && !strings.Contains(parsed.Path+parsed.RawQuery+parsed.Fragment, "@") &&
		slices.Contains([]string{"https", "http", "ssh", "git", "git+ssh", "ssh+git"}, parsed.Scheme)
}

func isGitURL(arg string) bool {
	_, _, isRemote := git.SplitRemote(arg)
	_, err := os.Stat(arg)
	return err != nil && (isRemote || strings.Contains(arg, "://"))
}
