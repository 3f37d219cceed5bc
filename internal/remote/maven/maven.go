// Package maven downloads files from the Maven repositories that the user's settings name.
package maven

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/blastradius/blastradius/internal/pom"
)

const (
	timeout      = 30 * time.Second
	retries      = 2
	firstWait    = 100 * time.Millisecond
	longestWait  = 5 * time.Second
	maxRedirects = 5
	// maxSize is several times the largest BOM.
	maxSize = 8 << 20
)

// Client is safe for concurrent use.
type Client struct {
	retrier *retryablehttp.Client
	// down holds the error of each repository that could not be reached, so that it is waited for once.
	down sync.Map
}

// New makes a client, and sends nothing.
func New() *Client {
	return &Client{retrier: &retryablehttp.Client{
		HTTPClient: &http.Client{Timeout: timeout, CheckRedirect: followWithoutCredentials},
		RetryMax:   retries, RetryWaitMin: firstWait, RetryWaitMax: longestWait,
		CheckRetry: retryablehttp.DefaultRetryPolicy, ErrorHandler: retryablehttp.PassthroughErrorHandler,
		Backoff: func(least, most time.Duration, attempt int, reply *http.Response) time.Duration {
			return min(retryablehttp.DefaultBackoff(least, most, attempt, reply), most)
		},
	}}
}

// followWithoutCredentials allows for repositories that keep their files at another host.
func followWithoutCredentials(request *http.Request, earlier []*http.Request) error {
	if len(earlier) > maxRedirects {
		return errors.New("too many redirects")
	}
	if first := earlier[0].URL; request.URL.Host != first.Host || request.URL.Scheme != first.Scheme {
		request.Header = http.Header{}
	}
	return nil
}

// Get gives fs.ErrNotExist for a file that the repository lacks. Its errors name the repository by its id, as a URL may hold a secret.
func (c *Client) Get(ctx context.Context, remote pom.Remote, path string) ([]byte, error) {
	content, err := c.get(ctx, remote, path)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	if err != nil {
		return nil, fmt.Errorf("the repository %q: %w", remote.ID, err)
	}
	return content, nil
}

func (c *Client) get(ctx context.Context, remote pom.Remote, path string) ([]byte, error) {
	if earlier, isDown := c.down.Load(remote.URL); isDown {
		return nil, earlier.(error)
	}
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(remote.URL, "/")+"/"+path, nil)
	if err != nil {
		return nil, err
	}
	if request.URL.Scheme == "file" {
		return os.ReadFile(request.URL.Path)
	}
	request.Header.Set("User-Agent", "blastradius")
	for name, value := range remote.Headers {
		request.Header.Set(name, value)
	}
	if remote.Username != "" {
		request.SetBasicAuth(remote.Username, remote.Password)
	}
	reply, err := c.retrier.Do(request)
	if err != nil {
		c.down.Store(remote.URL, err)
		return nil, err
	}
	defer reply.Body.Close()
	switch reply.StatusCode {
	case http.StatusOK:
		return readBody(reply.Body)
	case http.StatusNotFound, http.StatusGone:
		return nil, fs.ErrNotExist
	case http.StatusForbidden: // A repository's policy may refuse one package alone.
		return nil, errors.New("it refuses the file with status 403")
	default:
		err := fmt.Errorf("it answers with status %d: check its URL and credentials in settings.xml", reply.StatusCode)
		c.down.Store(remote.URL, err)
		return nil, err
	}
}

func readBody(body io.Reader) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(body, maxSize+1))
	if len(content) > maxSize {
		return nil, fmt.Errorf("a file is larger than %d MB", maxSize>>20)
	}
	return content, err
}
