package osv

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/blastradius/blastradius/internal/advisory"
	"github.com/blastradius/blastradius/internal/ecosystem"
)

const (
	// batchSize is the most queries that OSV takes at once.
	batchSize         = 1000
	concurrentBatches = 4
	// maxPages ends a server that hands out tokens for ever.
	maxPages = 1000
)

type query struct {
	Package struct {
		Ecosystem string `json:"ecosystem"`
		Name      string `json:"name"`
	} `json:"package"`
	PageToken string `json:"page_token,omitempty"`
	// hits gathers the answer, page by page.
	hits *[]advisory.Stamp
}

type page struct {
	Vulns         []advisory.Stamp `json:"vulns"`
	NextPageToken string           `json:"next_page_token"`
}

// UnmarshalJSON takes only `{}` and an empty list for "no advisories". Decoded leniently, null and
// an error's fields would mean that too.
func (p *page) UnmarshalJSON(text []byte) error {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(text, &fields); err != nil {
		return err
	}
	type plain page
	if err := json.Unmarshal(text, (*plain)(p)); err != nil {
		return err
	}
	saysNothing := p.Vulns == nil && fields["next_page_token"] == nil
	switch {
	case fields == nil || fields["error"] != nil || saysNothing && len(fields) > 0:
		return errors.New("a result is no list of advisories")
	case slices.ContainsFunc(p.Vulns, func(hit advisory.Stamp) bool { return hit.ID == "" }):
		return errors.New("a result lists an advisory without an id")
	default:
		return nil
	}
}

// Query lists the records of each name, for any version. Answer N is for name N.
func (c *Client) Query(ctx context.Context, t ecosystem.Type, names []string) ([][]advisory.Stamp, error) {
	answers := make([][]advisory.Stamp, len(names))
	queries := make([]query, len(names))
	for i, name := range names {
		queries[i].Package.Ecosystem, queries[i].Package.Name, queries[i].hits = t.OSV(), name, &answers[i]
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrentBatches)
	for batch := range slices.Chunk(queries, batchSize) {
		group.Go(func() error { return c.queryToEnd(ctx, batch) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return answers, nil
}

// queryToEnd resends just the queries that have a next page. A page may hold a token and no hits.
func (c *Client) queryToEnd(ctx context.Context, queries []query) error {
	for range maxPages {
		pages, err := c.queryOnce(ctx, queries)
		if err != nil {
			return err
		}
		for i, p := range pages {
			*queries[i].hits = append(*queries[i].hits, p.Vulns...)
			queries[i].PageToken = p.NextPageToken
		}
		queries = slices.DeleteFunc(queries, func(q query) bool { return q.PageToken == "" })
		if len(queries) == 0 {
			return nil
		}
	}
	return describe(c.api, fmt.Errorf("%w: an answer has more than %d pages", advisory.ErrTooLarge, maxPages))
}

func (c *Client) queryOnce(ctx context.Context, queries []query) (pages []page, err error) {
	body, err := json.Marshal(map[string][]query{"queries": queries})
	if err != nil {
		return nil, err
	}
	err = c.send(ctx, c.api+"/v1/querybatch", body, func(text io.Reader) error {
		var reply struct {
			Results []page
			Error   any
		}
		if err := json.NewDecoder(io.LimitReader(text, advisory.MaxRecordSize)).Decode(&reply); err != nil {
			return fmt.Errorf("the reply is cut off, or is not OSV's: %w", err)
		}
		if reply.Error != nil {
			return errors.New("the reply reports an error")
		}
		pages = reply.Results
		if len(pages) != len(queries) {
			return fmt.Errorf("the reply has %d results for %d queries", len(pages), len(queries))
		}
		return nil
	})
	return pages, err
}

// Record gets one record from the API.
func (c *Client) Record(ctx context.Context, id string) (advisory.Record, error) {
	return c.record(ctx, c.api+"/v1/vulns/"+url.PathEscape(id), id)
}
