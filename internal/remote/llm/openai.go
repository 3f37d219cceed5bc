package llm

import (
	"cmp"
	"context"
	"fmt"

	"github.com/blastradius/blastradius/internal/journey"
)

type openAIReply struct {
	Choices []struct {
		Message      struct{ Content, Refusal string }
		FinishReason string `json:"finish_reason"`
	}
	Usage struct {
		Total      int `json:"total_tokens"`
		Prompt     int `json:"prompt_tokens"`
		Completion int `json:"completion_tokens"`
	}
}

// askOpenAI asks for structured output: https://platform.openai.com/docs/api-reference/chat/create.
func (c *Client) askOpenAI(ctx context.Context, prompt journey.Prompt) (journey.Reply, error) {
	switched := c.otherLimitName.Load()
	limit := c.limitName(switched)
	var answer openAIReply
	err := c.post(ctx, c.baseURL()+"/chat/completions", c.bearer(), map[string]any{
		"model": c.endpoint.Model, limit: replyTokens, "messages": []message{{"system", prompt.System}, {"user", prompt.User}},
		"response_format": map[string]any{"type": "json_schema", "json_schema": map[string]any{"name": prompt.Name, "strict": true, "schema": prompt.Schema}},
	}, &answer)
	if !switched && rejectsParameter(err, limit) {
		c.otherLimitName.Store(true)
		return c.askOpenAI(ctx, prompt)
	}
	if err != nil {
		return journey.Reply{}, err
	}
	reply := journey.Reply{Tokens: max(answer.Usage.Total, answer.Usage.Prompt+answer.Usage.Completion)}
	if len(answer.Choices) == 0 {
		return reply, fmt.Errorf("%s sent a reply with no choices: check llm.base_url and llm.provider", journey.OriginOf(c.baseURL()))
	}
	choice := answer.Choices[0]
	switch {
	case choice.FinishReason == "length":
		return reply, cutOff("finish_reason: length")
	case choice.FinishReason == "content_filter" || choice.Message.Refusal != "":
		return reply, declined(cmp.Or(choice.Message.Refusal, "finish_reason: content_filter"))
	}
	reply.JSON = objectIn(choice.Message.Content)
	return reply, nil
}

// limitName names the parameter that limits the reply. Reasoning models reject max_tokens, while older Azure versions
// and many gateways know nothing else. A deployment's name does not tell which it is, so a rejection switches to the other.
func (c *Client) limitName(switched bool) string {
	isOpenAI := c.endpoint.Provider == journey.OpenAI && c.endpoint.IsProviders()
	if isOpenAI != switched {
		return "max_completion_tokens"
	}
	return "max_tokens"
}
