package git

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/go-git/gcfg"
)

// Identity says which repository a checkout is a copy of.
type Identity struct {
	// Key is host/owner/name in lower case, or a folder when there is no remote. It holds no credentials.
	Key string
	// Name is owner/name, or the folder's last element.
	Name string
	// Copy marks a linked worktree, or a clone of another folder: never the primary checkout if there is a choice.
	Copy bool
}

// FolderIdentity identifies a repository that has no remote.
func FolderIdentity(dir string) Identity {
	return Identity{Key: dir, Name: strings.TrimSuffix(filepath.Base(dir), ".git")}
}

// hostedIdentity identifies the repository at a path on a host.
func hostedIdentity(host, path string) Identity {
	return Identity{Key: strings.ToLower(host + "/" + path), Name: path}
}

// RemoteIdentity identifies the repository at a git URL.
func RemoteIdentity(remote string) Identity {
	if host, path, ok := SplitRemote(remote); ok {
		return hostedIdentity(host, path)
	}
	return localIdentity(filepath.Clean(strings.TrimPrefix(remote, "file://")), maxHops)
}

// IsHosted reports whether a key names a host, and so means the same on every machine.
func IsHosted(key string) bool { return !filepath.IsAbs(key) }

// maxHops bounds a chain of clones of clones.
const maxHops = 8

// Identity follows a remote that is a local folder, so that a clone of a clone is still the same repository.
func (c Checkout) Identity() Identity { return c.identity(maxHops) }

func (c Checkout) identity(hops int) Identity {
	home := c.Dir
	linked := c.GitDir != c.CommonDir
	if linked {
		home = strings.TrimSuffix(c.CommonDir, string(filepath.Separator)+".git")
	}
	id := FolderIdentity(home)
	remote := c.mainRemote().url
	if host, path, ok := SplitRemote(remote); ok {
		id = hostedIdentity(host, path)
	} else if remote != "" && hops > 0 {
		id = localIdentity(resolve(home, strings.TrimPrefix(remote, "file://")), hops-1)
	}
	id.Copy = id.Copy || linked
	return id
}

func localIdentity(dir string, hops int) Identity {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	source, ok := At(strings.TrimSuffix(dir, string(filepath.Separator)+".git"))
	if !ok {
		return FolderIdentity(dir)
	}
	id := source.identity(hops)
	id.Copy = true
	return id
}

// Upstream identifies the repository that a fork was made from, by the remote that is customarily called so.
func (c Checkout) Upstream() (Identity, bool) {
	named, _ := c.remotes("upstream")
	host, path, ok := SplitRemote(named.url)
	upstream := hostedIdentity(host, path)
	return upstream, ok && upstream.Key != c.Identity().Key
}

type namedRemote struct{ name, url string }

// mainRemote is origin, else the first remote.
func (c Checkout) mainRemote() namedRemote { return cmp.Or(c.remotes("origin")) }

// remotes gives the remote with this name, and the first remote.
func (c Checkout) remotes(name string) (named, first namedRemote) {
	visit := func(section, remote, key, value string, _ bool) error {
		if strings.EqualFold(section, "remote") && strings.EqualFold(key, "url") && value != "" {
			first = cmp.Or(first, namedRemote{remote, value})
			if remote == name {
				named = cmp.Or(named, namedRemote{remote, value})
			}
		}
		return nil
	}
	// A line that cannot be parsed ends the search, with what was seen before it.
	_ = gcfg.ReadWithCallback(strings.NewReader(readSmall(c.CommonDir, "config")), visit)
	return named, first
}

// SplitRemote takes the host and path from a URL or from user@host:path, dropping credentials, port and ".git".
func SplitRemote(remote string) (host, path string, ok bool) {
	scheme, rest, isURL := strings.Cut(remote, "://")
	separator := "/"
	if !isURL {
		rest, separator = remote, ":"
	}
	rest = rest[strings.LastIndex(rest, "@")+1:]
	host, path, ok = strings.Cut(rest, separator)
	host, _, _ = strings.Cut(host, ":")
	path, _, _ = strings.Cut(path, "?")
	path = strings.TrimSuffix(strings.Trim(path, "/"), ".git")
	isLocal := scheme == "file" || len(host) < 2 || strings.Contains(host, "/") || filepath.IsAbs(remote)
	return host, path, ok && !isLocal && path != ""
}
