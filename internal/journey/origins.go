package journey

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// ErrOutside ends a step whose page leaves the allowed origins.
var ErrOutside = errors.New("outside the allowed origins: add it to allowed_origins if the journey belongs there")

// Site is the app's address, and the origins that the browser may visit, of which the app's is the first.
type Site struct {
	Base    *url.URL
	Origins []string
}

// NewSite checks the settings.
func NewSite(baseURL string, allowed []string) (Site, error) {
	var site Site
	for i, address := range slices.Concat([]string{baseURL}, allowed) {
		origin := OriginOf(address)
		if origin == "" {
			return site, fmt.Errorf("%s must be an http or https URL, such as http://localhost:3000", []string{"base_url", "each of allowed_origins"}[min(i, 1)])
		}
		site.Origins = append(site.Origins, origin)
	}
	site.Base, _ = url.Parse(baseURL)
	return site, nil
}

// OriginOf is empty for an address that is not http or https.
func OriginOf(address string) string {
	// Only the head is parsed: browsers allow more in a path than url.Parse does.
	scheme, rest, _ := strings.Cut(strings.TrimPrefix(address, "blob:"), "://")
	if end := strings.IndexAny(rest, `/\?#`); end >= 0 {
		rest = rest[:end]
	}
	parsed, err := url.Parse(scheme + "://" + rest)
	if err != nil || parsed.Hostname() == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return ""
	}
	usualPort := map[string]string{"http": ":80", "https": ":443"}[parsed.Scheme]
	return parsed.Scheme + "://" + strings.TrimSuffix(strings.ToLower(parsed.Host), usualPort)
}

// Allows reports whether the browser may be at an address.
func (s Site) Allows(address string) bool { return slices.Contains(s.Origins, OriginOf(address)) }

// Owns reports whether an address is the app's own.
func (s Site) Owns(address string) bool { return OriginOf(address) == s.Origins[0] }

// Outside words the refusal of an address, without its path, which may hold a token.
func Outside(address string) error {
	scheme, _, _ := strings.Cut(address, ":")
	return fmt.Errorf("%s is %w", cmp.Or(OriginOf(address), "a "+scheme+": address"), ErrOutside)
}

// Resolve makes an address absolute, and refuses one that is not allowed. It undoes Relative.
func (s Site) Resolve(address string) (string, error) {
	for i, origin := range s.Origins {
		address = strings.ReplaceAll(address, originMark(i), origin)
	}
	target, err := s.Base.Parse(strings.TrimSpace(address))
	if err != nil {
		return "", errors.New("the address is not a valid URL")
	} else if !s.Allows(target.String()) {
		return "", Outside(target.String())
	}
	return target.String(), nil
}

// Relative takes the allowed hosts out of a text, so that it is the same wherever the app runs.
func (s Site) Relative(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	text = strings.ReplaceAll(text, s.Origins[0]+"/", "/")
	for i, origin := range s.Origins {
		text = strings.ReplaceAll(text, origin, originMark(i))
	}
	return text
}

func originMark(i int) string { return fmt.Sprintf("{{origin.%d}}", i) }
