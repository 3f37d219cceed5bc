package feeds

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/blastradius/blastradius/internal/lifecycle"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/internal/store"
)

// endOfLife is every product of https://endoflife.date.
func endOfLife() Feed {
	return Feed{
		Name: "endoflife.date", URL: "https://endoflife.date/api/v1/products/full", Path: "api/v1/products/full",
		Patterns: []string{"api/v1/products/full", "full", "full.json", "endoflife*.json"}, read: readEndOfLife,
	}
}

// readEndOfLife keeps the products that are ever asked about.
func readEndOfLife(text string) (content, error) {
	var data struct {
		GeneratedAt string `json:"generated_at"`
		Result      []struct {
			Name     string
			Releases []struct {
				Name, Codename, EOLFrom, EOESFrom string
				IsEOL, IsLTS                      bool
			}
		}
	}
	if err := json.Unmarshal([]byte(text), &data); err != nil {
		return content{}, fmt.Errorf("it is not endoflife.date's list of products in JSON: %w", err)
	}
	var cycles []lifecycle.Cycle
	for _, product := range data.Result {
		if !lifecycle.IsKnown(product.Name) {
			continue
		}
		for _, release := range product.Releases {
			codename, _, _ := strings.Cut(strings.ToLower(release.Codename), " ")
			ends := release.EOLFrom
			if product.Name == "debian" {
				ends = cmp.Or(release.EOESFrom, ends) // Its extended support is free. That of the others is sold.
			}
			cycles = append(cycles, lifecycle.Cycle{
				Product: product.Name, Name: release.Name, Codename: codename, Ends: firstDate(ends), HasEnded: release.IsEOL, IsLTS: release.IsLTS,
			})
		}
	}
	return content{asOf: firstDate(data.GeneratedAt), records: len(cycles), save: func(ctx context.Context, db *store.Store, feed report.Coverage) error {
		return db.ReplaceCycles(ctx, feed, cycles)
	}}, nil
}
