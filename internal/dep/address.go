package dep

import "strings"

// WithoutCredentials drops the user, password and query from the URL in a spec. The user "git" is no secret, and stays.
func WithoutCredentials(spec string) string {
	scheme, rest, isURL := strings.Cut(spec, "://")
	if !isURL {
		return spec
	}
	if user := userinfo(rest); user != "git@" {
		rest = rest[len(user):]
	}
	if address, query, found := strings.Cut(rest, "?"); found {
		rest = address
		if _, fragment, has := strings.Cut(query, "#"); has {
			rest += "#" + fragment
		}
	}
	return scheme + "://" + rest
}

// userinfo is the start of an address up to the "@" before its host, or empty.
func userinfo(address string) string {
	authority, _, _ := strings.Cut(address, "/")
	_, port, _ := strings.Cut(authority, ":")
	if !strings.Contains(authority, "@") && strings.Trim(port, "0123456789") != "" {
		// What looks like a port is a password with a bare "/" in it.
		return address[:strings.Index(address, "@")+1]
	}
	return address[:strings.LastIndex(authority, "@")+1]
}
