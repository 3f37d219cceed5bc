package journeys

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/pipeline"
)

// ImpactRequest names a diff. Its Dir narrows the diff to a folder.
type ImpactRequest struct {
	pipeline.ChangeRequest
	// As is the version that the change will be released as; empty to work it out.
	As string
}

// Impact is pipeline.Impact with the diff's routes. It stands here because hooks may not link what routes need.
func Impact(ctx context.Context, env pipeline.Env, request ImpactRequest) (report.Diff, error) {
	whole, err := pipeline.OpenChange(ctx, request.ChangeRequest)
	if err != nil {
		return report.Diff{}, err
	}
	change, err := whole.Narrow(env.Config.Exclude)
	if err != nil {
		return report.Diff{}, err
	}
	var result report.Diff
	var mapped impact
	var group errgroup.Group
	group.Go(func() (err error) {
		result, err = pipeline.Impact(ctx, env, change, request.As)
		return err
	})
	group.Go(func() (err error) {
		mapped, err = mapChange(ctx, change, env.Config.Exclude)
		return err
	})
	err = group.Wait()
	result.Routes = mapped.Routes
	return result, err
}
