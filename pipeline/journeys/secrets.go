package journeys

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/blastradius/blastradius/internal/journey"
	"github.com/blastradius/blastradius/internal/lists"
)

// defineSecrets reads the variables of every test, selected or not: a page may show what another test typed.
func (j *job) defineSecrets() {
	keys := j.keyVariables()
	for _, name := range keys {
		// What stands in for a key with a local server, such as "test", is no secret and would mask a common word.
		if key := j.world.Getenv(name); len(key) >= shortestToken {
			j.secrets.Hide(key)
		}
	}
	texts := j.loginTexts()
	for _, test := range j.tests {
		texts = append(texts, stepTexts(test.AllSteps())...)
	}
	for _, text := range texts {
		for _, name := range journey.Variables(text) {
			if value := j.world.Getenv(name); value != "" && !slices.Contains(keys, name) {
				j.secrets.Define(name, value)
			}
		}
	}
	if password, ok := j.site.Base.User.Password(); ok {
		j.secrets.Hide(password)
	}
}

func (j *job) keyVariables() []string {
	return journey.KeyVariables(j.LLM, j.world.llm(), j.env.Config.Journey.LLM, j.config.LLM)
}

// checkVariables names each one that is not set, or that holds a model's key, which a repository's files may not send anywhere.
func (j *job) checkVariables(texts []string) error {
	var problems []error
	var seen []string
	for _, text := range texts {
		for _, name := range journey.Variables(text) {
			switch {
			case slices.Contains(seen, name):
			case slices.Contains(j.keyVariables(), name):
				problems = append(problems, fmt.Errorf("%s holds a model's key, which is never given to a page", name))
			case j.world.Getenv(name) == "":
				problems = append(problems, fmt.Errorf("the environment variable %s is not set", name))
			}
			seen = append(seen, name)
		}
	}
	return errors.Join(problems...)
}

func stepTexts(steps []journey.Step) []string {
	return lists.Map(steps, func(step journey.Step) string { return step.Text })
}

// A stored value shorter than shortestToken is a setting, such as "dark", and masking it would garble pages.
const shortestToken = 12

// loginTexts are all of the login that may hold placeholders.
func (j *job) loginTexts() []string {
	auth := j.config.Auth
	if auth == nil {
		return nil
	}
	texts := slices.Concat(stepTexts(auth.Steps), []string{auth.Verify}, slices.Sorted(maps.Values(auth.Headers)))
	for _, cookie := range auth.Cookies {
		texts = append(texts, cookie.Value)
	}
	return texts
}

// hideTokens masks what would sign a stranger in. An address or a name that a session holds is for pages to show.
func (j *job) hideTokens(session journey.Session) {
	for _, value := range session.Headers {
		if words := strings.Fields(value); len(words) > 0 && len(words[len(words)-1]) >= shortestToken/2 {
			j.secrets.Hide(words[len(words)-1])
		}
	}
	var values []string
	for _, cookie := range session.Cookies {
		values = append(values, cookie.Value)
	}
	for _, stored := range session.Origins {
		for _, item := range stored.Items {
			values = append(values, strings.Split(item.Value, `"`)...)
		}
	}
	for _, value := range values {
		if len(value) >= shortestToken && !strings.ContainsAny(value, " @,") && !strings.Contains(value, "://") && strings.ContainsAny(value, "0123456789-_") {
			j.secrets.Hide(value)
		}
	}
}

// tokenWatch hides a login's tokens before the page that first has them, often in its URL, can reach a prompt.
type tokenWatch struct {
	journey.Window
	job *job
}

func (w tokenWatch) Look(ctx context.Context) (*journey.Snapshot, error) {
	page, err := w.Window.Look(ctx)
	if err == nil {
		// A page that has just moved on has no storage to give, and is looked at again.
		session, _ := w.Peek(ctx)
		w.job.hideTokens(session)
	}
	return page, err
}
