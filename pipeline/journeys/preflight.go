package journeys

import (
	"context"
	"errors"
	"time"

	"github.com/blastradius/blastradius/internal/journey"
)

// startPatience lets an app that was started just before the run come up.
const startPatience = 15 * time.Second

// preflight names all that is missing at once. A missing key is not among it: plain and replayed steps need none.
func (j *job) preflight(ctx context.Context, model *meter) (string, error) {
	program, browserErr := j.world.FindBrowser()
	endpoint, modelErr := journey.ChooseEndpoint(j.own, j.config.LLM, j.world.Getenv)
	if journey.IsUnavailable(modelErr) {
		model.refusal, modelErr = modelErr, nil
	} else if modelErr == nil {
		model.model = j.world.Model(endpoint)
	}
	var loginErr error
	if j.needsLogin() {
		_, stateErr := j.storageState()
		loginErr = errors.Join(j.checkVariables(j.loginTexts()), stateErr)
	}
	patience, problems := startPatience, errors.Join(browserErr, modelErr, loginErr)
	if problems != nil {
		patience = 2 * time.Second
	}
	return program, errors.Join(problems, j.world.Reach(ctx, j.config.BaseURL, patience))
}
