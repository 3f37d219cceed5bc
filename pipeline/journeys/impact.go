package journeys

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline/impact"
	"github.com/blastradius/blastradius/pipeline/index"
)

// ImpactRequest names a diff. Its Dir narrows the diff to a folder.
type ImpactRequest struct {
	impact.Request
	// As is the version that the change will be released as; empty to work it out.
	As       string
	Packages impact.Packages
}

// Impact is impact.Of with the diff's routes. It stands here because hooks may not link what routes need.
func Impact(ctx context.Context, indexed index.Index, request ImpactRequest) (report.Diff, error) {
	whole, err := impact.Open(ctx, request.Request)
	if err != nil {
		return report.Diff{}, err
	}
	change, err := whole.Narrow(indexed.Loader.Exclude)
	if err != nil {
		return report.Diff{}, err
	}
	var result report.Diff
	var mapped mappedDiff
	var group errgroup.Group
	group.Go(func() (err error) {
		result, err = impact.Of(ctx, indexed, change, request.As, request.Packages)
		return err
	})
	group.Go(func() (err error) {
		mapped, err = mapChange(ctx, change, indexed.Loader.Exclude)
		return err
	})
	err = group.Wait()
	result.Routes = mapped.Routes
	return result, err
}
