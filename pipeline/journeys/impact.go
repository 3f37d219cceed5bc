package journeys

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline"
)

// Impact is pipeline.Impact with the diff's routes. It stands here because hooks may not link what routes need.
func Impact(ctx context.Context, env pipeline.Env, request pipeline.ImpactRequest) (result report.Diff, err error) {
	var routes report.Routes
	var group errgroup.Group
	group.Go(func() (err error) {
		result, err = pipeline.Impact(ctx, env, request)
		return err
	})
	group.Go(func() (err error) {
		routes, err = Routes(ctx, env, RoutesRequest{Dir: request.Dir, Base: request.Base, Head: request.Head})
		return err
	})
	err = group.Wait()
	result.Routes = routes
	return result, err
}
