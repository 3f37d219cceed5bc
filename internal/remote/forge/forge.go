// Package forge lists an organisation's repositories through GitHub's or GitLab's API, and fetches them with git.
package forge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/blastradius/blastradius/internal/git"
	"github.com/blastradius/blastradius/internal/share"
)

// Group is an organisation on GitHub, or a group on GitLab with its subgroups.
type Group struct {
	Host
	path string
}

// Host is one forge, and the user's token for it.
type Host struct {
	api *url.URL
	// token is empty for none, and variable is where one is looked for first.
	token, variable string
	// gitUser goes with the token when git is the client.
	gitUser string
	// accountsArePublic says that the listing of a user's account has no private repository, whatever the token.
	accountsArePublic bool
	// lists gives the paths that may list a group, best first, and project that of one repository.
	lists   func(group string) []string
	project func(name string) string
}

// project has the fields of both forges' replies.
type project struct {
	FullName          string    `json:"full_name"`
	CloneURL          string    `json:"clone_url"`
	Fork              bool      `json:"fork"`
	PathWithNamespace string    `json:"path_with_namespace"`
	HTTPURL           string    `json:"http_url_to_repo"`
	ForkedFrom        *struct{} `json:"forked_from_project"`
	Archived          bool      `json:"archived"`
	// GitLab renamed DeletedAt to DeletedOn.
	DeletedAt  string `json:"marked_for_deletion_at"`
	DeletedOn  string `json:"marked_for_deletion_on"`
	CodeAccess string `json:"repository_access_level"`
}

func (p project) name() string { return p.FullName + p.PathWithNamespace }

// remote takes the identity from the address, as a clone of it will.
func (p project) remote() (share.Remote, error) {
	address := p.CloneURL + p.HTTPURL
	if parsed, err := url.Parse(address); err != nil || parsed.Scheme != "https" && parsed.Scheme != "http" {
		return share.Remote{}, fmt.Errorf("it gives %q no HTTP address", p.name())
	}
	return share.Remote{
		Identity: git.RemoteIdentity(address), URL: address, Archived: p.Archived, Fork: p.Fork || p.ForkedFrom != nil,
		Withdrawn: p.DeletedAt != "" || p.DeletedOn != "" || p.CodeAccess == "disabled",
	}, nil
}

// Name is host/group.
func (g Group) Name() string { return strings.TrimPrefix(g.api.Hostname(), "api.") + "/" + g.path }

// List follows every page. With an error it still returns the repositories seen until then.
func (g Group) List(ctx context.Context) (listing share.Listing, err error) {
	for i, path := range g.lists(g.path) {
		listing.Key = strings.ToLower(g.Name())
		if g.token == "" || i > 0 && g.accountsArePublic {
			listing.Key += share.PublicOnly
		}
		err = g.follow(ctx, g.api.String()+path, &listing)
		if !errors.Is(err, errNotFound) || len(listing.Remotes) > 0 {
			return listing, err
		}
	}
	return listing, fmt.Errorf("%w: check the name, and that the token in %s may read it", err, g.variable)
}

func (g Group) follow(ctx context.Context, address string, listing *share.Listing) error {
	for seen := map[string]bool{}; address != ""; {
		if seen[address] {
			return errors.New("its pages lead in a circle")
		}
		seen[address] = true
		var projects []project
		header, err := g.get(ctx, address, &projects)
		if err != nil {
			return err
		}
		listing.At, _ = http.ParseTime(header.Get("Date"))
		if len(projects) == 0 {
			listing.Doubt = "a page of the listing was empty"
		} else if strings.HasPrefix(header.Get("X-GitHub-SSO"), "partial-results") {
			listing.Doubt = "the token is not authorised for single sign-on"
		}
		for _, p := range projects {
			remote, err := p.remote()
			if err != nil {
				return err
			}
			listing.Remotes = append(listing.Remotes, remote)
		}
		address = nextPage(address, header)
	}
	return nil
}

// nextPage reads the Link header, else GitLab's own.
func nextPage(current string, header http.Header) string {
	for link := range strings.SplitSeq(strings.Join(header.Values("Link"), ","), "<") {
		if address, parameters, _ := strings.Cut(link, ">"); strings.Contains(parameters, `rel="next"`) {
			return address
		}
	}
	next, err := url.Parse(current)
	if err != nil || header.Get("X-Next-Page") == "" {
		return ""
	}
	query := next.Query()
	query.Set("page", header.Get("X-Next-Page"))
	next.RawQuery = query.Encode()
	return next.String()
}

// Find asks after one repository that a listing lacks, since pages shift when a repository goes in the middle of one.
// It gives the zero value if the forge denies having it. A renamed repository answers under its new identity.
func (g Group) Find(ctx context.Context, name string) (share.Remote, error) {
	// The address of a forge that is served under a path has that before each name.
	name = strings.TrimPrefix(name, strings.TrimPrefix(strings.TrimSuffix(g.api.Path, "api/v4"), "/"))
	var p project
	_, err := g.get(ctx, g.api.String()+g.project(name), &p)
	if errors.Is(err, errNotFound) {
		return share.Remote{}, nil
	}
	if err != nil {
		return share.Remote{}, err
	}
	return p.remote()
}
