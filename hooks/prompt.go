package hooks

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/blastradius/blastradius/pipeline/agent"
	"github.com/blastradius/blastradius/pipeline/session"
)

// injectForPrompt speaks before any tool has run, which is the only time that the model can still choose otherwise.
func (c *call) injectForPrompt(ctx context.Context) (answer, error) {
	if !c.env.Config.Inject.Enabled {
		return answer{}, nil
	}
	named, err := c.withIndex(ctx, func(env session.Session) (answer, error) {
		visit, err := agent.VisitFolder(ctx, env.Agent(), c.dir, c.dir)
		if err != nil {
			return answer{}, err
		}
		brief, err := visit.BriefMention(ctx, namesIn(c.prompt))
		return answer{context: c.tell(visit, brief)}, err
	})
	// A host loads "@file" without a tool, and so without its hook.
	for _, word := range wordsOf(c.prompt) {
		if name, ok := strings.CutPrefix(word, "@"); ok {
			c.touches = append(c.touches, touch{path: c.absolute(name)})
		}
	}
	touches, _ := c.work(ctx)
	attached, attachedErr := c.eachOf(ctx, touches, c.fileAfter, nil, nil)
	return named.and(attached), errors.Join(err, attachedErr)
}

func wordsOf(prompt string) []string {
	words := strings.FieldsFunc(prompt, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("@/:._-", r)
	})
	for i, word := range words {
		words[i] = strings.TrimRight(word, ".:")
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}

// namesIn gives the words in lower case, and each also without a version such as "@19" or ":22".
func namesIn(prompt string) map[string]bool {
	names := map[string]bool{}
	for _, word := range wordsOf(strings.ToLower(prompt)) {
		names[word] = true
		if end := strings.LastIndexAny(word, "@:"); end > 0 {
			names[word[:end]] = true
		}
	}
	return names
}
