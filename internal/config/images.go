package config

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
)

// Images says which registries may be asked for images. A repository's own files cannot change it.
type Images struct {
	// Registries are hosts, as image names spell them, that are asked with Docker's credentials.
	Registries []string `json:"registries"`
	// TokenServers maps such a registry to another host that may be sent its credentials.
	TokenServers map[string]string `json:"token_servers"`
	// Public allows the well-known public registries, which are asked anonymously.
	Public bool `json:"public"`
}

func (i Images) validate() error {
	for _, host := range slices.Concat(i.Registries, slices.Collect(maps.Keys(i.TokenServers)), slices.Collect(maps.Values(i.TokenServers))) {
		if parsed, err := url.Parse("//" + host); err != nil || host == "" || parsed.Host != host || strings.Contains(host, "*") {
			return fmt.Errorf("images: %q is no host: write it as in an image's name, such as registry.example.com:5000", host)
		}
	}
	return nil
}
