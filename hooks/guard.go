package hooks

import "context"

func (c *call) guard(context.Context) (answer, error) { return answer{}, nil }
