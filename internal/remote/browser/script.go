package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"
)

//go:embed page.js
var pageScript string

// calling gives the source of a function that passes its element and arguments to one that page.js exports.
func calling(function string) string {
	return "function (...values) {\n" + strings.ReplaceAll(pageScript, "\nexport ", "\n") + "return " + function + "(this, ...values) }"
}

// call runs a function of page.js on the element, and gives its result if that is text. A value is always an argument, never source.
func (h handle) call(ctx context.Context, function string, arguments ...string) (result string, err error) {
	node, err := cdp.Call(ctx, h.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: h.id})
	if err != nil {
		return "", err
	}
	params := runtime.CallFunctionOnParams{FunctionDeclaration: calling(function), ObjectID: node.Object.ObjectID}
	for _, argument := range arguments {
		encoded, _ := json.Marshal(argument)
		params.Arguments = append(params.Arguments, &runtime.CallArgument{Value: encoded})
	}
	answer, err := cdp.Call(ctx, h.session, runtime.CallFunctionOn, params)
	switch {
	case err != nil:
		return "", err
	case answer.ExceptionDetails != nil:
		return "", errors.New("the element is no longer in the page")
	case answer.Result.Type == "string":
		err = json.Unmarshal(answer.Result.Value, &result)
	}
	return result, err
}
