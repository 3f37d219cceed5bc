package registry

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/blastradius/blastradius/internal/address"
)

// logIn answers a challenge, as https://distribution.github.io/distribution/spec/auth/token/ describes.
func (c *Client) logIn(ctx context.Context, name, challenge string) error {
	host, path := address.ImageHost(name)
	var login credentials
	if c.hosts.isListed(host) {
		login = dockerCredentials(ctx, c.getenv, host)
	}
	authorization := login.basic()
	if scheme, parameters, _ := strings.Cut(challenge, " "); strings.EqualFold(scheme, "Bearer") {
		token, err := c.token(ctx, host, path, parametersOf(parameters), login)
		if err != nil {
			return err
		}
		authorization = "Bearer " + token
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.authorizations[name] = authorization
	return nil
}

var parameterPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\w+)\s*=\s*(?:"([^"]*)"|([^\s,]*))`) })

func parametersOf(challenge string) map[string]string {
	parameters := map[string]string{}
	for _, match := range parameterPattern().FindAllStringSubmatch(challenge, -1) {
		parameters[strings.ToLower(match[1])] = match[2] + match[3]
	}
	return parameters
}

// token asks for the right to pull one image, whatever scope the registry suggests.
func (c *Client) token(ctx context.Context, host, path string, challenge map[string]string, login credentials) (string, error) {
	realm, err := url.Parse(challenge["realm"])
	if err != nil || realm.Host == "" {
		return "", fmt.Errorf("%s names no token server", host)
	}
	isWithheld := login != credentials{} && !c.hosts.mayHaveCredentials(host, realm.Host)
	if isWithheld {
		login = credentials{}
	}
	request, err := tokenRequest(ctx, realm, url.Values{"service": {challenge["service"]}, "scope": {"repository:" + path + ":pull"}}, login)
	if err != nil {
		return "", err
	}
	response, err := c.do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK && isWithheld {
		return "", fmt.Errorf("%s wants your credentials sent to %s: allow that with images.token_servers in config.json", host, realm.Host)
	}
	if response.StatusCode != http.StatusOK {
		return "", c.refusal(host, response.StatusCode)
	}
	var reply struct {
		Token       string `json:"token"`
		AccessToken string `json:"access_token"`
	}
	if json.NewDecoder(io.LimitReader(response.Body, maxReply)).Decode(&reply) != nil {
		return "", fmt.Errorf("%s gave no token", realm.Host)
	}
	return cmp.Or(reply.Token, reply.AccessToken), nil
}

func tokenRequest(ctx context.Context, realm *url.URL, asked url.Values, login credentials) (*http.Request, error) {
	if login.Username == identityTokenUser {
		maps.Copy(asked, url.Values{"grant_type": {"refresh_token"}, "refresh_token": {login.Secret}, "client_id": {"blastradius"}})
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, realm.String(), strings.NewReader(asked.Encode()))
		if err == nil {
			request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		}
		return request, err
	}
	query := realm.Query()
	maps.Copy(query, asked)
	realm.RawQuery = query.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, realm.String(), nil)
	if err == nil && login.basic() != "" {
		request.Header.Set("Authorization", login.basic())
	}
	return request, err
}
