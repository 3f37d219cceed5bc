package journeys

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/blastradius/blastradius/internal/config"
	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/report"
	"github.com/blastradius/blastradius/stages/diff/verify"
)

// job is one command, from its files to its report.
type job struct {
	Request
	world   World
	env     Env
	folder  journey.Folder
	config  journey.Config
	site    journey.Site
	secrets *journey.Secrets
	// own are the user's choices of a model.
	own journey.LLM
	// tests are all there are, and selected those to run. The places of the others are already in the result.
	tests, selected []journey.Test
	impact          mappedDiff
	result          report.Journeys
}

// Env is what a run takes from the user's session.
type Env struct {
	Config config.User
	Now    time.Time
	Log    *slog.Logger
}

// Run runs tests, drafts them, or both. An error means that there is no score: the usage, the config or the login is at fault.
func Run(ctx context.Context, env Env, world World, request Request) (report.Journeys, error) {
	start := time.Now()
	j := &job{
		Request: request, world: world, env: env, secrets: &journey.Secrets{}, own: request.LLM.Over(world.llm()).Over(env.Config.Journey.LLM),
		result: report.Journeys{Ran: request.Run, Planned: request.Plan, DryRun: request.DryRun},
	}
	if err := j.run(ctx); err != nil {
		return report.Journeys{}, errors.New(j.secrets.Mask(err.Error()))
	}
	j.result.Duration = time.Since(start)
	j.gate()
	return j.result, nil
}

func (j *job) run(ctx context.Context) error {
	if j.FailOnUnmapped && !j.readsDiff() {
		return errors.New("--fail-on-unmapped needs a diff: add --impacted")
	}
	if err := j.load(); err != nil {
		return err
	}
	if err := j.selectWork(ctx); err != nil {
		return err
	}
	valueless := j.valueless()
	j.warn(valueless...)
	j.world.Starting(j.result.Warnings)
	if j.FailOnAuthoring && len(valueless) > 0 {
		j.result.Incomplete = "--fail-on-authoring: " + report.Count(len(valueless), "step gives", "steps give") + " no value to type"
	}
	switch {
	case j.DryRun:
		j.result.Ceiling = j.ceiling()
		j.foreseeSteps()
	case j.result.Incomplete != "":
		j.abandon(j.result.Incomplete)
	case len(j.selected)+len(j.result.Drafts) > 0:
		return j.execute(ctx)
	}
	return nil
}

func (j *job) load() (err error) {
	if j.folder, err = Folder(j.Dir); err != nil {
		return err
	}
	written, err := j.folder.Config()
	if err != nil {
		return err
	}
	var overrideErr, siteErr error
	j.config, overrideErr = j.override(written, j.world)
	j.site, siteErr = journey.NewSite(j.config.BaseURL, j.config.AllowedOrigins)
	j.tests, err = j.folder.Tests()
	if err := errors.Join(overrideErr, siteErr, j.own.Over(j.config.LLM).Validate(), err); err != nil {
		return err
	} else if len(j.tests) == 0 && !j.Plan {
		return fmt.Errorf("%s holds no tests: run `blastradius journey init` for a sample, or `blastradius journey plan --route / --write`", j.folder.File(journey.TestsFolder))
	}
	j.defineSecrets()
	j.warn(j.config.Warnings...)
	for _, test := range j.tests {
		j.warn(test.Warnings...)
	}
	return nil
}

func (j *job) warn(warnings ...report.Gap) {
	for _, warning := range warnings {
		warning.Reason = j.secrets.Mask(warning.Reason)
		j.result.Warnings = append(j.result.Warnings, warning)
	}
}

func (j *job) valueless() (warnings []report.Gap) {
	if j.config.Auth != nil {
		warnings = journey.Valueless(j.folder.File(journey.ConfigFile), j.config.Auth.Steps)
	}
	for _, test := range j.tests {
		if j.Run {
			warnings = append(warnings, journey.Valueless(test.File, test.AllSteps())...)
		}
	}
	return warnings
}

func (j *job) settings(model *meter) verify.Settings {
	return verify.Settings{
		Site: j.site, Browser: j.config.Browser, Retries: j.config.Retries, Secrets: j.secrets,
		Model: model, HasModel: model.model != nil, Project: j.folder.Project,
	}
}
