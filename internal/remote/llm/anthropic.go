package llm

import (
	"context"
	"encoding/json"

	"github.com/blastradius/blastradius/internal/journey"
)

type anthropicReply struct {
	Content []struct {
		Type  string
		Input json.RawMessage
	}
	StopReason string `json:"stop_reason"`
	Usage      struct {
		Input        int `json:"input_tokens"`
		Output       int `json:"output_tokens"`
		CacheWritten int `json:"cache_creation_input_tokens"`
		CacheRead    int `json:"cache_read_input_tokens"`
	}
}

// askAnthropic asks for a call of one tool, whose input is the answer: https://docs.anthropic.com/en/api/messages.
func (c *Client) askAnthropic(ctx context.Context, prompt journey.Prompt) (journey.Reply, error) {
	address := c.baseURL() + "/messages"
	if journey.OriginOf(address) == c.baseURL() {
		address = c.baseURL() + "/v1/messages"
	}
	system := prompt.System
	choice := map[string]string{"type": "tool", "name": prompt.Name}
	forced := !c.noToolChoice.Load()
	if !forced {
		system += "\nAnswer by calling the tool, once."
		choice = map[string]string{"type": "auto"}
	}
	var answer anthropicReply
	err := c.post(ctx, address, map[string]string{"x-api-key": c.endpoint.Key, "anthropic-version": "2023-06-01"}, map[string]any{
		"model": c.endpoint.Model, "max_tokens": replyTokens, "system": system,
		"messages":    []message{{"user", prompt.User}},
		"tools":       []map[string]any{{"name": prompt.Name, "description": "Give your answer.", "input_schema": prompt.Schema}},
		"tool_choice": choice,
	}, &answer)
	if forced && rejectsParameter(err, "tool_choice") {
		c.noToolChoice.Store(true)
		return c.askAnthropic(ctx, prompt)
	}
	usage := answer.Usage
	reply := journey.Reply{Tokens: usage.Input + usage.Output + usage.CacheWritten + usage.CacheRead}
	switch answer.StopReason {
	case "max_tokens", "model_context_window_exceeded":
		return reply, cutOff("stop_reason: " + answer.StopReason)
	case "refusal":
		return reply, declined("stop_reason: refusal")
	}
	for _, block := range answer.Content {
		if block.Type == "tool_use" {
			reply.JSON = block.Input
			break
		}
	}
	return reply, err
}
