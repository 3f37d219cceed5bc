// Package registry asks container registries for tags, manifests and blobs, and only those that the user's settings allow.
// It speaks https://github.com/opencontainers/distribution-spec itself, since the usual libraries compile
// regular expressions at start-up and let a registry choose where credentials go.
package registry

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/blastradius/blastradius/internal/address"
	"github.com/blastradius/blastradius/internal/config"
	"github.com/blastradius/blastradius/internal/oci"
)

const manifestTypes = "application/vnd.oci.image.index.v1+json, application/vnd.oci.image.manifest.v1+json, " +
	"application/vnd.docker.distribution.manifest.list.v2+json, application/vnd.docker.distribution.manifest.v2+json"

// Client is safe for concurrent use.
type Client struct {
	hosts  hosts
	http   *http.Client
	getenv func(string) string

	mu sync.Mutex
	// authorizations are the header that last worked for each image.
	authorizations map[string]string
	// plain are the loopback registries that have answered without TLS.
	plain map[string]bool
	// limited are the registries that are not asked again in this run.
	limited map[string]error
}

// New contacts nothing.
func New(settings config.Images, getenv func(string) string) *Client {
	allowed := hosts{settings}
	return &Client{
		hosts: allowed, http: allowed.client(), getenv: getenv,
		authorizations: map[string]string{}, plain: map[string]bool{}, limited: map[string]error{},
	}
}

// Resolve gives the digest of a tag. It asks with HEAD, which Docker Hub does not count against its limit.
func (c *Client) Resolve(ctx context.Context, name, tag string) (string, error) {
	response, err := c.ask(ctx, http.MethodHead, name, "manifests/"+url.PathEscape(tag))
	if err != nil {
		return "", err
	}
	response.Body.Close()
	if digest := response.Header.Get("Docker-Content-Digest"); oci.IsDigest(digest) {
		return digest, nil
	}
	response, err = c.ask(ctx, http.MethodGet, name, "manifests/"+url.PathEscape(tag))
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, io.LimitReader(response.Body, maxReply))
	return fmt.Sprintf("sha256:%x", sum.Sum(nil)), err
}

// maxReply bounds a page of tags, and a token.
const maxReply = 16 << 20

// Tags lists an image's tags. Of the link to the next page it takes only the query.
func (c *Client) Tags(ctx context.Context, name string) ([]string, error) {
	const mostPages, mostTags = 200, 200_000
	var tags []string
	query := "n=1000"
	for page := 0; page < mostPages && len(tags) < mostTags; page++ {
		response, err := c.ask(ctx, http.MethodGet, name, "tags/list?"+query)
		if err != nil {
			return nil, err
		}
		var listed struct{ Tags []string }
		err = json.NewDecoder(io.LimitReader(response.Body, maxReply)).Decode(&listed)
		response.Body.Close()
		tags = append(tags, listed.Tags...)
		link, _, _ := strings.Cut(response.Header.Get("Link"), ">")
		_, query, _ = strings.Cut(link, "?")
		if err != nil || query == "" {
			return tags, err
		}
	}
	return nil, errors.New("its list of tags is too long")
}

// Source gives the content of one image's repository.
func (c *Client) Source(name string) oci.Source { return source{c, name} }

type source struct {
	client *Client
	name   string
}

func (s source) Manifest(ctx context.Context, digest string) (io.ReadCloser, error) {
	return s.get(ctx, "manifests/"+digest)
}

func (s source) Blob(ctx context.Context, digest string) (io.ReadCloser, error) {
	return s.get(ctx, "blobs/"+digest)
}

func (s source) get(ctx context.Context, resource string) (io.ReadCloser, error) {
	response, err := s.client.ask(ctx, http.MethodGet, s.name, resource)
	if err != nil {
		return nil, err
	}
	return response.Body, nil
}

// ask gives a response only with the status 200. It logs in when told to, and waits out a short rate limit.
func (c *Client) ask(ctx context.Context, method, name, resource string) (*http.Response, error) {
	host, path := address.ImageHost(name)
	if err := c.hosts.allowRegistry(host); err != nil {
		return nil, err
	}
	const mostRetries = 2
	hasLoggedIn := false
	for retries := 0; ; {
		response, err := c.send(ctx, method, name, host, path+"/"+resource)
		if err != nil || response.StatusCode == http.StatusOK {
			return response, err
		}
		response.Body.Close()
		wait, isTemporary := retryAfter(response)
		switch {
		// A challenge from the target of a redirect is not the registry's.
		case response.StatusCode == http.StatusUnauthorized && !hasLoggedIn && response.Request.Response == nil:
			hasLoggedIn = true
			err = c.logIn(ctx, name, response.Header.Get("Www-Authenticate"))
		case isTemporary && retries < mostRetries:
			retries++
			err = sleep(ctx, wait)
		default:
			err = c.refusal(host, response.StatusCode)
		}
		if err != nil {
			return nil, err
		}
	}
}

func (c *Client) send(ctx context.Context, method, name, host, path string) (*http.Response, error) {
	c.mu.Lock()
	authorization, isPlain, limit := c.authorizations[name], c.plain[host], c.limited[host]
	c.mu.Unlock()
	if limit != nil {
		return nil, limit
	}
	scheme := "https"
	if isPlain {
		scheme = "http"
	}
	request, err := http.NewRequestWithContext(ctx, method, scheme+"://"+endpointOf(host)+"/v2/"+path, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", manifestTypes+", */*")
	if authorization != "" {
		request.Header.Set("Authorization", authorization)
	}
	response, err := c.do(request)
	if errors.Is(err, http.ErrSchemeMismatch) && !isPlain && c.hosts.allowsPlain(host) {
		c.mu.Lock()
		c.plain[host] = true
		c.mu.Unlock()
		return c.send(ctx, method, name, host, path)
	}
	return response, err
}

// do leaves the address out of an error, since a redirect's may hold a signature.
func (c *Client) do(request *http.Request) (*http.Response, error) {
	if err := c.hosts.allowURL(request.URL); err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "blastradius")
	response, err := c.http.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("%s: %w", request.URL.Host, failure.Err)
	}
	return response, err
}

// retryAfter is not ok for an answer that will not change within a few seconds.
func retryAfter(response *http.Response) (wait time.Duration, ok bool) {
	const usual, longest = 300 * time.Millisecond, 5
	if response.StatusCode != http.StatusTooManyRequests && response.StatusCode < http.StatusInternalServerError {
		return 0, false
	}
	header := response.Header.Get("Retry-After")
	if header == "" {
		return usual, true
	}
	seconds, err := strconv.Atoi(header)
	return time.Duration(seconds) * time.Second, err == nil && seconds <= longest
}

func sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(wait):
		return nil
	}
}

func (c *Client) refusal(host string, status int) error {
	switch status {
	case http.StatusTooManyRequests:
		c.mu.Lock()
		defer c.mu.Unlock()
		c.limited[host] = fmt.Errorf("the rate limit of %s is reached: try later, since what was read is kept", host)
		return c.limited[host]
	case http.StatusUnauthorized, http.StatusForbidden:
		if !c.hosts.isListed(host) {
			return fmt.Errorf("%s has no such public image: to use your Docker login, add the host to %s", host, setting)
		}
		return fmt.Errorf("%s refused access: check the name, and `docker login %[1]s`", host)
	case http.StatusNotFound:
		return fmt.Errorf("%s does not have it", host)
	default:
		return fmt.Errorf("%s answered with the status %d", host, status)
	}
}
