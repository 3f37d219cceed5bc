package forge

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
)

// GitHub finds an organisation, given as NAME or as its page's URL.
// https://docs.github.com/en/rest/repos/repos#list-organization-repositories
func GitHub(org string, getenv func(string) string) (Group, error) {
	site, path := splitGroup(org)
	api := getenv("GITHUB_API_URL")
	if site != "" || api == "" {
		api = gitHubAPI(cmp.Or(site, withScheme(cmp.Or(getenv("GH_HOST"), "github.com"))))
	}
	token := cmp.Or(getenv("GH_TOKEN"), getenv("GITHUB_TOKEN"))
	if !strings.HasPrefix(api, "https://api.") {
		token = cmp.Or(getenv("GH_ENTERPRISE_TOKEN"), getenv("GITHUB_ENTERPRISE_TOKEN"), token)
	}
	return newGroup(api, path, Host{
		token: token, variable: "GH_TOKEN", gitUser: "x-access-token", accountsArePublic: true,
		lists: func(owner string) []string {
			query := url.PathEscape(owner) + "/repos?per_page=100&sort=created&direction=asc"
			return []string{"/orgs/" + query, "/users/" + query}
		},
		project: func(name string) string { return (&url.URL{Path: "/repos/" + name}).EscapedPath() },
	})
}

func gitHubAPI(site string) string {
	if host := strings.TrimPrefix(site, "https://"); host == "github.com" || strings.HasSuffix(host, ".ghe.com") {
		return "https://api." + host
	}
	return site + "/api/v3"
}

// GitLab finds a group, given as its full path or as its page's URL.
// https://docs.gitlab.com/api/groups/#list-projects
func GitLab(group string, getenv func(string) string) (Group, error) {
	site, path := splitGroup(group)
	site = cmp.Or(site, withScheme(cmp.Or(getenv("GITLAB_HOST"), getenv("CI_SERVER_URL"), "gitlab.com")))
	return newGroup(site+"/api/v4", path, Host{
		token: cmp.Or(getenv("GITLAB_TOKEN"), getenv("GITLAB_ACCESS_TOKEN")), variable: "GITLAB_TOKEN", gitUser: "oauth2",
		lists: func(group string) []string {
			query := url.PathEscape(group) + "/projects?per_page=100&order_by=id&sort=asc"
			return []string{"/groups/" + query + "&include_subgroups=true&with_shared=false", "/users/" + query}
		},
		project: func(name string) string { return "/projects/" + url.PathEscape(name) },
	})
}

// splitGroup gives an empty site for a bare name.
func splitGroup(given string) (site, path string) {
	if page, err := url.Parse(given); err == nil && page.Host != "" {
		return page.Scheme + "://" + page.Host, strings.Trim(page.Path, "/")
	}
	return "", strings.Trim(given, "/")
}

func withScheme(host string) string {
	if !strings.Contains(host, "://") {
		host = "https://" + host
	}
	return strings.TrimRight(host, "/")
}

func newGroup(api, path string, host Host) (Group, error) {
	address, err := url.Parse(strings.TrimRight(api, "/"))
	switch {
	case err != nil || address.Host == "" || address.User != nil || strings.ContainsAny(path, ":@"):
		return Group{}, fmt.Errorf("the forge's address is not valid: write https://HOST/NAME, with the token in %s", host.variable)
	case path == "":
		return Group{}, errors.New("name an organisation or group, as NAME or as https://HOST/NAME")
	case host.token != "" && address.Scheme != "https" && !isLoopback(address.Hostname()):
		return Group{}, fmt.Errorf("a token would be sent to %s unencrypted: use https", address.Host)
	}
	host.api, host.token = address, strings.TrimSpace(host.token)
	return Group{host, path}, nil
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

// serves reports whether an address is the forge's own, and so may have the token.
func (h Host) serves(address *url.URL) bool {
	return address.Scheme == h.api.Scheme && (strings.EqualFold(address.Host, h.api.Host) || strings.EqualFold("api."+address.Host, h.api.Host))
}

// UsualHosts are the GitHub and the GitLab that the environment names, for a git URL that points at either.
func UsualHosts(getenv func(string) string) (hosts []Host) {
	for _, find := range []func(string, func(string) string) (Group, error){GitHub, GitLab} {
		if group, err := find("any", getenv); err == nil {
			hosts = append(hosts, group.Host)
		}
	}
	return hosts
}
