package browser

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"
)

// The few things that the protocol has no command for. Each runs on an element, and a value is always an argument.
const (
	announce     = `for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, {bubbles: true}))`
	chooseOption = `function () { const field = this.closest("select"); this.selected = true; ` + announce + ` }`
	// The prototype's setter gets past the one that React puts on the element.
	setValue     = `function (value) { const field = this; Reflect.set(HTMLInputElement.prototype, "value", value, field); ` + announce + ` }`
	readValue    = `function () { if (!this.isConnected) throw new Error(); return String(this.value ?? this.innerText) }`
	measureFrame = `() => JSON.stringify({pageX: scrollX | 0, pageY: scrollY | 0, clientWidth: innerWidth, clientHeight: innerHeight})`
	blank        = `function () { this.style.cssText += ";transition: none !important; opacity: 0 !important" }`
)

// call gives the function's result if it is text.
func (h handle) call(ctx context.Context, function string, arguments ...string) (result string, err error) {
	node, err := cdp.Call(ctx, h.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: h.id})
	if err != nil {
		return "", err
	}
	params := runtime.CallFunctionOnParams{FunctionDeclaration: function, ObjectID: node.Object.ObjectID}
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
